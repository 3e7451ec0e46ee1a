/** Scalars, and parts of a string: keys whose value a template prints into one field. */
import { fieldId } from "../../helm/compare/field-ref.ts";
import { lastKey } from "../../kinds/discover.ts";
import { splitImage } from "../../kinds/images.ts";
import { groupBy } from "../../value/maps.ts";
import { textAt, type Value } from "../../value/value.ts";
import { isItemChange } from "../plan/field-changes.ts";
import type { WantedChange } from "../plan/wanted.ts";
import { isBlank, isNamedFor, type KnownKey, stemOf } from "./known-keys.ts";
import type { FieldEntry, FieldType, Hit, Marker, ProbedKey } from "./model.ts";

type Solution = ReadonlyMap<ProbedKey, Value | undefined>;

/** Unusual numbers that are still valid ports. */
const FIRST_NUMBER = 41_000;
const MAX_STEPS = 2000;

/** A key for one of these parts is often empty, and so cannot be found by its value. */
const IMAGE_KEYS = [
  ["registry", /(registry|hub|host|domain|repo|repository|prefix|image)$/],
  ["path", /(repo|repository|image)$/],
  ["tag", /(tag|version)$/],
  ["digest", /(digest|sha|sha256)$/],
] as const;

export const isText = (value: Value | undefined): value is string | number =>
  typeof value === "string" || typeof value === "number";

export const SCALAR: FieldType = {
  markersFor({ object, path, change }) {
    const { before, after } = change;
    if (isItemChange(change) || !isText(after ?? before)) return undefined;
    const owner = path.at(-1) === "value" ? textAt(object.value, path.with(-1, "name")) : undefined;
    const field = stemOf(owner ?? (path.at(-1) === "name" ? `${lastKey(path.slice(0, -1))}` : lastKey(path)));
    return (key, serial) => {
      const { current } = key;
      const fits =
        current == null || current === "" || (current === 0 && before === undefined)
          ? isNamedFor(key, field) || key.printedIn.has(stemOf(lastKey(path)))
          : String(current) === String(before);
      return fits && typeof (current ?? "") !== "object" ? markerLike(current || (after ?? before), serial) : undefined;
    };
  },
  entries: textEntries,
};

export const PART_OF_STRING: FieldType = {
  markersFor({ path, change: { before, after } }) {
    if (typeof before !== "string" || typeof after !== "string") return undefined;
    const [old, now] = /image(name)?$/i.test(lastKey(path)) ? [splitImage(before), splitImage(after)] : [];
    const names = IMAGE_KEYS.flatMap(([part, name]) => (old?.[part] === now?.[part] ? [] : name));
    const [start, end] = differingRange(before, after);
    return ({ current, stems: [stem = "", longStem = ""], key }, serial) => {
      if (isBlank(current)) {
        const isForImage = /image|^global|registry/i.test(key.join()) && typeof (current ?? "") === "string";
        const fits =
          isForImage && names.some((name) => name.test(stem)) && (current === "" || !longStem.endsWith("image"));
        return fits ? markerLike(/tag|version/.test(stem) ? "1.0.0" : "", serial) : undefined;
      }
      if (!isText(current)) return undefined;
      // With a new registry, a short name gains `library/`, which another key may have to supply.
      const isPath = old !== undefined && old.registry !== now?.registry && old.name.endsWith(`${current}`);
      const found = before.indexOf(`${current}`, Math.max(0, start - `${current}`.length));
      const isWord =
        found >= 0 &&
        !/[a-z\d]/i.test(before.charAt(found - 1)) &&
        !/\d/.test(before.charAt(found + `${current}`.length));
      const fits = old ? names.some((name) => name.test(stem) || name.test(longStem)) : true;
      return fits && (isPath || (isWord && found <= end)) ? markerLike(current, serial) : undefined;
    };
  },
  entries: textEntries,
};

