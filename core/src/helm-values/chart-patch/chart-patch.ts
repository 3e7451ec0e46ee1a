import { utf8ToBytes } from "@noble/hashes/utils.js";
import type { Chart } from "../../helm/chart/chart.ts";
import { withFiles } from "../../helm/chart/open.ts";
import {
  type FieldRef,
  fieldId,
  isPlainMetadata,
  isSelectorOrClaimTemplate,
  toFieldRef,
} from "../../helm/compare/field-ref.ts";
import { readRender } from "../../helm/compare/read-render.ts";
import { builtInRender } from "../../helm/configured-chart.ts";
import { byteStringOf, decodeUtf8 } from "../../helm/template/bytes.ts";
import { keyName } from "../../helm/values-file.ts";
import { describeObject } from "../../manifest/describe.ts";
import { isFromCrdsFolder } from "../../manifest/helm-source.ts";
import { groupBy } from "../../value/maps.ts";
import type { Mapping } from "../../value/value.ts";
import { plannedKey } from "../plan/assemble.ts";
import { unreached } from "../plan/explain.ts";
import type { PlannedKey, Unreached, ValuesPlan } from "../plan/plan.ts";
import { trackProgress, type VerifyRequest } from "../plan/verify.ts";
import { type WantedChange, wantedChanges } from "../plan/wanted.ts";
import {
  type ChartPatch,
  FAILURE_MESSAGES,
  type Insertion,
  type PatchedFile,
  type PatchedKey,
  type PatchFailure,
} from "./model.ts";
import { instancesOf, type Move, moveCrds } from "./move-crds.ts";
import { keysWith, ownerOf } from "./needed-keys.ts";
import { pairByName } from "./pair-by-name.ts";
import { searchEdits } from "./search.ts";

export interface ChartPatchRequest extends Pick<VerifyRequest, "chart" | "options" | "run" | "signal" | "onProgress"> {
  /** The verified values of the chart as it is. */
  readonly plan: ValuesPlan;
  readonly moveCrds?: boolean;
  /** The texts of the chart's `ci/` values, if `.helmignore` keeps them out of its files. */
  readonly testValues?: readonly string[];
}

/** Finds edits to a chart that let values make the changes that they miss, and keeps those that two renders prove. */
export async function planChartPatch(request: ChartPatchRequest): Promise<ChartPatch> {
  const { options, run, plan, testValues = [] } = request;
  const { objects } = run.input;
  const { onStep, withProgress } = trackProgress(request);
  const renderOf = (chart: Chart) => withProgress(builtInRender({ chart, options }));
  const all = wantedChanges(run.outcomes);

  onStep("Editing the templates");
  const toMove = request.moveCrds ? all.filter(isAddedEntry).map(({ object }) => object) : [];
  const { chart, moves } = await moveCrds(request, run.input, toMove);
  const baselineText = await renderOf(chart)({});
  const baseline = readRender(baselineText, run.input);

  // The search works on the baseline, which lacks `crds/`. Its objects therefore have other positions than the run's.
  const inBaseline = pairByName(objects, baseline.objects);
  const runObjects = new Map(objects.map((object) => [inBaseline(object)?.index, object]));
  const inRun = <Field extends FieldRef>(field: Field): Field => {
    const object = runObjects.get(field.object.index);
    return object && !field.object.embeddedAt ? { ...field, ...toFieldRef({ object, path: field.path }) } : field;
  };
  const searched = new Map<WantedChange, WantedChange>();
  for (const change of all) {
    const object = inBaseline(change.object);
    if (object) searched.set(change, { ...change, object });
  }

  const wanted = [...searched.values()];
  const { draft, insertions, reasons } = await searchEdits({
    release: { chart, options },
    proof: { baselineText, baseline, wanted, catalog: run.catalog, renderOf },
    editable: wanted.filter(isAddedEntry),
    values: plan.values,
    plannedKeys: plan.keys.map((key) => ({
      ...key,
      reaches: key.reaches.map((field) => ({
        ...field,
        object: inBaseline(objects[field.object.index]) ?? field.object,
      })),
    })),
    testValues,
  });

  const missedBefore = new Map(plan.unreached.map((change) => [fieldId(change), change]));
  const missed = all.flatMap((change): Unreached | [] => {
    const counterpart = searched.get(change);
    if (counterpart && draft.changes.reached.has(counterpart)) return [];
    const before =
      missedBefore.get(fieldId(change)) ?? unreached(change, "not-in-render", FAILURE_MESSAGES.ineffective);
    if (!isAddedEntry(change))
      return before.reason === "no-key" ? { ...before, message: FAILURE_MESSAGES["not-added"] } : before;
    const reason = counterpart ? reasons.get(counterpart) : whyNotMoved(request, change);
    return reason ? { ...before, message: FAILURE_MESSAGES[reason] } : before;
  });
  const keys = patchedKeys(insertions, inRun);
  const movedCrds = objects.filter((object) => isFromCrdsFolder(object) && inBaseline(object));
  return {
    files: changedFiles(request.chart, draft.chart, moves),
    keys,
    reachedBefore: plan.reached,
    movedCrds: movedCrds.length,
    needMovedCrds: instancesOf(movedCrds, objects).map(describeObject),
    plan: {
      ...plan,
      renderer: "built-in",
      values: draft.values,
      reached: all.length - missed.length,
      keys: joinKeys([...keysStillSet(plan, draft.values), ...keys]),
      unreached: missed,
      spill: draft.changes.unexpected.map(inRun),
      checksums: draft.changes.checksums.map(inRun),
    },
  };
}

