import type { KindCatalog } from "../kinds/catalog.ts";
import { getOrCreate } from "../value/maps.ts";
import type { Path } from "../value/path.ts";
import { listAt, mappingAt, valueAt } from "../value/value.ts";
import type { Selectable } from "./selectables.ts";
import { createGraph, type GraphObject, graphOptions, searchGraph } from "./selector-graph.ts";

/** A label map of one of the objects, which may be absent. */
export interface LabelMap {
  /** The object's position. */
  readonly owner: number;
  readonly path: Path;
}

export interface EditableSelector extends LabelMap {
  /** Whether the selector stays non-empty when its label map is emptied. */
  readonly hasExpressions: boolean;
  /** Never empty. Equal selectors share one array. */
  readonly selects: readonly LabelMap[];
}

/** The selectors that the `selectors` place may edit: those that exist, are not empty and select something. */
export function editableSelectors(
  objects: readonly GraphObject[],
  catalog: KindCatalog,
  namespace: string | undefined,
): EditableSelector[] {
  const graph = createGraph(objects, graphOptions(objects, catalog, namespace));
  const search = searchGraph(graph);
  const selected = new Map<string, LabelMap[]>();

  return objects.flatMap(({ value }, owner) =>
    graph.selectorsOf(owner).flatMap(({ relation, path, alternatives, signature }) => {
      if (!relation.editable) return [];
      const isMap = relation.shape === "map";
      const mapPath = isMap ? path : [...path, "matchLabels"];
      const hasExpressions = !isMap && listAt(value, [...path, "matchExpressions"]).length > 0;
      const hasLabels = Object.values(mappingAt(value, mapPath) ?? {}).some((label) => label !== null);
      if (!hasExpressions && !hasLabels) return [];
      const selects = getOrCreate(selected, signature, () => {
        const matches = search(alternatives);
        const keys = Object.keys(mappingAt(value, mapPath) ?? {});
        // What an operator adds to its pods is good enough for a warning, but not for an edit.
        const needsOperator = ({ byOperator, owner, path }: Selectable): boolean =>
          Boolean(byOperator) && keys.some((key) => valueAt(objects[owner]?.value, [...path, key]) === undefined);
        return matches.some(needsOperator) ? [] : matches;
      });
      return selects.length > 0 ? [{ owner, path: mapPath, hasExpressions, selects }] : [];
    }),
  );
}
