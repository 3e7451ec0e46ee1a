import type { KindCatalog } from "../kinds/catalog.ts";
import { lastKey } from "../kinds/discover.ts";
import type { KindedObject } from "../kinds/kind.ts";
import { formatPath, type Path } from "../value/path.ts";
import { mappingAt } from "../value/value.ts";
import { templateLabelsOf } from "./selectables.ts";

/** A selector next to a template in a custom resource, as a Deployment's does, and so selects what is made from it. */
export interface OwnSelector {
  readonly path: Path;
  /** The template's label map. */
  readonly labels: Path;
}

const SELECTOR_KEYS = ["selector", "labelSelector"];

export function findOwnSelectors(object: KindedObject, catalog: KindCatalog): OwnSelector[] {
  if (catalog.knownPlacesOf(object).builtIn) return [];
  const templates = templateLabelsOf(object, catalog);
  const found = new Map<string, OwnSelector>();
  // Where pods and a Service are side by side, the selector is for the pods.
  for (const wanted of ["pods", "children"]) {
    for (const { place, path: labels } of templates) {
      const base = labels.at(-1) === "labels" ? labels.slice(0, -1) : labels;
      const template = base.at(-1) === "metadata" ? base.slice(0, -1) : base;
      if (place !== wanted || template.length < 2 || (place === "children" && !/template$/i.test(lastKey(template))))
        continue;
      for (const key of SELECTOR_KEYS) {
        const path = [...template.slice(0, -1), key];
        if (mappingAt(object.value, path) && !found.has(formatPath(path)))
          found.set(formatPath(path), { path, labels });
      }
    }
  }
  return [...found.values()];
}
