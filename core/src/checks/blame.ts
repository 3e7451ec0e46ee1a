import type { CheckName } from "../findings/catalog.ts";
import { code, ruleName } from "../findings/words.ts";
import type { Rule } from "../rules/model.ts";
import type { Change, Outcome } from "../rules/outcome.ts";
import type { ValueDifference } from "../value/diff.ts";
import { formatPath, overlaps, overlapsAny, type Path } from "../value/path.ts";

const MAP_NOUNS = new Map([
  ["labels", "the label "],
  ["matchLabels", "the label "],
  ["annotations", "the annotation "],
]);

/** The rules' changes at or around some paths. The last is the one to blame: the latest rule's first. */
export function changesAt(outcome: Outcome, paths: readonly Path[]): Change[] {
  const isNear = overlapsAny(paths);
  return outcome.changes
    .filter((change) => isNear(change.path))
    .reverse()
    .sort((a, b) => a.rule.order - b.rule.order);
}

/** The last of some changes, passing over rules that accept the check: one rule's `accept` must not hide another's error. */
export function changeToBlame(changes: readonly Change[], check: CheckName): Change | undefined {
  return changes.findLast(({ rule }) => !rule.accept.includes(check)) ?? changes.at(-1);
}

/** Every rule that wrote there: with the last one gone, the one that it overrode would show. */
export function rulesBehind(changes: readonly Change[]): Rule[] {
  return [...new Set(changes.flatMap((change) => [...change.overrode.map(({ rule }) => rule), change.rule]))];
}

function verbFor({ before, after }: ValueDifference): string {
  if (before === undefined) return "adds";
  return after === undefined ? "removes" : "changes";
}

function nameOf(path: Path): string {
  const noun = MAP_NOUNS.get(String(path.at(-2)));
  return noun ? noun + code(String(path.at(-1))) : code(formatPath(path));
}

/** Such as "Rule “Owner” adds the label `team`." It names keys and never values, which may be secret. */
export function describeCause(differences: readonly ValueDifference[], culprit: Change | undefined): string {
  const shown = differences.find(({ path }) => culprit && overlaps(path, culprit.path)) ?? culprit ?? differences[0];
  if (!shown) return "";
  const subject = culprit ? `Rule ${ruleName(culprit.rule)}` : "Against the deployed object, the manifest";
  const others = differences.length - 1;
  const more =
    others > 0 ? `, and there ${others === 1 ? "is 1 more difference" : `are ${others} more differences`}` : "";
  return `${subject} ${verbFor(shown)} ${nameOf(shown.path)}${more}.`;
}
