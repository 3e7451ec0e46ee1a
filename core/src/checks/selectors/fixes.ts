import type { Fix } from "../../findings/finding.ts";
import type { Change, Outcome } from "../../rules/outcome.ts";
import { memoize } from "../../value/memoize.ts";
import { rulesBehind } from "../blame.ts";
import { excludeObject, leavePlaceOut } from "../fixes.ts";
import type { CauseGroup } from "./blame.ts";

/** Past this many objects, a list of exclusions is not a fix: the rule needs a better filter. */
const MAX_EXCLUDED = 10;

/** For edits to the labels that a selector goes by. */
export const fixLabels = memoize(({ matches, changes }: CauseGroup, outcomes: readonly Outcome[]): Fix | undefined => {
  const manifests = [...new Set(matches.flatMap(({ after }) => outcomes[after.owner]?.manifest ?? []))];
  const excludable = manifests.length <= MAX_EXCLUDED;
  return keepExisting(changes) ?? (excludable ? excludeObject(rulesBehind(changes), ...manifests) : undefined);
});

/** For edits to a selector. Leaving it out is safe only if they added keys: else it would lose the new pods for good. */
export function fixSelector(changes: readonly Change[]): Fix | undefined {
  const onlyAdds = changes.every(({ place, before }) => place && before === undefined);
  return onlyAdds ? leavePlaceOut(rulesBehind(changes), "selectors") : keepExisting(changes);
}

/** Where one `set` overwrote a label each time, `default` keeps all the selectors working. */
function keepExisting(changes: readonly Change[]): Fix | undefined {
  const [first] = changes;
  const operation = first?.rule.labels.find(({ key }) => key === first.path.at(-1));
  if (!first || operation?.op !== "set") return undefined;
  const overwrites = ({ place, before, path, rule, overrode }: Change): boolean =>
    Boolean(place) &&
    before !== undefined &&
    path.at(-1) === operation.key &&
    rule === first.rule &&
    overrode.length === 0;
  if (!changes.every(overwrites)) return undefined;
  const { file, path } = first.rule.address;
  return {
    title: `Set ${operation.key} only where it is absent`,
    file,
    edits: [{ op: "set", path: [...path, "labels", operation.key], value: { default: operation.value } }],
  };
}
