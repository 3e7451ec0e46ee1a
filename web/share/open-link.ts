import type { LinkPayload } from "#core/share/link.ts";
import { EMPTY_WORKSPACE } from "../state/workspace.ts";
import { keepRules, openRules } from "../storage/rule-sets.ts";

/** Opens a link from any origin. Throws a refusal, and changes nothing, if it cannot be read. */
export async function openLink(link: string): Promise<void> {
  const { decodeLink } = await import("#core/share/decode-link.ts");
  openPayload(decodeLink(link));
}

function openPayload({ rules, manifests, ...settings }: LinkPayload): void {
  const ruleSet = keepRules("From a link", rules);
  if (manifests === undefined) {
    openRules(ruleSet, "Opened the link's rules. It holds no manifests: paste your own to see what changes.", settings);
    return;
  }
  const files = [{ name: "link.yaml", text: manifests }];
  openRules(ruleSet, "Opened the link's rules and manifests.", { ...EMPTY_WORKSPACE, ...settings, files });
}
