import { readableUserValues } from "../../helm/chart/user-values.ts";
import { readRender } from "../../helm/compare/read-render.ts";
import {
  type ConfiguredChart,
  effectiveValues,
  templatedText,
  traceChart,
  withValues,
} from "../../helm/configured-chart.ts";
import { decodeBytes } from "../../manifest/decode.ts";
import type { Mapping } from "../../value/value.ts";
import type { PlannedKey } from "../plan/plan.ts";
import type { WantedChange } from "../plan/wanted.ts";
import { type Insertion, keyId, type PatchFailure } from "./model.ts";
import { findNeededKeys, type NeededKey, ownerOf } from "./needed-keys.ts";
import { PatchPass } from "./patch-pass.ts";
import { classify, type ProofContext, type ProvenPatch } from "./proposal.ts";
import { TracedObjects } from "./traced-objects.ts";

export interface SearchRequest {
  readonly release: ConfiguredChart;
  readonly proof: ProofContext;
  /** The wanted changes that a key could make. */
  readonly editable: readonly WantedChange[];
  /** What the chart takes as it is, and what each key of that reaches. */
  readonly values: Mapping;
  readonly plannedKeys: readonly PlannedKey[];
  readonly testValues: readonly string[];
}

export interface SearchResult {
  readonly draft: ProvenPatch;
  readonly insertions: readonly Insertion[];
  readonly reasons: ReadonlyMap<WantedChange, PatchFailure>;
}

/** Keys that fill the same objects take one pass each. */
const MAX_PASSES = 12;

/** Edits the chart in passes, until each change is reached or has a reason for its failure. */
export async function searchEdits(request: SearchRequest): Promise<SearchResult> {
  const { release, proof, editable, values, plannedKeys } = request;
  const { chart, options } = release;
  const inUse = [effectiveValues(release), ...readTestValues(request)];
  const insertions: Insertion[] = [];
  const failedKeys = new Set<string>();
  const reasons = new Map<WantedChange, PatchFailure>();
  for (const change of editable) {
    if (ownerOf(chart, change.object)?.folder === undefined) reasons.set(change, "packed");
  }

  let draft: ProvenPatch = { chart, values, changes: classify(proof, await proof.renderOf(chart)(values)) };
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const missed = editable.filter((change) => !draft.changes.reached.has(change) && !reasons.has(change));
    const context = { ...draft, objects: proof.baseline.objects, wanted: proof.wanted, plannedKeys, inUse, failedKeys };
    const needs = inDifferentObjects(findNeededKeys(context, missed));
    if (needs.length === 0) break;
    const render = await traceChart({ chart: draft.chart, options: withValues(options, draft.values) });
    const result = await new PatchPass({
      proof,
      draft,
      plannedKeys,
      traced: new TracedObjects(draft.chart, render, readRender(templatedText(render), proof.baseline)),
      onFailure(maps, reason, key) {
        // What else the chart does with a key of its own may be the cause, so the next pass tries another.
        if (key && key.description === undefined) failedKeys.add(keyId(key));
        else for (const change of maps.flatMap(({ changes }) => changes)) reasons.set(change, reason);
      },
    }).run(needs);
    draft = result.draft;
    insertions.push(...result.insertions);
  }
  return { draft, insertions, reasons };
}

function readTestValues({ release, testValues }: SearchRequest): Mapping[] {
  const inChart = [...release.chart.files].flatMap(([path, bytes]) =>
    /^ci\/.*\.ya?ml$/.test(path) ? decodeBytes(bytes) : [],
  );
  return [...inChart, ...testValues].map((text) => readableUserValues({ valuesFiles: [{ name: "ci", text }] }));
}

/**
 * Two keys for one object may both need a `metadata:` line, or the same `labels:` block. So the second one waits. A key for
 * all objects goes first, and has its chart to itself.
 */
function inDifferentObjects(needs: readonly NeededKey[]): NeededKey[] {
  const taken = new Set<string>();
  return needs
    .toSorted((a, b) => Number(b.isCommon) - Number(a.isCommon))
    .filter(({ folder, maps, isCommon }) => {
      const ids = isCommon
        ? [folder]
        : maps.map(({ object, path }) => `${object.source} ${object.kind} ${path.slice(0, -2)}`);
      if ([folder, ...ids].some((id) => taken.has(id))) return false;
      for (const id of ids) taken.add(id);
      return true;
    });
}
