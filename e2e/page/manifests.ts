import { named, WEB_DEPLOYMENT, WEB_SERVICE } from "../../core/test/manifests.ts";
import { linkTo } from "./form.ts";
import { openPage } from "./support.ts";

export const DEPLOYMENT = WEB_DEPLOYMENT;
export const SERVICE = WEB_SERVICE;

export const configMap = (name) => named("ConfigMap", name);

export const joined = (...documents) => documents.join("---\n");

export const RELEASE = joined(DEPLOYMENT, SERVICE, configMap("settings"));

export const ownerRule = (places = "object") =>
  `rules:\n  - name: Owner\n    places: [${places}]\n    labels:\n      team: platform\n`;

/** Opens the page on these manifests, rules and settings, by way of a link. */
export function openWith(page, payload) {
  return openPage(page, linkTo(payload));
}
