/** Objects that leave one release and enter another. */

import { deploysObjects } from "../../checks/gitops-objects.ts";
import { type Finding, plainFinding } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import { groupBy } from "../../value/maps.ts";
import { valueAt } from "../../value/value.ts";
import type { Comparison, DeployedObjects, ObjectChange } from "./compare-release.ts";
import type { ComparedPair } from "./model.ts";
import type { IsSameCluster } from "./pair-releases.ts";

export interface Move {
  readonly from: ComparedPair;
  readonly to: ComparedPair;
  /** What `from` does with it. */
  readonly change: ObjectChange;
  readonly object: DeployedObjects;
}

export function comparisonOf({ answer }: ComparedPair): Comparison | undefined {
  return answer && "changes" in answer ? answer : undefined;
}

export function findMoves(pairs: readonly ComparedPair[], isSameCluster: IsSameCluster): Move[] {
  const entering = pairs.flatMap((to) =>
    (comparisonOf(to)?.changes ?? []).flatMap(({ status, identity }) => (status === "added" ? { to, identity } : [])),
  );
  const byIdentity = groupBy(entering, ({ identity }) => identity);
  return pairs.flatMap((from) => {
    const { changes = [], released } = from.removal ?? comparisonOf(from) ?? {};
    return changes.flatMap((change) => {
      const object = released?.get(change.identity);
      const to = byIdentity
        .get(change.identity)
        ?.find(({ to }) => from.old && to.now && isSameCluster(from.old, to.now))?.to;
      return object && to && (to !== from || from.removal) ? { from, to, change, object } : [];
    });
  });
}

/** Says on both sides where each object goes, once the releases that gain one have been compared with it. */
export function withMoves(pairs: readonly ComparedPair[], moves: readonly Move[]): ComparedPair[] {
  const [leaving, entering] = [groupBy(moves, ({ from }) => from), groupBy(moves, ({ to }) => to)];
  return pairs.map((pair) => {
    const [out, into] = [leaving.get(pair) ?? [], entering.get(pair) ?? []];
    const own = comparisonOf(pair);
    const answer = own && withEntering(pair.removal ? own : withLeaving(own, out), into);
    return { ...pair, answer: answer ?? pair.answer, removal: pair.removal && withLeaving(pair.removal, out) };
  });
}

function withLeaving(comparison: Comparison, moves: readonly Move[]): Comparison {
  const byIndex = new Map(moves.map((move) => [move.change.object.index, move]));
  const byIdentity = new Map(moves.map((move) => [move.change.identity, move]));
  return {
    ...comparison,
    changes: comparison.changes.map((change) => {
      const to = byIdentity.get(change.identity)?.to;
      return to ? { ...change, hunks: [], movedTo: to.now?.info.id } : change;
    }),
    findings: comparison.findings.flatMap((finding) => {
      const move = finding.check === "removed" && byIndex.get(finding.deployedObject?.index ?? -1);
      return move ? aboutMove(finding, move) : finding;
    }),
  };
}

/** A tool prunes only what still has its marks, so the order in which the two releases are applied decides. */
function aboutMove(finding: Finding, { from, to, change: { object, status } }: Move): Finding[] {
  const [old, now] = [from.old?.info.id ?? "", to.now?.info.id ?? ""];
  const subject = `${object.kind} ${code(object.name ?? "")}`;
  if (status === "kept") return [];
  const loss = deploysObjects(object)
    ? " All that it deploys may go with it."
    : (/ deletes it\.(.*)/.exec(finding.message)?.[1] ?? "");
  // The finding about the rename stands for its harmless objects.
  if (from === to)
    return loss ? [{ ...finding, message: `${subject} may be deleted, and then created again.${loss}` }] : [];
  const message = `${subject} moves from ${old} to ${now}. Unless ${now} has taken it over first, ${old} deletes it, and it is created again.${loss}`;
  const remedy = "To move it without a gap, protect it from pruning in an earlier pull request.";
  return [{ ...finding, message, remedy, severity: "warning" }];
}

function withEntering(comparison: Comparison, moves: readonly Move[]): Comparison {
  if (moves.length === 0) return comparison;
  const byIdentity = new Map(moves.map((move) => [move.change.identity, move]));
  const changes = comparison.changes.map((change) => ({
    ...change,
    movedFrom: byIdentity.get(change.identity)?.from.old?.info.id,
  }));
  const byIndex = new Map(changes.map(({ object, identity }) => [object.index, byIdentity.get(identity)]));
  // What the old release deletes is created again, and so is not held to its immutable fields.
  const findings = comparison.findings.filter(
    ({ check, object }) => check !== "immutable" || byIndex.get(object?.index ?? -1)?.change.status !== "removed",
  );
  return { ...comparison, changes, findings: [...findings, ...moves.flatMap(refusedTakeOver)] };
}

function refusedTakeOver({ from, to: { old, now }, change: { object, status } }: Move): Finding[] {
  const field = ["spec", old ? "upgrade" : "install", "disableTakeOwnership"];
  if (!now || status !== "kept" || valueAt(now.definition?.resource.value, field) !== true) return [];
  const message = `${object.kind} ${code(object.name ?? "")} still belongs to ${from.old?.info.id}, so Helm stops with “invalid ownership metadata”.`;
  const remedy = "Take `disableTakeOwnership` out for this change.";
  const { file, line } = now.info;
  return [plainFinding({ check: "ownership", severity: "warning", file, line, message, remedy })];
}
