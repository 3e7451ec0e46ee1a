import { HELM_HOOK } from "../apiserver/deployer-keys.ts";
import type { RemainingChanges } from "../helm-values/plan/remaining.ts";
import type { Manifest } from "../manifest/model.ts";
import { setAt } from "../value/update.ts";
import type { Mapping } from "../value/value.ts";
import { formatYaml } from "../yaml/format.ts";
import { operationsBetween, type PatchOperation, toJsonPatchOperation } from "./json-patch.ts";
import { type PatchTarget, type TargetedPatch, targetPatches } from "./patch-targets.ts";
import { comment, SIGNATURE, withoutUndefined } from "./text.ts";

function filterOf({ group, kind, names, namespace, isHook }: PatchTarget): Mapping {
  return withoutUndefined({
    kinds: group === undefined ? kind : `${kind}.${group || "core"}`,
    names,
    namespaces: namespace ?? undefined,
    annotations: isHook === undefined ? undefined : `${isHook ? "" : "!"}${HELM_HOOK}`,
  });
}

/** A merge does not care whether the map is there, so labels and annotations go into `patch` where they can. */
function merges({ op, path }: PatchOperation): boolean {
  const field = path.findIndex((step) => step === "labels" || step === "annotations");
  return op !== "test" && path[field - 1] === "metadata" && path.every((step) => typeof step === "string");
}

function ruleOf({ target, operations, rules }: TargetedPatch): Mapping {
  const [merged, others] = [operations.filter(merges), operations.filter((operation) => !merges(operation))];
  const patch = merged.reduce<Mapping>((root, edit) => setAt(root, edit.path, "value" in edit ? edit.value : null), {});
  return withoutUndefined({
    name: `${target.kind}: ${rules.join(", ")}`,
    match: filterOf(target),
    patch: merged.length > 0 ? patch : undefined,
    jsonPatch: others.length > 0 ? others.map(toJsonPatchOperation) : undefined,
  });
}

/** A rule file that makes just these edits, or undefined if a filter cannot pick one of the objects alone. */
export function restRules(objects: readonly Manifest[], edits: readonly RemainingChanges[]): string | undefined {
  const { patches, untargetable } = targetPatches(
    objects,
    edits.map(({ base, outcome }) => ({ outcome, operations: operationsBetween(base, outcome.value) })),
  );
  const isVague = ({ target }: TargetedPatch): boolean =>
    target.namespace === null || target.names.some((name) => /[*?]/.test(name));
  if (untargetable.length > 0 || patches.some(isVague)) return undefined;
  return (
    comment(SIGNATURE, "The changes that Helm values miss.") + formatYaml({ version: 1, rules: patches.map(ruleOf) })
  );
}
