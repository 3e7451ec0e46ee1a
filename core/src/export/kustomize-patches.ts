import { count } from "../findings/words.ts";
import type { Rest } from "../helm/rest.ts";
import { setAt } from "../value/update.ts";
import { isMapping, type Mapping, mappingAt, valueAt } from "../value/value.ts";
import { formatYaml } from "../yaml/format.ts";
import { operationsBetween, type PatchOperation, spellOperation } from "./operations.ts";
import { HOOK, type Target, type TargetedPatch } from "./targets.ts";
import { comment, defined, indent } from "./text.ts";

const ANNOTATIONS = ["metadata", "annotations"];

/** kustomize keeps notes of its own among an object's annotations, so the map is always there, and must stay. */
function withAnnotations(object: Mapping): Mapping {
  return setAt(object, ANNOTATIONS, mappingAt(object, ANNOTATIONS) ?? {});
}

/**
 * JSON patches and not strategic merges, because kustomize's merge also rewrites what it was not asked to: it drops
 * empty fields and repeated variables, and replaces the lists of custom kinds.
 */
export function kustomizeOperations({ base, outcome }: Rest): PatchOperation[] {
  return operationsBetween(withAnnotations(base), withAnnotations(outcome.value)).flatMap((operation) => {
    const { op, path } = operation;
    const createsMap = op === "add" && isMapping(operation.value) && path.every((step) => typeof step === "string");
    // Should a later version of the chart fill this map, the build must fail and not overwrite it in silence.
    return createsMap && valueAt(base, path) == null ? [{ op: "test", path, value: null }, operation] : [operation];
  });
}

/** Every field of a target is a regular expression, which kustomize anchors. */
function anyOf(...texts: string[]): string {
  const pattern = texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return texts.length > 1 ? `(${pattern})` : pattern || "^$";
}

function selectorOf({ group, kind, names, namespace, isHook }: Target): Mapping {
  return defined({
    group: group === undefined ? undefined : anyOf(group),
    kind: anyOf(kind),
    name: anyOf(...names),
    namespace: namespace === undefined ? undefined : anyOf(namespace ?? "default"),
    annotationSelector: isHook === undefined ? undefined : `${isHook ? "" : "!"}${HOOK}`,
  });
}

function patchText(operations: readonly PatchOperation[]): string {
  const text = formatYaml(operations.map(spellOperation));
  // kustomize trims a patch, which would take the last line end off a block of text at its end.
  return /\|$/m.test(text) ? text + comment("end") : text;
}

/** The `patches` field of a kustomization, each patch under a comment that names its rules. */
export function formatPatches(patches: readonly TargetedPatch[]): string {
  if (patches.length === 0) return "patches: []\n";
  const entries = patches.map(
    ({ target, operations, rules }) =>
      comment(`${count(target.names.length, `${target.kind} object`)}, by ${rules.join(", ")}`) +
      formatYaml([{ target: selectorOf(target), patch: patchText(operations) }]),
  );
  return `patches:\n${indent(entries.join(""), 2)}`;
}
