/** What the first screen of a review says, in the comment, on a terminal and in the page. */

import { FATAL_CHECKS, isFullyChecked } from "../../findings/catalog.ts";
import type { Finding } from "../../findings/finding.ts";
import { count } from "../../findings/words.ts";
import { type FindingGroup, withoutName } from "../../report/group.ts";
import { bySeverity, UPGRADE_WORDS } from "../../report/summary.ts";
import { groupBy } from "../../value/maps.ts";
import { isUncheckedRelease } from "../report.ts";
import type { ObjectChange } from "./compare-release.ts";
import type { Review, ReviewedRelease } from "./model.ts";
import type { ImageChange } from "./pair-images.ts";

export interface Verdict {
  readonly level: "refused" | "unchecked" | "attention" | "clear" | "unchanged";
  readonly headline: string;
  /** "2 of 68 releases change; 5 objects changed, 1 deleted; 1 workload restarts; 2 warnings". */
  readonly counts: string;
}

export type ChangeInRelease = ObjectChange & { readonly release: string };

export function objectsWith({ releases }: Review, test: (change: ObjectChange) => boolean): ChangeInRelease[] {
  return releases.flatMap(({ id, changes }) => changes.filter(test).map((change) => ({ ...change, release: id })));
}

/** One that moves to another release is there afterwards. */
export const isDeleted = ({ status, movedTo }: ObjectChange): boolean => status === "removed" && !movedTo;

const REFUSALS = /^(immutable|selector-mismatch|invalid-\w+|unknown-\w+|too-large|pod-security)$/;

function isRefusal({ check, severity, object }: Finding): boolean {
  return severity === "error" && object !== null && REFUSALS.test(check) && !FATAL_CHECKS.includes(check);
}

function countObjects(findings: readonly Finding[]): number {
  return new Set(findings.map(({ object }) => object?.index)).size;
}

export function verdictOf(review: Review): Verdict {
  const fresh = review.findings.filter(({ preexisting }) => !preexisting);
  const unchecked = fresh.filter(isUncheckedRelease);
  const errors = fresh.filter((finding) => finding.severity === "error" && !unchecked.includes(finding));
  const refusals = errors.filter(isRefusal);
  const refused = countObjects(refusals);
  const stillRefused = countObjects(review.findings.filter((finding) => finding.preexisting && isRefusal(finding)));
  const warnings = groupByCause(fresh.filter(({ severity }) => severity === "warning")).length;
  const changes = objectsWith(review, () => true);
  const [deleted, restarts] = [changes.filter(isDeleted).length, changes.filter(({ restarts }) => restarts).length];
  const changed = review.releases.filter(({ change }) => change !== "unchanged").length;
  const total = review.releases.length + review.unchanged.length;
  const known = review.findings.length - fresh.length;
  const said = (...parts: (string | false)[]): string[] => parts.filter((part) => part !== false);

  const reasons = said(
    refused > 0 && `${count(refused, "object")} would be refused`,
    errors.length > refusals.length && count(errors.length - refusals.length, refused > 0 ? "other error" : "error"),
    unchecked.length > 0 && `${count(unchecked.length, "release")} not checked`,
    deleted > 0 && `${count(deleted, "object")} would be deleted`,
    errors.length === 0 &&
      changed > 0 &&
      stillRefused > 0 &&
      `${count(stillRefused, "object")} would be refused as before`,
    warnings > 0 && count(warnings, "warning"),
  );
  const counts = said(
    total > 1 && `${changed} of ${count(total, "release")} ${changed === 1 ? "changes" : "change"}`,
    changes.length > 0 && `objects: ${countStatuses(changes)}`,
    restarts > 0 && `${count(restarts, "workload")} ${restarts === 1 ? "restarts" : "restart"}`,
    known > 0 && count(known, "preexisting finding"),
    Boolean(review.skipped?.length) && `${review.skipped?.length} skipped`,
  ).join("; ");
  const [level, start]: [Verdict["level"], string] =
    errors.length > 0
      ? ["refused", "Do not merge"]
      : unchecked.length > 0
        ? ["unchecked", "Not fully checked"]
        : reasons.length > 0
          ? ["attention", "Look before you merge"]
          : changed > 0
            ? [
                "clear",
                `Nothing is refused or deleted${isFullyChecked(fresh) ? "" : ", as far as it could be checked"}`,
              ]
            : ["unchanged", "No object changes"];
  return { level, headline: reasons.length > 0 ? `${start}: ${reasons.join(", ")}` : start, counts };
}

export function statusOf({ status, movedTo, movedFrom }: ObjectChange): string {
  if (movedTo || movedFrom) return "moved";
  return status === "removed" ? "deleted" : UPGRADE_WORDS[status];
}

/** An object that moves is counted where it arrives. */
function countStatuses(changes: readonly ObjectChange[], bothEnds = false): string {
  const counted = changes.filter(({ movedTo }) => bothEnds || !movedTo);
  return [...groupBy(counted, statusOf)]
    .map(([word, { length }]) => (word === "hook" ? count(length, word) : `${length} ${word}`))
    .join(", ");
}

/** What becomes of the release itself, and of its objects. The names in it are the user's. */
export function describeChange(release: ReviewedRelease): { release: string; objects: string } {
  const { id, change, previous, parent, chart, checked, uncompared, changes } = release;
  const [from, to] = [previous?.chart, chart].map(
    (each) => each && (previous?.chart?.name === chart?.name ? each.version : `${each.name} ${each.version}`),
  );
  const parts = [
    change === "renamed"
      ? previous?.id === id
        ? "installed anew"
        : `renamed from ${previous?.id}`
      : change === "moved"
        ? `moved from ${previous?.parent} to ${parent}`
        : change,
    from && to && from !== to && `chart ${from} → ${to}`,
    !checked ? "not checked" : uncompared && change !== "removed" && "compared with nothing",
  ];
  return { release: parts.filter(Boolean).join(", "), objects: countStatuses(changes, change !== "renamed") };
}

export function imageChanges(review: Review): (ImageChange & { readonly objects: readonly ChangeInRelease[] })[] {
  const all = objectsWith(review, () => true).flatMap((change) => change.images.map((image) => ({ image, change })));
  return [...groupBy(all, ({ image }) => `${image.before} ${image.after}`).values()].map((group) => ({
    ...group[0].image,
    objects: group.map(({ change }) => change),
  }));
}

/** The most severe first. Findings that differ only in their object are one, which has the first's place and commands. */
export function groupByCause(findings: readonly Finding[]): FindingGroup[] {
  const causeOf = (finding: Finding): string => {
    const { check, severity, rule, path, missing } = finding;
    // How a field differs does not matter to the remedy.
    const message =
      check === "immutable" ? finding.message.replace(/, and there .*? more differences?/, "") : withoutName(finding);
    return JSON.stringify([check, severity, rule, path, missing ?? message]);
  };
  return bySeverity(
    [...groupBy(findings, causeOf).values()].map((members) => ({
      ...members[0],
      members,
      releases: [...new Set(members.flatMap(({ release }) => release ?? []))],
    })),
  );
}

/** Without those that the deployed side has too, and those that the lists of restarts and deletions tell. No diff explains a generated value. */
export function findingsToShow({ findings }: Review): FindingGroup[] {
  const isListed = ({ check, deployedObject, introduced, message }: Finding): boolean =>
    check === "restart"
      ? !introduced && !message.includes(" generates ")
      : check === "removed" && !!deployedObject && !message.includes(" stays ");
  return groupByCause(findings.filter((each) => !each.preexisting && !(each.severity === "note" && isListed(each))));
}
