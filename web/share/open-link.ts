import type { LinkPayload } from "#core/share/link.ts";
import { hasDeployedState, hasInput, type Inputs } from "../common/workspace.ts";
import { missingTopic, notify } from "../state/notices.ts";
import { EMPTY_INPUTS, useWorkspace } from "../state/workspace.ts";
import { importRules, openRules } from "../storage/rule-sets.ts";
import { describeLeftOut } from "./payload.ts";

/** Opens a link from any origin. Throws a refusal, and changes nothing, if it cannot be read. */
export async function openLink(link: string): Promise<void> {
  const { decodeLink } = await import("#core/share/decode-link.ts");
  const { leftOut = [], ...payload } = decodeLink(link);
  openPayload(payload);
  for (const part of leftOut) {
    const message = `The link lacks ${describeLeftOut([part], "the sender's")}, so the sender's preview may differ from yours.`;
    notify({ tone: "warning", topic: missingTopic(part), sticky: true, message });
  }
}

function openPayload({ rules, manifests, ...inputs }: Omit<LinkPayload, "leftOut">): void {
  const ruleSet = importRules("From a link", rules);
  if (manifests === undefined && !inputs.chart) {
    // A link leaves out the settings that are at their default. The release belongs to the receiver's manifests.
    const settings = { firstInstall: false, deployer: "", serverSide: false, ...inputs };
    openRules(ruleSet, describeRulesAlone(useWorkspace.getState(), settings), settings);
    return;
  }
  const files = manifests === undefined ? [] : [{ name: "link.yaml", text: manifests }];
  const message = `Opened the link's rules and ${inputs.chart ? "chart" : "manifests"}.`;
  openRules(ruleSet, message, { ...EMPTY_INPUTS, files, ...inputs });
}

function describeRulesAlone(own: Inputs, link: Pick<Inputs, "firstInstall" | "deployer" | "serverSide">): string {
  const check = link.firstInstall ? "First install" : "Upgrade";
  return [
    "Opened the link's rules. It holds no manifests:",
    hasInput(own) && !own.isExample ? "the preview is of your own." : "paste your own to see what changes.",
    link.firstInstall !== own.firstInstall && `As for the sender, they are now checked as “${check}”.`,
    (link.deployer !== own.deployer || link.serverSide !== own.serverSide) && "The deployer is now the sender's.",
    !link.firstInstall && hasDeployedState(own) && "Your own deployed state still counts.",
  ]
    .filter(Boolean)
    .join(" ");
}