/** The part of `before` that lies between what both texts start and end with. */
function differingRange(before: string, after: string): [start: number, end: number] {
  let [start, tail] = [0, 0];
  while (start < before.length && before[start] === after[start]) start++;
  while (start + tail < before.length && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [start, before.length - tail];
}

/** Templates and schemas parse versions, quantities and durations, so their markers keep that form. */
function markerLike(sample: Value | undefined, serial: number): Marker {
  const number = FIRST_NUMBER + serial;
  if (typeof sample === "number") return { text: `${number}`, values: [number] };
  const text = /^v?\d[\w.%+-]*$/.test(`${sample}`) ? `${sample}`.replace(/\d+/, `${number}`) : `kubestamp${number}`;
  return { text, values: [text] };
}

/** For each wanted text, the keys that give it, with whatever the other fields that they reach then need. */
function textEntries(probed: readonly ProbedKey[], wanted: readonly WantedChange[]): FieldEntry[] {
  const wantedAt = new Map(wanted.filter(({ change }) => !isItemChange(change)).map((each) => [fieldId(each), each]));
  const solve = (hit: Hit, given: Solution): Solution[] => {
    const change = wantedAt.get(fieldId(hit));
    if (!change) return [];
    const { before, after } = change.change;
    // An empty key has a default, such as the chart's version for a tag. Setting it to that would pin it.
    const [defaults = keptDefaults(hit.parts, before, after)] = solutions(hit.parts, before, new Map()).filter(
      (each) =>
        hit.parts.length > 1 && [...each].every(([{ current }, value]) => isBlank(current) || value === current),
    );
    const fixed = [...given].map(
      ([key, value]) => [key, value === key.current ? (defaults.get(key) ?? value) : value] as const,
    );
    return solutions(hit.parts, after, new Map(fixed), defaults);
  };
  const complete = (first: Hit, solution: Solution): FieldEntry => {
    const all = new Map(solution);
    const [places, missed] = [new Map([[fieldId(first), first]]), [] as Hit[]];
    for (const [key, value] of all) {
      for (const [id, hits] of value === key.current ? [] : groupBy(key.hits, fieldId)) {
        if (places.has(id)) continue;
        const [found] = hits.flatMap((hit) => solve(hit, all));
        for (const [other, text] of found ?? []) all.set(other, text);
        if (found) places.set(id, hits[0]);
        else missed.push(hits[0]);
      }
    }
    const isAlike = missed.every(({ path }) => lastKey(path) === lastKey(first.path));
    return {
      assignments: [...all].flatMap(([{ key, current }, value]) =>
        value === current || value === undefined ? [] : { key, value },
      ),
      places: [...places.values()],
      spill: missed,
      makes: [...places.keys()].flatMap((id) => wantedAt.get(id) ?? []),
      reason: missed.length === 0 ? undefined : isAlike ? "spill" : "side-effect",
    };
  };
  const hits = new Set(probed.flatMap((key) => key.hits));
  return [...hits].flatMap((hit) => solve(hit, new Map()).map((solution) => complete(hit, solution)));
}

/** Where a text changes its form, as from a tag to a digest: the empty keys whose part stands in the old text already. */
function keptDefaults(parts: Hit["parts"], before: Value | undefined, after: Value | undefined): Solution {
  const spaced = (text: Value | undefined): string => ` ${text} `.replace(/[^\w.-]/g, " ");
  const [filled = []] = parts.length > 1 && isText(before) ? solutions(parts, after, new Map()) : [];
  return new Map(
    [...filled].filter(([{ current }, text]) => isBlank(current) && spaced(before).includes(spaced(text))),
  );
}

/** The two ways to fill a field's keys that change the fewest of them. Those that are `given` keep their value. */
function solutions(parts: Hit["parts"], after: Value | undefined, given: Solution, defaults?: Solution): Solution[] {
  const [only] = parts;
  if (parts.length === 1 && typeof only === "object") {
    const value = after === undefined ? (isText(only.current) && only.current !== "" ? null : "") : typed(only, after);
    return (given.get(only) ?? value) === value ? [new Map([[only, value]])] : [];
  }
  if (typeof after !== "string" || parts.length === 0) return [];
  const found: Solution[] = [];
  let steps = 0;
  const fill = (index: number, rest: string, chosen: Solution): void => {
    const [part, next] = [parts[index], parts[index + 1]];
    if (part === undefined || steps++ > MAX_STEPS) {
      if (part === undefined && rest === "")
        found.push(
          new Map([...chosen].map(([key, value]) => [key, value === defaults?.get(key) ? key.current : value])),
        );
      return;
    }
    const fixed = typeof part === "string" ? part : (given.get(part) ?? chosen.get(part));
    const options =
      fixed === undefined
        ? [defaults?.get(part as ProbedKey), (part as ProbedKey).current, ...startsOf(rest, next)]
        : [fixed];
    for (const text of new Set(options.filter(isText).map(String))) {
      if (text === "" || !rest.startsWith(text)) continue;
      const more = typeof part === "string" ? chosen : new Map(chosen).set(part, typed(part, text));
      fill(index + 1, rest.slice(text.length), more);
    }
  };
  fill(0, after, new Map());
  const changed = (solution: Solution): number => [...solution].filter(([key, value]) => value !== key.current).length;
  return found.sort((a, b) => changed(a) - changed(b)).slice(0, 2);
}

/** The starts of a text that the next part can follow, the shortest first. */
function startsOf(text: string, next: string | ProbedKey | undefined): string[] {
  if (typeof next !== "string") return [text];
  const pieces = text.split(next, 8);
  return pieces.map((_, count) => pieces.slice(0, count + 1).join(next));
}

/** In the type that the key has now. */
export function typed({ current }: KnownKey, value: Value): Value {
  if (typeof current === "number" && typeof value === "string" && `${Number(value)}` === value) return Number(value);
  return typeof current === "string" && current !== "" && typeof value === "number" ? `${value}` : value;
}
