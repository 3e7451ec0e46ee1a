import type { Catalog } from "../kinds/catalog.ts";
import { entryOf } from "../value/entry-of.ts";
import type { Path } from "../value/path.ts";
import { listAt, mappingAt } from "../value/value.ts";
import { indexByLabels, matchesAny } from "./label-index.ts";
import { allTargets, createScene, createSetting, type Member } from "./scene.ts";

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
  objects: readonly Member[],
  catalog: Catalog,
  namespace: string | undefined,
): EditableSelector[] {
  const scene = createScene(objects, createSetting(objects, catalog, namespace));
  const search = indexByLabels(allTargets(scene), ({ labels }) => labels);
  const selected = new Map<string, LabelMap[]>();

  return objects.flatMap(({ value }, owner) =>
    scene.selectionsOf(owner).flatMap(({ relation, path, alternatives, signature }) => {
      if (!relation.editable) return [];
      const isMap = relation.shape === "map";
      const mapPath = isMap ? path : [...path, "matchLabels"];
      const hasExpressions = !isMap && listAt(value, [...path, "matchExpressions"]).length > 0;
      const hasLabels = Object.values(mappingAt(value, mapPath) ?? {}).some((label) => label !== null);
      if (!hasExpressions && !hasLabels) return [];
      const selects = entryOf(selected, signature, () =>
        [...new Set(search(alternatives).flat())].filter(({ labels }) => matchesAny(alternatives, labels)),
      );
      return selects.length > 0 ? [{ owner, path: mapPath, hasExpressions, selects }] : [];
    }),
  );
}
