import type { KindCatalog } from "../kinds/catalog.ts";
import { describeObject } from "../manifest/describe.ts";
import type { Manifest } from "../manifest/model.ts";
import { matchesSelector, type Selector } from "../match/selector.ts";
import { isNamespaceLabel, isPseudoLabel, NAMESPACE, POD, PSEUDO_LABEL } from "../relations/pseudo-labels.ts";
import type { Selectable } from "../relations/selectables.ts";
import {
  allSelectables,
  createGraph,
  graphOptions,
  type SelectorGraph,
  searchGraph,
} from "../relations/selector-graph.ts";
import { getOrCreate, groupBy } from "../value/maps.ts";
import { once } from "../value/memoize.ts";
import { formatPath } from "../value/path.ts";
import { equal, type Mapping, valueAt } from "../value/value.ts";
import type { InventoryPlace, Metadata, SelectorUse } from "./model.ts";

interface Current {
  readonly manifest: Manifest;
  readonly value: Mapping;
}

/** Equal selectors, with what they match. */
interface Group {
  readonly use: SelectorUse;
  readonly amount: number;
  /** Absent if the requirements are on the labels of namespaces. */
  readonly alternatives?: readonly Selector[];
  readonly meantFor?: InventoryPlace;
  readonly targets: readonly Selectable[];
}

export interface SelectorUses {
  readonly counts: Metadata["selectors"];
  /** Every key that a selector names, whatever it matches. */
  readonly keys: ReadonlySet<string>;
  /** The selectors that match the labels at a path of the object at a position. */
  on(index: number, path: string): readonly SelectorUse[];
  /** The same after these objects have changed. */
  after(changed: readonly Current[]): SelectorUses;
}

const NONE: readonly SelectorUse[] = [];

/** A selector may find another object by these. */
const IDENTITY = [
  ["metadata", "name"],
  ["metadata", "namespace"],
];

function groupsIn(objects: readonly Current[], graph: SelectorGraph): Group[] {
  const selectors = objects.flatMap(({ manifest }, at) => graph.selectorsOf(at).map((each) => ({ manifest, each })));
  return [...groupBy(selectors, ({ each }) => each.signature).values()].flatMap((same) => {
    const { alternatives, relation } = same[0].each;
    const owners = [...new Set(same.map(({ manifest }) => describeObject(manifest)))];
    const all = alternatives.flat();
    const onTargets = all.filter(({ key }) => !isPseudoLabel(key));
    const onNamespace = all
      .filter(({ key }) => isNamespaceLabel(key))
      .map((requirement) => ({ ...requirement, key: requirement.key.slice(PSEUDO_LABEL.namespace.length + 1) }));
    const [amount, meantFor] = [same.length, relation.selects === POD ? ("pods" as const) : undefined];
    return [
      { use: { owners, requirements: onTargets }, amount, targets: [], alternatives, meantFor },
      { use: { owners, requirements: onNamespace }, amount, targets: [] },
    ].filter(({ use }) => use.requirements.length > 0);
  });
}

function matchIn(graph: SelectorGraph, groups: readonly Group[]): Group[] {
  const search = searchGraph(graph);
  const namespaces = once(() => allSelectables(graph).filter(({ labels }) => labels[PSEUDO_LABEL.type] === NAMESPACE));
  return groups.map((group) => ({
    ...group,
    targets: group.alternatives
      ? search(group.alternatives)
      : namespaces().filter(({ labels }) => matchesSelector(group.use.requirements, labels)),
  }));
}

function indexByTarget(groups: readonly Group[]): SelectorUses["on"] {
  const byOwner = new Map<number, Map<string, SelectorUse[]>>();
  for (const { use, targets } of groups) {
    for (const { owner, path } of targets) {
      const byPath = getOrCreate(byOwner, owner, () => new Map());
      getOrCreate(byPath, formatPath(path), () => []).push(use);
    }
  }
  return (index, path) => byOwner.get(index)?.get(path) ?? NONE;
}

function countByKey(groups: readonly Group[]): SelectorUses["counts"] {
  const counts = { object: new Map<string, number>(), pods: new Map<string, number>() };
  for (const { use, amount, meantFor, targets } of groups) {
    for (const place of ["object", "pods"] as const) {
      if (meantFor !== place && !targets.some(({ role }) => role === place)) continue;
      for (const key of new Set(use.requirements.map((requirement) => requirement.key)))
        counts[place].set(key, (counts[place].get(key) ?? 0) + amount);
    }
  }
  return counts;
}

/** Which labels the selectors use, and on what. */
export function findSelectorUses(
  objects: readonly Current[],
  catalog: KindCatalog,
  namespace: string | undefined,
): SelectorUses {
  const options = graphOptions(objects, catalog, namespace);
  const graph = createGraph(objects, options);
  const groups = matchIn(graph, groupsIn(objects, graph));
  const keys = new Set(groups.flatMap(({ use }) => use.requirements.map(({ key }) => key)));

  function after(changed: readonly Current[]): SelectorUses {
    if (changed.length === 0) return uses;
    const byIndex = new Map(changed.map((each) => [each.manifest.index, each]));
    const all = objects.map((each, at) => byIndex.get(at) ?? each);
    const later = createGraph(all, options);
    const signaturesIn = (state: SelectorGraph, at: number) => state.selectorsOf(at).map(({ signature }) => signature);
    const reachesOthers = ({ manifest, value }: Current): boolean =>
      manifest.kind === "Namespace" ||
      IDENTITY.some((path) => valueAt(value, path) !== valueAt(manifest.value, path)) ||
      !equal(signaturesIn(graph, manifest.index), signaturesIn(later, manifest.index));
    if (changed.some(reachesOthers)) return findSelectorUses(all, catalog, namespace);

    // The selectors are the same, so only these objects need to be matched again.
    const rematched = matchIn(
      createGraph(
        objects.map((_, at) => byIndex.get(at)),
        options,
      ),
      groups,
    );
    const onChanged = indexByTarget(rematched);
    const joined = rematched.map((group, at) => ({
      ...group,
      targets: [...group.targets, ...(groups[at]?.targets ?? []).filter(({ owner }) => !byIndex.has(owner))],
    }));
    return { ...uses, counts: countByKey(joined), on: (at, path) => (byIndex.has(at) ? onChanged : uses.on)(at, path) };
  }

  const uses: SelectorUses = { counts: countByKey(groups), keys, on: indexByTarget(groups), after };
  return uses;
}
