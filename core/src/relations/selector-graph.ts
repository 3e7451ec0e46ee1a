import type { KindCatalog } from "../kinds/catalog.ts";
import { type GroupKind, kindId } from "../kinds/kind.ts";
import { targetNamespace } from "../manifest/namespace.ts";
import type { Selector } from "../match/selector.ts";
import { memoize } from "../value/memoize.ts";
import { type Mapping, mappingAt, textAt } from "../value/value.ts";
import { indexByLabels, matchesAny } from "./label-index.ts";
import { inNamespace, oneOf, PSEUDO_LABEL } from "./pseudo-labels.ts";
import type { ObjectName } from "./relation.ts";
import { type ResolvedSelector, readSelectors, resolvedSelector } from "./resolved-selectors.ts";
import { readSelectables, type Selectable } from "./selectables.ts";

/** An object of the input, with its value at some stage of the rules. */
export interface GraphObject {
  readonly manifest: GroupKind;
  readonly value: Mapping;
  /** An earlier value with the same selectors, whose reading may be cached. */
  readonly sameSelectorsAs?: Mapping;
}

/** One state of a release: who selects, and what can be selected. Both are by position, and empty at a gap. */
export interface SelectorGraph {
  readonly size: number;
  selectorsOf(owner: number): readonly ResolvedSelector[];
  selectablesOf(owner: number): readonly Selectable[];
}

export interface GraphOptions {
  readonly catalog: KindCatalog;
  /** The release namespace. */
  readonly namespace: string | undefined;
  /** The labels of namespaces, by name. Graphs that share them show a relabelled namespace once, not once per pod. */
  readonly namespaceLabels: ReadonlyMap<string, Mapping>;
}

const NO_LABELS: Mapping = {};

const cachedSelectors = memoize((value: Mapping, { group, kind }: GroupKind, catalog: KindCatalog, namespace: string) =>
  readSelectors({ group, kind, value }, catalog, namespace),
);

const cachedSelectables = memoize(readSelectables);

function nameOf(value: Mapping): string {
  return textAt(value, ["metadata", "name"]) ?? "";
}

export function graphOptions(
  objects: readonly GraphObject[],
  catalog: KindCatalog,
  namespace: string | undefined,
): GraphOptions {
  const namespaces = objects.filter(({ manifest }) => manifest.kind === "Namespace" && manifest.group === "");
  const labels = namespaces.map(
    ({ value }) => [nameOf(value), mappingAt(value, ["metadata", "labels"]) ?? NO_LABELS] as const,
  );
  return { catalog, namespace, namespaceLabels: new Map(labels) };
}

export function createGraph(objects: readonly (GraphObject | undefined)[], options: GraphOptions): SelectorGraph {
  const { catalog, namespaceLabels } = options;
  const namespaceOf = ({ value }: GraphObject): string => targetNamespace(value, options.namespace);
  const selectorsIn = (object: GraphObject | undefined): readonly ResolvedSelector[] =>
    object
      ? cachedSelectors(object.sameSelectorsAs ?? object.value, object.manifest, catalog, namespaceOf(object))
      : [];

  let byName: Map<string, GraphObject> | undefined;
  const find = ({ type, name, namespace = "" }: ObjectName): GraphObject | undefined => {
    byName ??= new Map(
      objects.flatMap((object) => {
        if (!object) return [];
        const { group, kind } = object.manifest;
        const where = catalog.isNamespaced(group, kind) ? namespaceOf(object) : "";
        return [[`${kindId(object.manifest)} ${where} ${nameOf(object.value)}`, object]];
      }),
    );
    return byName.get(`${type} ${namespace} ${name}`);
  };
  const narrow = (selector: ResolvedSelector): ResolvedSelector => {
    const { within, relation, path, alternatives } = selector;
    if (!within) return selector;
    const other = find(within);
    const unknown = within.namespace ? [inNamespace(within.namespace), oneOf(PSEUDO_LABEL.service, [within.name])] : [];
    const limits = other ? (selectorsIn(other)[0]?.alternatives ?? []) : [unknown];
    return resolvedSelector(
      relation,
      path,
      alternatives.flatMap((own) => limits.map((limit) => [...own, ...limit])),
    );
  };

  return {
    size: objects.length,
    selectorsOf(owner) {
      const selectors = selectorsIn(objects[owner]);
      return selectors.some(({ within }) => within) ? selectors.map(narrow) : selectors;
    },
    selectablesOf(owner) {
      const object = objects[owner];
      if (!object) return [];
      const namespace = namespaceOf(object);
      return cachedSelectables(
        object.value,
        object.manifest,
        catalog,
        owner,
        namespace,
        namespaceLabels.get(namespace),
      );
    },
  };
}

export function allSelectables(graph: SelectorGraph): Selectable[] {
  return Array.from({ length: graph.size }, (_, owner) => graph.selectablesOf(owner)).flat();
}

/** Returns a search for what a selector's alternatives match in a graph. */
export function searchGraph(graph: SelectorGraph): (alternatives: readonly Selector[]) => Selectable[] {
  const search = indexByLabels(allSelectables(graph), ({ labels }) => labels);
  return (alternatives) =>
    [...new Set(search(alternatives).flat())].filter(({ labels }) => matchesAny(alternatives, labels));
}
