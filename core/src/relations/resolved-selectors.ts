import type { KindCatalog } from "../kinds/catalog.ts";
import { resourceNodes } from "../kinds/discover.ts";
import { canonicalKindId, type KindedObject, tableByKind } from "../kinds/kind.ts";
import { findSettablePaths } from "../match/path-pattern.ts";
import { type Selector, selectorFromMap, selectorFromValue } from "../match/selector.ts";
import { getOrCreate } from "../value/maps.ts";
import { formatPath, type Path } from "../value/path.ts";
import { child, isMapping, listAt, type Mapping, mappingAt, textAt, valueAt } from "../value/value.ts";
import { BUILT_IN_RELATIONS } from "./built-in-relations.ts";
import { CUSTOM_RELATIONS, CUSTOM_WORKLOAD } from "./custom-relations.ts";
import { guessSelectors, isTextMap, type SelectorGuess } from "./guessed-selectors.ts";
import { findOwnSelectors } from "./own-selectors.ts";
import { POD_RELATIONS } from "./pod-relations.ts";
import { mapId, oneOf, PSEUDO_LABEL } from "./pseudo-labels.ts";
import { type ObjectName, ownNamespace, type Relation, relation, type SelectorContext } from "./relation.ts";
import { allowForRunTime } from "./runtime-labels.ts";

/** One selector of one object, or one list of selectors that count together. */
export interface ResolvedSelector {
  readonly relation: Relation;
  readonly path: Path;
  /** A target is selected if it matches any of these. Each includes the kind and the namespaces in reach. */
  readonly alternatives: readonly Selector[];
  /** Equal for selectors that match the same targets for the same reasons. */
  readonly signature: string;
  /** The object whose selector is still to be added. */
  readonly within?: ObjectName;
  /** Set for a selector that no table knows. */
  readonly guess?: SelectorGuess;
}

const RELATIONS = tableByKind(
  [...BUILT_IN_RELATIONS, ...CUSTOM_RELATIONS].map(([group, kinds, relations]) => [group, kinds, relations] as const),
);
const CUSTOM_WORKLOAD_WITH_MAP: Relation = { ...CUSTOM_WORKLOAD, shape: "map" };
const GUESSED: Relation = relation("spec", {
  subject: "A selector in",
  effects: { lost: "kubestamp does not know this field, so it cannot say what follows." },
});

const READERS: Record<Relation["shape"], (written: Mapping) => Selector> = {
  labelSelector: selectorFromValue,
  // The one field that `matchFields` may name is the Node's name.
  nodeSelectorTerm: (written) => [
    ...selectorFromValue(written),
    ...selectorFromValue({ matchExpressions: listAt(written, ["matchFields"]) }).map((requirement) => ({
      ...requirement,
      key: PSEUDO_LABEL.ownerName,
    })),
  ],
  map: selectorFromMap,
  labels: (written) => selectorFromMap(child(written, "labels")),
};

export function resolvedSelector(relation: Relation, path: Path, alternatives: readonly Selector[]): ResolvedSelector {
  return { relation, path, alternatives, signature: JSON.stringify(alternatives) };
}

export function readSelectors(object: KindedObject, catalog: KindCatalog, namespace: string): ResolvedSelector[] {
  const known = [
    ...(RELATIONS.get(canonicalKindId(object)) ?? []).flatMap((each) =>
      readRelation(each, object.value, [], namespace),
    ),
    ...catalog
      .podTemplatesOf(object)
      .filter((template) => mayHaveSelectors(mappingAt(object.value, [...template, "spec"])))
      .flatMap((template) => POD_RELATIONS.flatMap((each) => readRelation(each, object.value, template, namespace))),
  ];
  // Of the built-in kinds, only a binding has a selector whose aim depends on another object: that of its parameters.
  if (catalog.knownPlacesOf(object).builtIn && !object.kind.endsWith("PolicyBinding")) return known;

  // Each way of finding selectors is less sure than the one before, and only fills the gaps.
  const selectors = [...known];
  for (const found of [
    ownSelectors(object, catalog, namespace),
    wrappedSelectors(object, namespace),
    guessed(object, namespace),
  ]) {
    const taken = new Set(selectors.map(({ path }) => formatPath(path)));
    const isTaken = (path: Path): boolean => path.some((_, at) => taken.has(formatPath(path.slice(0, at + 1))));
    selectors.push(...found.filter(({ path }) => !isTaken(path)));
  }
  return selectors;
}

