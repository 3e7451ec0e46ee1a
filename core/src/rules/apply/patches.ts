import { ruleName } from "../../findings/words.ts";
import type { KindCatalog } from "../../kinds/catalog.ts";
import { describeObject } from "../../manifest/describe.ts";
import { POST_RENDER_FILENAME } from "../../manifest/objects.ts";
import { applyJsonPatch } from "../../patch/json-patch.ts";
import type { PatchNote, PatchResult } from "../../patch/result.ts";
import { strategicMerge } from "../../patch/strategic.ts";
import { memoize } from "../../value/memoize.ts";
import { removeAt, setAt } from "../../value/update.ts";
import { equal, isMapping, type Mapping, valueAt } from "../../value/value.ts";
import type { Rule } from "../model.ts";
import type { ReportFinding } from "./metadata.ts";
import { mergePodSpec } from "./pod-spec.ts";
import type { ObjectState } from "./state.ts";

const IDENTITY = [["apiVersion"], ["kind"], ["metadata", "name"], ["metadata", "namespace"]];
const POST_RENDER_ANNOTATION = ["metadata", "annotations", POST_RENDER_FILENAME];

const withoutIdentity = memoize((patch: Mapping): Mapping => {
  const body = IDENTITY.reduce((rest, path) => removeAt(rest, path), patch);
  return equal(body.metadata, {}) ? removeAt(body, ["metadata"]) : body;
});

/** Applies a rule's `patch`, `jsonPatch` and `podSpec`, all or none. Returns whether they applied. */
export function applyPatches(state: ObjectState, rule: Rule, catalog: KindCatalog, report: ReportFinding): boolean {
  if (!rule.patch && !rule.jsonPatch && !rule.podSpec) return true;
  const object = state.manifest;
  state.unpatched = state.snapshot();
  const result = patched(state, rule, catalog);
  if (!result.ok) {
    const message = `${ruleName(rule, "Rule")} cannot patch ${describeObject(object)}, and leaves it as it was. ${result.message}`;
    report({ check: "patch-failed", object, rule, path: result.path, message, remedy: result.remedy });
    return false;
  }
  state.patchTo(restore(state.value, result.value, [POST_RENDER_ANNOTATION]), rule);
  for (const note of result.notes) report({ ...note, object, rule });
  return true;
}

function patched(state: ObjectState, { patch, jsonPatch, podSpec }: Rule, catalog: KindCatalog): PatchResult<Mapping> {
  let value = state.unpatched;
  let notes: readonly PatchNote[] = [];
  if (patch) {
    const merged = strategicMerge(state, withoutIdentity(patch), catalog);
    if (!merged.ok) return merged;
    // `$patch: replace` would take the object's identity with it.
    [value, notes] = [restore(value, merged.value, IDENTITY), merged.notes];
  }
  const result = applyJsonPatch(value, jsonPatch ?? []);
  if (!result.ok) return result;
  if (isMapping(result.value)) {
    const { group, kind } = state;
    const pods = podSpec && mergePodSpec({ group, kind, value: result.value }, podSpec, catalog);
    if (pods && !pods.ok) return pods;
    return { ok: true, value: pods?.value ?? result.value, notes: [...notes, ...result.notes, ...(pods?.notes ?? [])] };
  }
  return {
    ok: false,
    message: "The patch replaces the whole object with something that is not a mapping.",
    remedy: "Give the operation a path inside the object.",
  };
}

function restore(before: Mapping, after: Mapping, paths: readonly string[][]): Mapping {
  return paths.reduce((value, path) => {
    const kept = valueAt(before, path);
    return kept === undefined ? value : setAt(value, path, kept);
  }, after);
}
