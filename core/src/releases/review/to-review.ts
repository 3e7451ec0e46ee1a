/** Joins the compared releases into one report. */

import { type Finding, plainFinding } from "../../findings/finding.ts";
import { count } from "../../findings/words.ts";
import type { Pairing } from "../../run/preview.ts";
import type { DiscoveredApp } from "../discover/model.ts";
import type { Failure } from "../jobs.ts";
import { combine } from "../report.ts";
import { type Comparison, compareWithNothing, NO_PAIRS, type ObjectChange } from "./compare-release.ts";
import { definitionMasker } from "./definition-secrets.ts";
import { reinstallCause } from "./deletion.ts";
import type { ComparedPair, ReleaseChange, Review, ReviewedRelease } from "./model.ts";
import { comparisonOf } from "./moves.ts";
import { takeOutShared } from "./shared-changes.ts";

export function toReview(
  pairs: readonly ComparedPair[],
  notes: readonly Finding[],
  revealSecrets = false,
  skipped: readonly ComparedPair[] = [],
): Omit<Review, "unchanged"> {
  const masked = revealSecrets ? (change: ObjectChange) => change : definitionMasker(pairs, skipped);
  const taken = new Set(pairs.map(({ now }) => now?.info.id));
  const answers = new Map<DiscoveredApp, Comparison | Failure>();
  const details = new Map<string, Pick<ReviewedRelease, "change" | "changes" | "previous" | "uncompared">>();
  for (const pair of pairs) {
    const { old, now, removal, answer } = pair;
    const { info, ...release } = (now ?? old) as DiscoveredApp;
    const id = !now && taken.has(info.id) ? `${info.id} (removed)` : info.id;
    const own = comparisonOf(pair);
    const uncompared = pair.uncompared ?? own?.uncompared;
    const changes = [...(own?.changes ?? []), ...(removal?.changes ?? [])].map(masked);
    const base = answer ?? { ...compareWithNothing(info, { rules: [] }), chart: pair.deployed?.chart ?? null };
    const findings = [...aboutPair(pair, uncompared), ...(removal?.findings ?? [])];
    const result =
      "failure" in base
        ? base
        : { ...base, findings: [...findings, ...base.findings.filter(({ check }) => check !== "no-match")] };
    answers.set({ ...release, info: { ...info, id }, isBootstrap: false }, result);
    const previous = old && {
      id: old.info.id,
      key: old.info.key,
      parent: old.info.parent,
      chart: own?.previousChart ?? pair.deployed?.chart ?? null,
    };
    details.set(id, { change: changeOf(pair, changes.length > 0 || !own), previous, uncompared, changes });
  }
  const report = combine({ releases: [...answers.keys()], notes }, answers);
  const parents = new Map([...answers.keys()].map(({ info }) => [info.id, info.parent]));
  const releases = report.releases.map(
    (summary) => ({ ...summary, parent: parents.get(summary.id), ...details.get(summary.id) }) as ReviewedRelease,
  );
  const pairings = pairs.flatMap((pair) => [comparisonOf(pair)?.pairing ?? [], pair.removal?.pairing ?? []].flat());
  return { ...report, ...takeOutShared(releases), pairing: pairings.reduce(sum, NO_PAIRS) };
}

function sum(total: Pairing, more: Pairing): Pairing {
  return {
    ...total,
    ...Object.fromEntries(Object.entries(more).map(([key, amount]) => [key, amount + total[key as keyof Pairing]])),
  };
}

function changeOf({ old, now, isRenamed, hasMoved, uncompared }: ComparedPair, differs: boolean): ReleaseChange {
  if (!now) return "removed";
  if (!old) return uncompared ? "changed" : "added";
  if (isRenamed || (old.info.kind === "Folder" && old.info.name !== now.info.name)) return "renamed";
  return hasMoved ? "moved" : differs ? "changed" : "unchanged";
}

function aboutPair(pair: ComparedPair, uncompared: string | undefined): Finding[] {
  const { old, now, isRenamed, removal, keptBecause } = pair;
  const { id, kind, file, line } = ((now ?? old) as DiscoveredApp).info;
  const place = { file, line, ...(!now && { inDeployedState: true }) };
  const about = (check: Finding["check"], isHarmless: boolean, message: string, remedy: string): Finding[] => [
    plainFinding({ check, severity: isHarmless ? "note" : "warning", ...place, message, remedy }),
  ];
  if (!old || (now && !isRenamed)) {
    const message = `${kind} ${id} was compared with nothing, because its deployed state is not known. ${uncompared}`;
    return uncompared
      ? about("nothing-paired", false, message, "Look at its changes by hand. It was checked as a first install.")
      : [];
  }
  const reinstall = now && old.info.key === now.info.key && reinstallCause(old, now);
  const event = !now
    ? `${kind} ${id} is removed.`
    : reinstall
      ? `${kind} ${id} is uninstalled and installed anew. ${reinstall}.`
      : `${kind} ${old.info.id} becomes ${id}, which its tool takes for one release removed and another added.`;
  if (keptBecause)
    return about(
      "removed",
      true,
      `${event} Its objects stay in the cluster, because ${keptBecause}.`,
      "Delete by hand what is no longer needed.",
    );
  const remedy = "Make sure that this is meant, and that no data is lost.";
  if (!removal)
    return about("removed", false, `${event} Its objects are deleted, and could not be listed. ${uncompared}`, remedy);
  const deleted = removal.changes.filter(({ status }) => status === "removed").length;
  const effect = old.definition ? "That deletes" : "A tool that prunes then deletes";
  return about("removed", deleted === 0, `${event} ${effect} ${count(deleted, "object")}.`, remedy);
}
