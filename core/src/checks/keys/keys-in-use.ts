import type { KindCatalog } from "../../kinds/catalog.ts";
import type { GroupKind, KindedObject } from "../../kinds/kind.ts";
import type { Place } from "../../kinds/place.ts";
import { isReadFrom, wellKnownKey } from "../../kinds/well-known.ts";
import type { WellKnownKey } from "../../kinds/well-known-key.ts";
import { labelText } from "../../match/selector.ts";
import { METADATA_FIELDS, type MetadataField } from "../../rules/model.ts";
import { memoize } from "../../value/memoize.ts";
import type { Path } from "../../value/path.ts";
import { type Mapping, mappingAt } from "../../value/value.ts";

/** A well-known key in one map of an object. */
export interface KeyInUse {
  readonly known: WellKnownKey;
  readonly key: string;
  readonly value: string;
  readonly field: MetadataField;
  readonly place: Place;
  readonly path: Path;
  /** Whether the tool reads it from this field: as a label, or as an annotation. */
  readonly isRightField: boolean;
  /** Set if the tool does not look here. */
  readonly misplacement?: Misplacement;
}

export interface Misplacement {
  /** Where in the same object the tool does look. Undefined for the wrong kind of object. */
  readonly rightPlace: Place | undefined;
  /** What the tool finds under the key in this object. */
  readonly valueInRightPlace: string | undefined;
  /** Whether the object is refused for it, so that even a spare copy does harm. */
  readonly isRefused: boolean;
}

export type MisplacedKey = KeyInUse & Misplacement;

/** A template describes an object of another kind, so only keys that suit any kind belong in one. */
export function isReadAt(known: WellKnownKey, place: Place, object: KindedObject, catalog: KindCatalog): boolean {
  return known.locations.some(({ place: name, kinds }) => {
    if (name === "pods" || place.name === "pods") return name === place.name;
    return !kinds || (place.name === "object" && kinds.some((kind) => catalog.kindMatcher(kind)(object)));
  });
}

export const wellKnownKeysIn = memoize(
  (value: Mapping, { group, kind }: GroupKind, catalog: KindCatalog): KeyInUse[] => {
    const object = { group, kind, value };
    const places = catalog.placesOf(object);
    // An operator may hand an object's own metadata down to its pods, and `children` may be of any kind.
    const isUnderstood = catalog.knownPlacesOf(object).builtIn || catalog.podTemplatesOf(object).length > 0;
    const checked = isUnderstood ? places.filter(({ name }) => name !== "children") : [];
    const mapOf = (place: Place, field: MetadataField): Mapping | undefined =>
      place[field] && mappingAt(value, place[field]);

    const misplacementOf = (
      known: WellKnownKey,
      key: string,
      place: Place,
      isRightField: boolean,
    ): Misplacement | undefined => {
      const isRightPlace = isReadAt(known, place, object, catalog);
      if (!checked.includes(place) || (isRightPlace && isRightField)) return undefined;
      const rightPlaces = checked.filter((other) => isReadAt(known, other, object, catalog));
      const valueInRightPlace = rightPlaces
        .flatMap((other) => METADATA_FIELDS.map((field) => [field, labelText(mapOf(other, field), key)] as const))
        .find(([field, text]) => text !== undefined && isReadFrom(known, field, text))?.[1];
      const isRefused = known.refusedOn?.some((each) => catalog.kindMatcher(each)(object)) ?? false;
      return { rightPlace: isRightPlace ? place : rightPlaces[0], valueInRightPlace, isRefused };
    };

    const found: KeyInUse[] = [];
    for (const place of places) {
      for (const field of METADATA_FIELDS) {
        const map = mapOf(place, field);
        for (const key of Object.keys(map ?? {})) {
          const known = wellKnownKey(key);
          const text = known && labelText(map, key);
          if (!known || text === undefined) continue;
          const path = [...(place[field] ?? []), key];
          const isRightField = isReadFrom(known, field, text);
          const misplacement = misplacementOf(known, key, place, isRightField);
          found.push({ known, key, value: text, field, place, path, isRightField, misplacement });
        }
      }
    }
    return found;
  },
);
