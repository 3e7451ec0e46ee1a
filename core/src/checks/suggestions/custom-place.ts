import type { Fix } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import { kindId } from "../../kinds/kind.ts";
import type { CustomPlace } from "../../kinds/place.ts";
import { mapsAt } from "../../kinds/place-spec.ts";
import { compileGlob } from "../../match/glob.ts";
import { formatForEveryItem } from "../../match/path-pattern.ts";
import { METADATA_FIELDS, type MetadataField } from "../../rules/model.ts";
import { getOrCreate } from "../../value/maps.ts";
import { memoize } from "../../value/memoize.ts";
import type { Path } from "../../value/path.ts";
import { mappingAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import type { MatchedObject, PlaceSuggestion } from "./suggestion.ts";

const MAY_BE_PATTERN =
  "It looks like a pod template, but in a policy it may be a pattern, and a label would change what that matches.";

/** What has a side effect, or only looks like metadata, is edited once `customPlaces` names it. */
export function* suggestCustomPlace(object: MatchedObject, context: CheckContext): Iterable<PlaceSuggestion> {
  const { rule } = object;
  const kind = kindId(object);
  for (const { path, guesses, caution, inPolicy } of context.catalog.possiblePlacesOf(object)) {
    const place = guesses.find((name) => rule.places.includes(name));
    if (!place || !METADATA_FIELDS.some((field) => wouldEdit(object, field, mapsAt(path)[field]))) continue;
    const entry: CustomPlace = { kind, path: formatForEveryItem(path), place };
    const guess = `It looks like metadata for ${code(place)}, but only the operator's docs can tell.`;
    const addEntry = `add \`{ kind: ${kind}, path: ${JSON.stringify(entry.path)}, place: ${place} }\` to \`customPlaces\``;
    yield {
      topic: `${kind} ${entry.path}`,
      message: `${code(entry.path)} is not edited on any ${object.kind}. ${caution ?? (inPolicy ? MAY_BE_PATTERN : guess)}`,
      remedy: inPolicy
        ? `Leave the field alone if it is a pattern. If pods are made from it, ${addEntry}.`
        : `To edit it, ${addEntry}.`,
      path,
      fix: inPolicy ? undefined : addCustomPlace(entry, rule.address.file, context),
    };
  }
}

function wouldEdit({ rule, value }: MatchedObject, field: MetadataField, map: Path | undefined): boolean {
  const keys = Object.keys((map && mappingAt(value, map)) ?? {});
  return map !== undefined && rule[field].some(({ op, key }) => op !== "remove" || keys.some(compileGlob(key)));
}

function addCustomPlace(entry: CustomPlace, file: number, context: CheckContext): Fix {
  const entries = [entry, ...(discoveredPlaces(context).get(entry.kind)?.values() ?? [])];
  return {
    title: `Add ${entry.path} to customPlaces`,
    file,
    edits: entries.map((value) => ({ op: "insert", path: ["customPlaces", 0], value: { ...value } })),
  };
}

/** A kind's first entry in `customPlaces` ends discovery for it, so what was discovered is written down with it. */
const discoveredPlaces = memoize(({ outcomes, catalog }: CheckContext) => {
  const byKind = new Map<string, Map<string, CustomPlace>>();
  for (const { manifest, value } of outcomes) {
    for (const { name, origin, labels = [] } of catalog.placesOf({ ...manifest, value })) {
      if (name !== "pods" || (origin !== "schema" && origin !== "structure")) continue;
      const kind = kindId(manifest);
      const path = formatForEveryItem(labels.slice(0, -1));
      getOrCreate(byKind, kind, () => new Map()).set(path, { kind, path, place: name });
    }
  }
  return byKind;
});
