import type { Catalog } from "../kinds/catalog.ts";
import { type KindedObject, tableId } from "../kinds/kind.ts";
import { mapsAt, slotsOf } from "../kinds/place-spec.ts";
import type { Path } from "../value/path.ts";
import { type Mapping, mappingAt, textAt } from "../value/value.ts";
import { runTimeNamespaceLabels, runTimePodLabels } from "./run-time-labels.ts";
import { NAMESPACE, namespaceTrait, POD, TRAIT } from "./traits.ts";

/** Something that a selector can match: an object, or the pods that it makes. */
export interface Target {
  /** The object's position in the scene. */
  readonly owner: number;
  /** Of the label map, which may be absent. */
  readonly path: Path;
  /** Whether these are the labels of pods yet to be made, and not of the object itself. */
  readonly isTemplate: boolean;
  /** As the cluster will have them, with the traits among them. */
  readonly labels: Mapping;
}

export interface Surroundings {
  readonly owner: number;
  readonly namespace: string;
  readonly namespaceLabels: Mapping | undefined;
}

const OWN_LABELS: Path = ["metadata", "labels"];

export function readTargets(object: KindedObject, catalog: Catalog, surroundings: Surroundings): Target[] {
  const { group, kind, value } = object;
  const type = tableId(object);
  const name = textAt(value, ["metadata", "name"]) ?? "";
  const traits = {
    [TRAIT.ownerKind]: kind,
    [TRAIT.ownerName]: name,
    ...(catalog.isNamespaced(group, kind) ? namespaceTraits(surroundings) : {}),
  };
  const own: Target = {
    owner: surroundings.owner,
    path: OWN_LABELS,
    isTemplate: false,
    labels: {
      ...mappingAt(value, OWN_LABELS),
      ...(type === NAMESPACE ? runTimeNamespaceLabels(name) : {}),
      ...traits,
      ...kindTraits(type, group, catalog.pluralOf(group, kind)),
    },
  };
  if (type === POD) return [own];
  const pods = podLabelPaths(object, catalog).map((path) => ({
    owner: surroundings.owner,
    path,
    isTemplate: true,
    labels: { ...runTimePodLabels(type, name), ...mappingAt(value, path), ...traits, ...kindTraits(POD, "", "pods") },
  }));
  return [own, ...pods];
}

function kindTraits(type: string, group: string, resource: string): Mapping {
  return { [TRAIT.type]: type, [TRAIT.group]: group, [TRAIT.resource]: resource };
}

function namespaceTraits({ namespace, namespaceLabels = {} }: Surroundings): Mapping {
  const labels = Object.entries(namespaceLabels).map(([key, value]) => [namespaceTrait(key), value]);
  return { ...Object.fromEntries(labels), [TRAIT.namespace]: namespace };
}

/** An operator adds labels of its own, which the input does not show. A selector that needs one matches nothing here. */
function podLabelPaths(object: KindedObject, catalog: Catalog): Path[] {
  const inherited = (catalog.knownPlacesOf(object).table ?? [])
    .filter((spec) => spec.reachesPods)
    .flatMap((spec) => slotsOf(spec, object.value).map(mapsAt));
  const direct = catalog.placesOf(object).filter((place) => place.name === "pods");
  return [...direct, ...inherited].flatMap(({ labels }) => (labels ? [labels] : []));
}
