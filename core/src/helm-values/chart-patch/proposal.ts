import { type Chart, contentOf } from "../../helm/chart/chart.ts";
import { withFiles } from "../../helm/chart/open.ts";
import { compareRenders } from "../../helm/compare/compare.ts";
import { fieldId } from "../../helm/compare/field-ref.ts";
import { type Render, readRender } from "../../helm/compare/read-render.ts";
import { byteStringOf, bytesOf, decodeUtf8, encodeUtf8 } from "../../helm/template/bytes.ts";
import type { KindCatalog } from "../../kinds/catalog.ts";
import { Refusal } from "../../limits.ts";
import type { Input } from "../../manifest/model.ts";
import { groupBy } from "../../value/maps.ts";
import { setAt } from "../../value/update.ts";
import { type Mapping, mappingAt } from "../../value/value.ts";
import { applyEdits } from "../../yaml/lines.ts";
import { type ClassifiedChanges, classifyChanges } from "../plan/classify.ts";
import type { ExtraChange } from "../plan/plan.ts";
import type { WantedChange } from "../plan/wanted.ts";
import { declareInSchema, declareInValues } from "./declare-key.ts";
import type { ChartKey, Insertion, KeyAssignment, PatchFailure } from "./model.ts";

/** A chart and values that two renders have proven. */
export interface ProvenPatch {
  readonly chart: Chart;
  readonly values: Mapping;
  readonly changes: ClassifiedChanges;
}

/** The draft's values without what a helper makes needless, and the changes that may go with that. */
export interface FewerValues {
  readonly values: Mapping;
  readonly lost: ReadonlySet<WantedChange>;
}

export interface Proposal {
  /** Each in its first alternative. */
  readonly insertions: readonly Insertion[];
  /** The keys to declare and set. */
  readonly assignments: readonly KeyAssignment[];
  readonly fewerValues: FewerValues;
}

export interface ProposalFailure {
  readonly reason: PatchFailure;
  /** The insertions that may have caused it, if the render tells. */
  readonly suspects: readonly Insertion[];
  /** Those of them that did not write their entries. */
  readonly ineffective: readonly Insertion[];
  /** The changes whose entry arrived with another value. The other entries of their keys are not to blame. */
  readonly altered?: readonly WantedChange[];
}

export interface ProofContext {
  /** The render without the new values, which must stay as it is. */
  readonly baselineText: string;
  readonly baseline: Input;
  readonly wanted: readonly WantedChange[];
  readonly catalog: KindCatalog;
  renderOf(chart: Chart): Render;
}

function declare(texts: Map<string, string>, chart: Chart, { folder, path, fullPaths, description }: ChartKey): void {
  if (description === undefined) return;
  const change = (file: string, edit: (text: string) => string | undefined) => {
    const bytes = chart.files.get(file) ?? new Uint8Array();
    const old = texts.get(file) ?? byteStringOf(contentOf(bytes));
    const text = decodeUtf8(old);
    const edited = edit(text) ?? text;
    if (edited !== text) texts.set(file, encodeUtf8(edited));
  };
  change(`${folder}values.yaml`, (text) => declareInValues(text, path, description));
  change(`${folder}values.schema.json`, (text) => declareInSchema(text, path, description));
  // The top chart's schema may list what a subchart takes.
  for (const fullPath of folder === "" ? [] : fullPaths) {
    change("values.schema.json", (text) =>
      /"additionalProperties": *false/.test(text) ? declareInSchema(text, fullPath, description) : text,
    );
  }
}

function patchChart(chart: Chart, { insertions, assignments }: Proposal): Promise<Chart> {
  const texts = new Map<string, string>();
  // Two insertions in one helper may need the same edit to its caller.
  const edits = new Map(
    insertions.flatMap(({ alternatives }) => alternatives[0] ?? []).map((edit) => [JSON.stringify(edit), edit]),
  );
  for (const [file, inFile] of groupBy(edits.values(), (edit) => edit.file)) {
    texts.set(file, applyEdits(byteStringOf(contentOf(chart.files.get(file) ?? new Uint8Array())), inFile));
  }
  for (const { key } of assignments) declare(texts, chart, key);
  const files = [...texts].map(([path, text]) => {
    const old = chart.files.get(path) ?? new Uint8Array();
    const byteOrderMark = byteStringOf(old.subarray(0, old.length - contentOf(old).length));
    return { path, bytes: bytesOf(byteOrderMark + text) };
  });
  return withFiles(chart, files);
}

export function classify({ baseline, wanted, catalog }: ProofContext, text: string): ClassifiedChanges {
  return classifyChanges(compareRenders(baseline, readRender(text, baseline)), {
    wanted,
    catalog,
    isUnstable: () => false,
  });
}

/** With the values, the proposal must make its changes and no others. Without them, it must change no byte. */
export async function tryProposal(
  proof: ProofContext,
  draft: ProvenPatch,
  proposal: Proposal,
): Promise<ProvenPatch | ProposalFailure> {
  const { insertions, assignments, fewerValues } = proposal;
  let { values } = fewerValues;
  for (const { key, entries } of assignments) {
    for (const path of key.fullPaths) values = setAt(values, path, { ...mappingAt(values, path), ...entries });
  }
  try {
    const chart = await patchChart(draft.chart, proposal);
    const render = proof.renderOf(chart);
    const changes = classify(proof, await render(values));

    const known = new Set(draft.changes.unexpected.map(fieldId));
    const unasked = changes.unexpected.filter((change) => !known.has(fieldId(change)));
    const lost = [...draft.changes.reached].filter(
      (change) => !changes.reached.has(change) && !fewerValues.lost.has(change),
    );
    const ineffective = insertions.filter(({ maps }) =>
      maps.some((map) => map.changes.some((change) => !changes.reached.has(change))),
    );
    if (unasked.length + lost.length + ineffective.length > 0) {
      const sources = new Set([...unasked, ...lost].map(({ object }) => proof.baseline.objects[object.index]?.source));
      const suspects = insertions.filter(
        (insertion) =>
          ineffective.includes(insertion) || insertion.maps.some(({ object }) => sources.has(object.source)),
      );
      const added = new Set(unasked.filter(({ change }) => change === "added").map(fieldId));
      const altered = proof.wanted.filter((change) => added.has(fieldId(change)));
      const reason = altered.length > 0 ? "value-altered" : reasonOf(unasked, assignments);
      return { reason, suspects, ineffective, altered };
    }
    return (await render({})) === proof.baselineText
      ? { chart, values, changes }
      : { reason: "changes-render", suspects: [], ineffective: [] };
  } catch (error) {
    if (error instanceof Refusal) return { reason: "breaks-render", suspects: [], ineffective: [] };
    throw error;
  }
}

function reasonOf(unasked: readonly ExtraChange[], assignments: readonly KeyAssignment[]): PatchFailure {
  const others = unasked.filter(({ change }) => change !== "duplicated");
  const isOwnEntry = ({ path, change }: ExtraChange): boolean =>
    change === "added" && assignments.some(({ entries }) => Object.hasOwn(entries, String(path.at(-1))));
  if (others.some(isOwnEntry)) return "shared";
  return others.length > 0 ? "side-effect" : "ineffective";
}

export const isFailure = (result: ProvenPatch | ProposalFailure): result is ProposalFailure => "reason" in result;
