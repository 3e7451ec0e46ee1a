import { linkTo } from "./form.ts";
import { openPage } from "./support.ts";

export const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    app: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: nginx
`;

export const SERVICE = `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector:
    app: web
  ports:
    - port: 80
`;

export const configMap = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;

export const joined = (...documents) => documents.join("---\n");

export const RELEASE = joined(DEPLOYMENT, SERVICE, configMap("settings"));

export const ownerRule = (places = "object") =>
  `rules:\n  - name: Owner\n    places: [${places}]\n    labels:\n      team: platform\n`;

/** Opens the page on these manifests, rules and settings, by way of a link. */
export function openWith(page, payload) {
  return openPage(page, linkTo(payload));
}
