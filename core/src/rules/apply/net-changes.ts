import type { RawFinding } from "../../findings/finding.ts";
import type { Manifest } from "../../manifest/model.ts";
import { diffValues, type ValueDifference } from "../../value/diff.ts";
import { groupBy } from "../../value/maps.ts";
import { formatPath, overlaps, startsWith } from "../../value/path.ts";
import { equal } from "../../value/value.ts";
import type { Change } from "../outcome.ts";
import type { ObjectState, RuleWrite } from "./state.ts";

/** An object's net changes, each with the rule that made it, and a note for each write that a later rule undid. */
export function netChanges(state: ObjectState): { changes: Change[]; overridden: RawFinding[] } {
  const { manifest, value, writes } = state;
  const byPath = groupBy(writes, keyOf);
  const hasOneAuthor = writes.every((write) => write.rule === writes[0]?.rule);

  const changes: Change[] = [];
  for (const difference of diffValues(manifest.value, value)) {
    const { path, before, after } = difference;
    const isLeaf = typeof after !== "object" && typeof path.at(-1) === "string";
    const exact = isLeaf || hasOneAuthor ? byPath.get(keyOf(difference)) : undefined;
    const history = exact ?? (hasOneAuthor ? writes.slice(-1) : writesAround(difference, writes));
    const last = history.at(-1);
    const overrode = losers(history).map((write) => ({ rule: write.rule, value: write.after }));
    if (last) changes.push({ path, before, after, rule: last.rule, place: last.place, overrode });
  }
  return {
    changes,
    overridden: hasOneAuthor ? [] : [...byPath.values()].flatMap((history) => noteOverride(history, manifest)),
  };
}

function noteOverride(history: readonly RuleWrite[], object: Manifest): RawFinding | [] {
  const [loser, last] = [losers(history).at(-1), history.at(-1)];
  if (!loser || !last || typeof last.path.at(-1) === "number") return [];
  return {
    check: "overridden",
    object,
    path: last.path,
    rule: last.rule,
    message: `“${last.rule.id}” replaces what “${loser.rule.id}” did to \`${formatPath(last.path)}\`.`,
    remedy: "If the other rule should win, put it last: the later rule wins.",
  };
}

function keyOf({ path }: ValueDifference): string {
  return path.join("\0");
}

/** For a change that no single write made exactly, such as a list item that one rule added and another edited. */
function writesAround({ path, before, after }: ValueDifference, writes: readonly RuleWrite[]): readonly RuleWrite[] {
  const inParent = writes.filter((write) => startsWith(write.path, path.slice(0, -1)));
  const removals = inParent.filter(removesItem);
  const exact = removesItem({ path, before, after })
    ? removals.filter((write) => equal(write.before, before))
    : writes.filter((write) => overlaps(write.path, path) && !removesItem(write));
  if (exact.length > 0) return exact;
  return ([removals, inParent].find((candidates) => candidates.length > 0) ?? writes).slice(-1);
}

function removesItem({ path, after }: ValueDifference): boolean {
  return after === undefined && typeof path.at(-1) === "number";
}

/** The writes of other rules that a later one replaced. */
function losers(history: readonly RuleWrite[]): RuleWrite[] {
  if (history.length < 2) return [];
  const winner = history.findLastIndex((write) => !write.keepsEarlier);
  const last = history[winner];
  return history
    .slice(0, Math.max(winner, 0))
    .filter((write) => write.rule !== last?.rule && startsWith(write.path, last?.path ?? []));
}