export function applyChartPatch(chart: Chart, { files }: ChartPatch): Promise<Chart> {
  const removed = files.flatMap(({ oldPath }) => (oldPath === undefined ? [] : { path: oldPath, bytes: null }));
  const written = files.map(({ path, after }) => ({ path, bytes: utf8ToBytes(after) }));
  return withFiles(chart, [...removed, ...written]);
}

/** An entry that the chart writes itself would become a duplicate key. Embedded manifests are text to the chart. */
function isAddedEntry({ object, path, change }: WantedChange): boolean {
  const isMetadata =
    (change.place !== undefined || isPlainMetadata(path.slice(0, -1))) && !isSelectorOrClaimTemplate(path.slice(0, -1));
  return isMetadata && !object.host && change.before === undefined && typeof change.after === "string";
}

function whyNotMoved(request: ChartPatchRequest, change: WantedChange): PatchFailure | undefined {
  if (!isFromCrdsFolder(change.object)) return undefined;
  if (ownerOf(request.chart, change.object)?.folder === undefined) return "packed";
  return request.moveCrds ? "crds-in-use" : "crds";
}

function patchedKeys(insertions: readonly Insertion[], inRun: (field: FieldRef) => FieldRef): PatchedKey[] {
  const byKey = groupBy(insertions, ({ assignment }) => assignment.key.fullPaths.map(keyName).join(", "));
  return [...byKey].map(([key, ofKey]) => {
    const changes = ofKey.flatMap(({ maps }) => maps).flatMap((map) => map.changes);
    const isNew = ofKey.some(({ assignment }) => assignment.key.description !== undefined);
    return { ...plannedKey(key, changes.map(toFieldRef).map(inRun)), isNew };
  });
}

/** The plan's keys, without the entries that a key of the patch has taken over. */
function keysStillSet({ keys, values: before }: ValuesPlan, after: Mapping): PlannedKey[] {
  return keys.map((planned) => {
    const isSet = (values: Mapping, { path }: FieldRef) =>
      keysWith(values, String(path.at(-1))).some((each) => keyName(each) === planned.key);
    return { ...planned, reaches: planned.reaches.filter((field) => isSet(after, field) || !isSet(before, field)) };
  });
}

function joinKeys(keys: readonly PlannedKey[]): PlannedKey[] {
  const reached = keys.flatMap(({ key, reaches }) => reaches.map((field) => ({ key, field })));
  const fieldsOf = (group: typeof reached): FieldRef[] => group.map(({ field }) => field);
  return [...groupBy(reached, ({ key }) => key)].map(([key, group]) => plannedKey(key, fieldsOf(group)));
}

function changedFiles(before: Chart, after: Chart, moves: readonly Move[]): PatchedFile[] {
  const textOf = (bytes: Uint8Array | undefined) => (bytes ? decodeUtf8(byteStringOf(bytes)) : "");
  return [...after.files]
    .filter(([path, bytes]) => before.files.get(path) !== bytes)
    .map(([path, bytes]) => {
      const oldPath = before.files.has(path) ? path : moves.find((move) => move.path === path)?.oldPath;
      return { path, oldPath, before: textOf(before.files.get(oldPath ?? path)), after: textOf(bytes) };
    })
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}
