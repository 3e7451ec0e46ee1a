export const WEB = `# The shop's front
apiVersion: apps/v1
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
        - { name: web, image: "web:1" }
`;

export const OWNER_RULES = `version: 1
layers:
  - name: platform
    rules:
      - name: Owner
        labels: { team: platform }
`;

/** What OWNER_RULES make of WEB. */
export const OWNED_WEB = WEB.replace("    app: web\n", "    app: web\n    team: platform\n");

/** These change WEB's selector, which a cluster refuses. */
export const SELECTOR_RULES = `${OWNER_RULES}        places: [object, pods, selectors]\n`;

export function configMap(name: string, data = "{}"): string {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata: ${data}\n`;
}

export const FILES = { "web.yaml": WEB, "owner.yaml": OWNER_RULES, "selector.yaml": SELECTOR_RULES };
