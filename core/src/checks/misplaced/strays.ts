import type { Catalog } from "../../kinds/catalog.ts";
import type { GroupKind, KindedObject } from "../../kinds/kind.ts";
import type { Place } from "../../kinds/place.ts";
import { type WellKnownKey, wellKnownKey } from "../../kinds/well-known.ts";
import { labelText } from "../../match/selector.ts";
import type { MetadataField } from "../../rules/model.ts";
import type { Path } from "../../value/path.ts";
import { remember } from "../../value/remember.ts";
import { type Mapping, mappingAt } from "../../value/value.ts";

/** A well-known key in a map where its tool does not look. */
export interface Stray {
  readonly known: WellKnownKey;
  readonly key: string;
  readonly value: string;
  readonly field: MetadataField;
  readonly place: Place;
  readonly path: Path;
  /** Where in the same object the tool does look. Undefined for the wrong kind of object. */
  readonly home: Place | undefined;
  /** What the tool finds under the key in this object. */
  readonly valueAtHome: string | undefined;
}

const FIELDS: readonly MetadataField[] = ["labels", "annotations"];

/** A template stands for an object of another kind, so only keys that suit any kind are at home in one. */
export function isHome(known: WellKnownKey, place: Place, object: KindedObject, catalog: Catalog): boolean {
  return known.homes.some(({ place: name, kinds }) => {
    if (name === "pods" || place.name === "pods") return name === place.name;
    return !kinds || (place.name === "object" && kinds.some((kind) => catalog.kindMatcher(kind)(object)));
  });
}

export const straysIn = remember((value: Mapping, { group, kind }: GroupKind, catalog: Catalog): Stray[] => {
  const object = { group, kind, value };
  // An operator may hand an object's own metadata down to its pods, and `children` may be of any kind.
  if (!catalog.knownPlacesOf(object).builtIn && catalog.podTemplatesOf(object).length === 0) return [];
  const places = catalog.placesOf(object).filter(({ name }) => name !== "children");
  const mapOf = (place: Place, field: MetadataField): Mapping | undefined =>
    place[field] && mappingAt(value, place[field]);

  const strays: Stray[] = [];
  for (const place of places) {
    for (const field of FIELDS) {
      const map = mapOf(place, field);
      for (const key of Object.keys(map ?? {})) {
        const known = wellKnownKey(key);
        const text = known && labelText(map, key);
        if (!known || text === undefined) continue;
        const atHome = isHome(known, place, object, catalog);
        if (atHome && known.fields.includes(field)) continue;
        const homes = places.filter((other) => isHome(known, other, object, catalog));
        const valueAtHome = homes
          .flatMap((home) => known.fields.map((each) => labelText(mapOf(home, each), key)))
          .find((found) => found !== undefined);
        const path = [...(place[field] ?? []), key];
        strays.push({ known, key, value: text, field, place, path, home: atHome ? place : homes[0], valueAtHome });
      }
    }
  }
  return strays;
});
