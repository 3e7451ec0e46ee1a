import type { Finding } from "#core/findings/finding.ts";
import { Refusal } from "#core/limits.ts";
import { embeddedManifests } from "#core/manifest/embedded.ts";
import { objectText } from "#core/manifest/write.ts";
import { SEVERITIES } from "#core/report/summary.ts";
import { type Hunk, reviewObject } from "#core/review/hunks.ts";
import type { Outcome } from "#core/rules/outcome.ts";
import type { Run } from "#core/run.ts";
import { objectKey } from "../engine/keys.ts";
import { findingsToShow } from "../engine/outcomes.ts";
import { type Checks, tallyFindings } from "./checks.ts";
import { rewordedFinding } from "./wording.ts";

export { changeGroups } from "./groups.ts";
export { manifestMarkers, ruleMarkers } from "./markers.ts";

/** A card stays light however much changes. "Whole object" has the rest. */
const MOST_LINES = 300;
const MOST_FINDINGS = 30;

export interface CardDiff {
  readonly hunks: readonly Hunk[];
  readonly moreLines: number;
  readonly masked: boolean;
  /** How many manifests in this ConfigMap change. They have cards of their own. */
  readonly embedded: number;
}

export interface FindingList {
  readonly findings: readonly Finding[];
  readonly more: number;
}

export function checks(run: Run): Checks {
  return tallyFindings(findingsToShow(run));
}

export function cardDiff(run: Run, key: string, revealSecrets: boolean): CardDiff {
  const outcome = outcomeOf(run, key);
  if (outcome.changes.length === 0) return { hunks: [], moreLines: 0, masked: false, embedded: 0 };
  const options = { revealSecrets, context: 2 };
  const { hunks, masked } = reviewObject(outcome, options);
  const embedded = outcome.embedded.filter((inner) => inner.changes.length > 0);
  const shownElsewhere = new Set(embedded.flatMap((inner) => reviewObject(inner, options).hunks.map(gistOf)));

  let room = MOST_LINES;
  const shown = hunks.flatMap((hunk) => {
    if (hunk.heading.startsWith("data") && shownElsewhere.has(gistOf(hunk))) return [];
    const lines = hunk.lines.slice(0, Math.max(0, room));
    room -= hunk.lines.length;
    return lines.length > 0 ? [{ ...hunk, lines }] : [];
  });
  return { hunks: shown, moreLines: Math.max(0, -room), masked, embedded: embedded.length };
}

/** What a hunk changes, at whatever indentation. */
function gistOf({ lines }: Hunk): string {
  return lines.flatMap(({ type, text }) => (type === "same" ? [] : `${type} ${text.trim()}`)).join("\n");
}

export function wholeObject(
  run: Run,
  key: string,
  revealSecrets: boolean,
): { before: string; after: string; masked: boolean } {
  const { before, after, masked } = reviewObject(outcomeOf(run, key), { revealSecrets });
  return { before, after, masked };
}

/** For the clipboard, so with its Secret values intact. */
export function editedText(run: Run, key: string): string {
  const { manifest, value } = outcomeOf(run, key);
  return objectText(manifest, value);
}

/** One object's findings, or with null those that name none. The gravest come first. */
export function findingsOf(run: Run, key: string | null): FindingList {
  const own = findingsToShow(run).filter(({ object }) => (object && objectKey(object)) === key);
  const findings = SEVERITIES.flatMap((severity) => own.filter((finding) => finding.severity === severity));
  return {
    findings: findings.slice(0, MOST_FINDINGS).map(rewordedFinding),
    more: Math.max(0, own.length - MOST_FINDINGS),
  };
}

function outcomeOf(run: Run, key: string): Outcome {
  const outer = run.outcomes[Number.parseInt(key, 10)];
  const outcome = outer && [outer, ...outer.embedded].find(({ manifest }) => objectKey(manifest) === key);
  if (outcome) return outcome;
  // An embedded manifest that no rule asked for has no outcome.
  const manifest = outer && embeddedManifests(outer.manifest).find((embedded) => objectKey(embedded) === key);
  if (!manifest) throw new Refusal("The object is no longer among the manifests.");
  return { manifest, value: manifest.value, changes: [], embedded: [] };
}
