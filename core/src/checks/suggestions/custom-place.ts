import { code } from "../../findings/words.ts";
import type { Catalog } from "../../kinds/catalog.ts";
import { kindId } from "../../kinds/kind.ts";
import { findLookAlikes, type LookAlike } from "../../kinds/look-alikes.ts";
import type { CustomPlace } from "../../kinds/place.ts";
import { mapsAt, slotsOf } from "../../kinds/place-spec.ts";
import { formatForEveryItem } from "../../match/path-pattern.ts";
import { entryOf } from "../../value/entry-of.ts";
import { startsWith } from "../../value/path.ts";
import { remember } from "../../value/remember.ts";
import type { CheckContext } from "../check.ts";
import type { Matched, Suggestion } from "./suggestion.ts";

interface Candidate extends LookAlike {
  readonly sideEffect?: string;
}

/** What has a side effect, or only looks like metadata, is edited once `customPlaces` names it. */
export function* suggestCustomPlace(object: Matched, context: CheckContext): Iterable<Suggestion> {
  const { catalog } = context;
  const { rule } = object;
  const kind = kindId(object);
  const edited = catalog.placesOf(object).flatMap(({ labels, annotations }) => [labels ?? [], annotations ?? []]);
  for (const { path, guesses, sideEffect } of candidatesIn(object, catalog)) {
    const place = guesses.find((name) => rule.places.includes(name));
    const maps = mapsAt(path);
    const wanted = (maps.labels && rule.labels.length > 0) || (maps.annotations && rule.annotations.length > 0);
    if (!place || !wanted || edited.some((map) => startsWith(map, path))) continue;
    const entry: CustomPlace = { kind, path: formatForEveryItem(path), place };
    const reason = sideEffect ?? `It looks like metadata for ${code(place)}, but only the operator's docs can tell.`;
    yield {
      topic: `${kind} ${entry.path}`,
      message: `${code(entry.path)} is not edited on any ${object.kind}. ${reason}`,
      remedy: `To edit it, add \`{ kind: ${kind}, path: ${JSON.stringify(entry.path)}, place: ${place} }\` to \`customPlaces\`.`,
      path,
      fix: {
        title: `Add ${entry.path} to customPlaces`,
        file: rule.address.file,
        edits: [entry, ...(discoveredPlaces(context).get(kind)?.values() ?? [])].map((value) => ({
          op: "insert",
          path: ["customPlaces", 0],
          value: { ...value },
        })),
      },
    };
  }
}

function candidatesIn(object: Matched, catalog: Catalog): Candidate[] {
  const { table } = catalog.knownPlacesOf(object);
  if (!table) return findLookAlikes(object.value, catalog.schemaOf(object.manifest.apiVersion, object.kind));
  return table
    .filter((spec) => spec.onRequest)
    .flatMap((spec) =>
      slotsOf(spec, object.value).map((path) => ({ path, guesses: [spec.name], sideEffect: spec.sideEffect })),
    );
}

/** A kind's first entry in `customPlaces` ends discovery for it, so what was discovered is written down with it. */
const discoveredPlaces = remember(({ outcomes, catalog }: CheckContext) => {
  const byKind = new Map<string, Map<string, CustomPlace>>();
  for (const { manifest, value } of outcomes) {
    for (const { name, origin, labels = [] } of catalog.placesOf({ ...manifest, value })) {
      if (name !== "pods" || (origin !== "schema" && origin !== "structure")) continue;
      const kind = kindId(manifest);
      const path = formatForEveryItem(labels.slice(0, -1));
      entryOf(byKind, kind, () => new Map()).set(path, { kind, path, place: name });
    }
  }
  return byKind;
});