function mayHaveSelectors(podSpec: Mapping | undefined): boolean {
  return ["affinity", "topologySpreadConstraints", "nodeSelector"].some((key) => child(podSpec, key));
}

function ownSelectors(object: KindedObject, catalog: KindCatalog, namespace: string): ResolvedSelector[] {
  return findOwnSelectors(object, catalog).map(({ path, labels }) => {
    const own = isTextMap(valueAt(object.value, path)) ? CUSTOM_WORKLOAD_WITH_MAP : CUSTOM_WORKLOAD;
    const selector = readSelector(own, object.value, path);
    const template = oneOf(PSEUDO_LABEL.map, [mapId(object.value, namespace, labels)]);
    return resolvedSelector(own, path, selector ? [[...selector, template]] : []);
  });
}

/** A Service in a ManifestWork selects as any Service does. */
function wrappedSelectors(object: KindedObject, namespace: string): ResolvedSelector[] {
  return resourceNodes(object.value).flatMap(({ value, wrapped, inPolicy }) => {
    if (wrapped?.value !== value || inPolicy) return [];
    const own = textAt(value, ["metadata", "namespace"]) ?? namespace;
    return (RELATIONS.get(canonicalKindId(wrapped)) ?? [])
      .flatMap((each) => readRelation(each, value, [], own))
      .map((selector) => ({ ...selector, path: [...wrapped.path, ...selector.path] }));
  });
}

function guessed(object: KindedObject, namespace: string): ResolvedSelector[] {
  return guessSelectors(object, namespace).map(({ path, alternatives, guess }) => ({
    ...resolvedSelector(GUESSED, path, alternatives),
    guess,
  }));
}

function readRelation(relation: Relation, object: Mapping, root: Path, namespace: string): ResolvedSelector[] {
  const groups = new Map<string, { path: Path; alternatives: Selector[]; within?: ObjectName }>();
  for (const settable of findSettablePaths(valueAt(object, root) ?? null, relation.pattern)) {
    const path = [...root, ...settable];
    const selector = readSelector(relation, object, path);
    const context: SelectorContext = {
      selector: selector ?? [],
      parent: mappingAt(object, path.slice(0, -1)),
      object,
      namespace,
    };
    const groupPath = relation.anyItem ? path.slice(0, path.findLastIndex(Number.isInteger)) : path;
    const group = getOrCreate(groups, formatPath(groupPath), () => ({
      path: groupPath,
      alternatives: [],
      within: relation.within?.(context),
    }));
    if (!selector) continue;
    const kind = relation.selects ? [oneOf(PSEUDO_LABEL.type, [relation.selects])] : [];
    for (const reached of (relation.scope ?? ownNamespace)(context)) group.alternatives.push([...reached, ...kind]);
  }
  return [...groups.values()].map(({ path, alternatives, within }) => ({
    ...resolvedSelector(relation, path, alternatives),
    within,
  }));
}

/** Undefined for a selector that matches nothing by being absent or empty. */
function readSelector(relation: Relation, object: Mapping, path: Path): Selector | undefined {
  const written = valueAt(object, path);
  if (!isMapping(written)) return relation.absent === "all" ? [] : undefined;
  const selector = READERS[relation.shape](written).map(allowForRunTime);
  return selector.length === 0 && relation.absent === "noneEvenIfEmpty" ? undefined : selector;
}
