import type { Catalog } from "../kinds/catalog.ts";
import { type KindedObject, tableByKind, tableId } from "../kinds/kind.ts";
import { findSlots } from "../match/path-pattern.ts";
import { type Selector, selectorFromMap, selectorFromValue } from "../match/selector.ts";
import { entryOf } from "../value/entry-of.ts";
import { formatPath, type Path } from "../value/path.ts";
import { child, isMapping, type Mapping, mappingAt, valueAt } from "../value/value.ts";
import { BUILT_IN_RELATIONS } from "./built-in-relations.ts";
import { CUSTOM_RELATIONS, CUSTOM_WORKLOAD } from "./custom-relations.ts";
import { POD_RELATIONS } from "./pod-relations.ts";
import { ownNamespace, type Relation, type Site } from "./relation.ts";
import { allowForRunTime } from "./run-time-labels.ts";
import { oneOf, TRAIT } from "./traits.ts";

/** One selector of one object, or one list of selectors that count together. */
export interface Selection {
  readonly relation: Relation;
  readonly path: Path;
  /** A target is selected if it matches any of these. Each includes the kind and the namespaces in reach. */
  readonly alternatives: readonly Selector[];
  /** Equal for selections that match the same targets for the same reasons. */
  readonly signature: string;
  /** `namespace/name` of a Service whose selector is still to be added. */
  readonly behindService?: string;
}

const RELATIONS = tableByKind([...BUILT_IN_RELATIONS, ...CUSTOM_RELATIONS]);
const CUSTOM_WORKLOAD_WITH_MAP: Relation = { ...CUSTOM_WORKLOAD, shape: "map" };

const READERS: Record<Relation["shape"], (written: Mapping) => Selector> = {
  labelSelector: selectorFromValue,
  map: selectorFromMap,
  labels: (written) => selectorFromMap(child(written, "labels")),
};

export function createSelection(relation: Relation, path: Path, alternatives: readonly Selector[]): Selection {
  return { relation, path, alternatives, signature: JSON.stringify(alternatives) };
}

export function readSelections(object: KindedObject, catalog: Catalog, namespace: string): Selection[] {
  const templates = catalog.podTemplatesOf(object);
  const own = RELATIONS.get(tableId(object)) ?? unknownWorkloadRelations(object, catalog);
  return [
    ...own.flatMap((relation) => readRelation(relation, object.value, [], namespace)),
    ...templates
      .filter((template) => mayHaveSelectors(mappingAt(object.value, [...template, "spec"])))
      .flatMap((template) => POD_RELATIONS.flatMap((each) => readRelation(each, object.value, template, namespace))),
  ];
}

function mayHaveSelectors(podSpec: Mapping | undefined): boolean {
  return Boolean(child(podSpec, "affinity") ?? child(podSpec, "topologySpreadConstraints"));
}

/** A custom kind that is shaped like a Deployment is taken to select its own pods. */
function unknownWorkloadRelations(object: KindedObject, catalog: Catalog): Relation[] {
  const selector = mappingAt(object.value, ["spec", "selector"]);
  if (!selector || !catalog.podTemplatesOf(object).some((path) => formatPath(path) === "spec.template")) return [];
  const isMap = Object.values(selector).every((value) => typeof value === "string");
  return [isMap ? CUSTOM_WORKLOAD_WITH_MAP : CUSTOM_WORKLOAD];
}

function readRelation(relation: Relation, object: Mapping, root: Path, namespace: string): Selection[] {
  const groups = new Map<string, { path: Path; alternatives: Selector[]; behindService?: string }>();
  for (const slot of findSlots(valueAt(object, root) ?? null, relation.pattern)) {
    const path = [...root, ...slot];
    const selector = readSelector(relation, object, path);
    const site: Site = { selector: selector ?? [], parent: mappingAt(object, path.slice(0, -1)), object, namespace };
    const groupPath = relation.anyItem ? path.slice(0, path.findLastIndex(Number.isInteger)) : path;
    const group = entryOf(groups, formatPath(groupPath), () => ({
      path: groupPath,
      alternatives: [],
      behindService: relation.behindService?.(site),
    }));
    if (!selector) continue;
    const kind = relation.selects ? [oneOf(TRAIT.type, [relation.selects])] : [];
    for (const reached of (relation.reach ?? ownNamespace)(site)) group.alternatives.push([...reached, ...kind]);
  }
  return [...groups.values()].map(({ path, alternatives, behindService }) => ({
    ...createSelection(relation, path, alternatives),
    behindService,
  }));
}

/** Undefined for a selector that matches nothing by being absent or empty. */
function readSelector(relation: Relation, object: Mapping, path: Path): Selector | undefined {
  const written = valueAt(object, path);
  if (!isMapping(written)) return relation.absent === "all" ? [] : undefined;
  const selector = READERS[relation.shape](written).map(allowForRunTime);
  return selector.length === 0 && relation.absent === "noneEvenIfEmpty" ? undefined : selector;
}
