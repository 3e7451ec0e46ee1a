import type { Fix } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import { canonicalKindId } from "../../kinds/kind.ts";
import { unreachablePathsOf } from "../../kinds/place-spec.ts";
import { SIDE_EFFECTS } from "../../kinds/side-effects.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { setAt } from "../../value/update.ts";
import { isList, isMapping, type Mapping, valueAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import { filterFor } from "../fixes.ts";
import type { MatchedObject, PlaceSuggestion } from "./suggestion.ts";

/** No parent is ever created, so an operator's pods go unlabelled where the object has no template for them. */
export function* suggestMissingParent(object: MatchedObject, { catalog }: CheckContext): Iterable<PlaceSuggestion> {
  for (const spec of catalog.knownPlacesOf(object).table ?? []) {
    const { name } = spec;
    if (!object.rule.places.includes(name)) continue;
    for (const { maker, path } of unreachablePathsOf(spec, object.value)) {
      const parent = path.slice(0, -1);
      const withParent = setAt(object.value, parent, {});
      const sideEffect = SIDE_EFFECTS.get(canonicalKindId(object))?.find(({ applies }) =>
        applies(object.value, withParent),
      );
      const missing = `The ${object.kind} has no ${code(formatPath(parent))}, so nothing is edited there for ${code(name)}.`;
      yield {
        message: sideEffect ? `${missing} ${sideEffect.message}` : `${missing} Only a patch creates a place's parent.`,
        remedy: sideEffect?.remedy ?? `Add ${code(formatPath(parent))} with a patch, in this rule or an earlier one.`,
        path: maker,
        fix: sideEffect ? undefined : createParent(object, parent),
      };
    }
  }
}

/** A JSON patch, since a merge patch would replace a list on the way. */
function createParent({ manifest, value, rule }: MatchedObject, parent: Path): Fix | undefined {
  const match = filterFor(manifest);
  const depth = missingDepth(value, parent);
  const isVacant = (valueAt(value, parent.slice(0, depth)) ?? null) === null;
  // Where another rule has built part of the way, the outcome would depend on which of the two runs first.
  if (!match || !isVacant || depth !== missingDepth(manifest.value, parent)) return undefined;
  const add = { op: "add", path: `/${parent.slice(0, depth).join("/")}`, value: setAt({}, parent.slice(depth), {}) };
  const title = `Add ${formatPath(parent)}`;
  const patch = { name: title, match, ...(manifest.embeddedAt && { embedded: true }), jsonPatch: [add] };
  return { title, file: rule.address.file, edits: [{ op: "insert", path: rule.address.path, value: patch }] };
}

/** The length of the shortest start of a path that leads to no mapping or list. */
function missingDepth(root: Mapping, path: Path): number {
  const leadsOn = (depth: number): boolean => {
    const found = valueAt(root, path.slice(0, depth));
    return typeof path[depth] === "number" ? isList(found) : isMapping(found);
  };
  return path.findIndex((_, at) => !leadsOn(at + 1)) + 1;
}
