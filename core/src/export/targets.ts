import type { Rest } from "../helm/rest.ts";
import type { Manifest } from "../manifest/model.ts";
import { entryOf } from "../value/entry-of.ts";
import { groupBy } from "../value/group-by.ts";
import { toJson } from "../value/json.ts";
import { valueAt } from "../value/value.ts";
import { type PatchOperation, spellOperation } from "./operations.ts";

export const HOOK = "helm.sh/hook";

/** Picks objects by kind and name. The other fields are set only where the input needs them to tell objects apart. */
export interface Target {
  readonly kind: string;
  readonly names: readonly string[];
  readonly group?: string;
  /** Null for objects that name none. */
  readonly namespace?: string | null;
  readonly isHook?: boolean;
}

/** Objects of one kind that get the same operations. */
export interface TargetedPatch {
  readonly target: Target;
  readonly operations: readonly PatchOperation[];
  /** The rules behind it, as `layer/rule`. */
  readonly rules: readonly string[];
}

export interface Patches {
  readonly patches: readonly TargetedPatch[];
  /** Objects that have no name, or a twin that needs other operations. */
  readonly untargetable: readonly Manifest[];
}

export function isHelmHook(manifest: Manifest): boolean {
  return valueAt(manifest.value, ["metadata", "annotations", HOOK]) !== undefined;
}

const TRAITS = {
  group: (manifest: Manifest) => manifest.group,
  namespace: (manifest: Manifest) => manifest.namespace,
  isHook: isHelmHook,
};

/** The fewest traits that tell an object from its namesakes, and the namesakes that they cannot. */
function distinguish(manifest: Manifest, namesakes: readonly Manifest[]): [Partial<Target>, readonly Manifest[]] {
  let traits: Partial<Target> = {};
  let twins = namesakes;
  for (const [name, trait] of Object.entries(TRAITS)) {
    const alike = twins.filter((other) => trait(other) === trait(manifest));
    if (alike.length < twins.length) traits = { ...traits, [name]: trait(manifest) };
    twins = alike;
  }
  return [traits, twins];
}

/** Groups edits into patches that hit the edited objects of the input and no other. */
export function targetPatches(
  objects: readonly Manifest[],
  edits: readonly Rest[],
  operationsOf: (edit: Rest) => PatchOperation[],
): Patches {
  const nameOf = ({ kind, name }: Manifest): string => JSON.stringify([kind, name]);
  const namesakes = groupBy(objects, nameOf);

  const planned = edits
    .map((edit) => ({ edit, manifest: edit.outcome.manifest, operations: operationsOf(edit) }))
    .filter(({ operations }) => operations.length > 0);
  const spellings = new Map(
    planned.map(({ manifest, operations }) => [manifest, toJson(operations.map(spellOperation))]),
  );

  const groups = new Map<string, TargetedPatch & { target: { names: string[] }; rules: string[] }>();
  const untargetable: Manifest[] = [];
  for (const { edit, manifest, operations } of planned) {
    const { kind, name } = manifest;
    const spelling = spellings.get(manifest);
    const rivals = name === null ? [] : (namesakes.get(nameOf(manifest)) ?? []);
    const [traits, twins] = distinguish(manifest, rivals);
    if (name === null || twins.some((twin) => spellings.get(twin) !== spelling)) {
      untargetable.push(manifest);
      continue;
    }
    const { target, rules } = entryOf(groups, JSON.stringify([kind, traits, spelling]), () => ({
      target: { ...traits, kind, names: [] },
      operations,
      rules: [],
    }));
    if (!target.names.includes(name)) target.names.push(name);
    for (const { rule } of edit.changes) if (!rules.includes(rule.id)) rules.push(rule.id);
  }
  return { patches: [...groups.values()], untargetable };
}
