import type { LeftOut } from "#core/share/inputs.ts";
import type { LinkPayload } from "#core/share/link.ts";
import { bareCharts, hasDeployedState, hasValues, settingsOf, type Workspace } from "../common/workspace.ts";

/** What the user ticked. `input` is the manifests or the chart. */
export interface Included {
  readonly input: boolean;
  readonly values: boolean;
  readonly against: boolean;
}

export const RULES_ALONE: Included = { input: false, values: false, against: false };

/** The rules and the settings go into every link. It also names what the sender's preview had and the link lacks. */
export function payloadOf(workspace: Workspace, included: Included): LinkPayload {
  const { rules, files, values, set, setString, against, againstValues } = workspace;
  const withValues = included.input && included.values;
  const { chart, againstChart } = withValues ? workspace : bareCharts(workspace);
  // Deployed values are values too, and the deployed state would be another without them.
  const withDeployed = included.input && included.against && (withValues || !againstValues || !hasValues(workspace));
  const leftOut: LeftOut[] = [];
  if (included.input && !withValues && hasValues(workspace)) leftOut.push("values");
  if (!withDeployed && !workspace.firstInstall && hasDeployedState(workspace)) leftOut.push("against");
  return {
    rules,
    ...settingsOf(workspace),
    ...(included.input && (chart ? { chart } : { files })),
    ...(withValues && { values, set, setString }),
    ...(withDeployed && { against, againstChart, againstValues }),
    leftOut,
  };
}

/** "your values and your deployed state" */
export function describeLeftOut(leftOut: readonly LeftOut[], whose: string): string {
  return leftOut.map((part) => `${whose} ${part === "values" ? "values" : "deployed state"}`).join(" and ");
}
