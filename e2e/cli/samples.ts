import { named, WEB_DEPLOYMENT } from "../../core/test/manifests.ts";

export const WEB = `# The shop's front\n${WEB_DEPLOYMENT}`;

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
  return `${named("ConfigMap", name)}data: ${data}\n`;
}

export const FILES = { "web.yaml": WEB, "owner.yaml": OWNER_RULES, "selector.yaml": SELECTOR_RULES };
