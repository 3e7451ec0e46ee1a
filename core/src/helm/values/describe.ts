import type { RawFinding } from "../../findings/finding.ts";
import { describeObject } from "../../manifest/describe.ts";
import { groupBy } from "../../value/maps.ts";
import { formatPath } from "../../value/path.ts";
import type { ExtraChange, FieldRef, Unreached, UnreachedReason, ValuesPlan } from "./plan.ts";
import { summarizeFields } from "./words.ts";

/** Unreached changes of one entry, with one cause. */
export interface UnreachedGroup {
  /** Such as "Label `team` on 3 CustomResourceDefinitions". */
  readonly title: string;
  readonly reason: UnreachedReason;
  readonly message: string;
  readonly changes: readonly Unreached[];
}

const EXPORT_THE_REST = "Export the rest as patches: `kubestamp export kustomize --rest`.";

const PROBE_WITH_OWN_VALUES = "Probe the chart with your own values: `kubestamp values --chart CHART -f VALUES`.";

const REMEDIES: Partial<Record<UnreachedReason, string>> = {
  spill: `Allow spill (\`--allow-spill\`), or widen the rule. ${EXPORT_THE_REST}`,
  "no-key": `${EXPORT_THE_REST} Or give the chart a key: \`kubestamp export chart-patch\`.`,
  "unseen-object": PROBE_WITH_OWN_VALUES,
  "given-as-text": PROBE_WITH_OWN_VALUES,
  "crds-folder": "Only kustomize reaches that folder: `kubestamp export kustomize --rest --chart CHART`.",
};

export function groupUnreached({ unreached }: ValuesPlan): UnreachedGroup[] {
  const groups = groupBy(unreached, (change) => `${subjectOf(change)}\n${change.message}`);
  return [...groups.values()].flatMap((changes) => {
    const [first] = changes;
    if (!first) return [];
    const { reason, message } = first;
    return [{ title: `${subjectOf(first)} on ${summarizeFields(changes)}`, reason, message, changes }];
  });
}

export function unreachedFindings({ unreached }: ValuesPlan): RawFinding[] {
  return unreached.map(({ object, path, rule, reason, message }) => ({
    check: "unreached",
    object,
    path,
    rule,
    message: `Helm values do not make this change. ${message}`,
    remedy: remedyFor(reason),
  }));
}

export function remedyFor(reason: UnreachedReason): string {
  return REMEDIES[reason] ?? EXPORT_THE_REST;
}

/** Such as "Deployment web: `spec.template.metadata.labels.team` is added, which restarts its pods". */
export function describeExtraChange({ object, path, change, restartsPods }: ExtraChange): string {
  const subject = path.length === 0 ? describeObject(object) : `${describeObject(object)}: \`${formatPath(path)}\``;
  return `${subject} is ${change}${restartsPods ? ", which restarts its pods" : ""}`;
}

function subjectOf({ path }: FieldRef): string {
  const map = String(path.at(-2));
  if (/annotations$/i.test(map)) return `Annotation \`${path.at(-1)}\``;
  return /(labels|selector)$/i.test(map) ? `Label \`${path.at(-1)}\`` : `\`${formatPath(path)}\``;
}
