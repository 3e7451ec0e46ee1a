/** Lists and nested maps: keys that a template prints as a whole, or item by item. */
import { fieldId } from "../../helm/compare/field-ref.ts";
import { lastKey } from "../../kinds/discover.ts";
import { alignLists } from "../../value/align.ts";
import { followPath } from "../../value/diff.ts";
import { toJson } from "../../value/json.ts";
import { groupBy } from "../../value/maps.ts";
import { type Path, startsWith } from "../../value/path.ts";
import { setAt, withoutKey } from "../../value/update.ts";
import {
  child,
  equal,
  isList,
  isMapping,
  type List,
  listAt,
  type Mapping,
  textAt,
  type Value,
  valueAt,
} from "../../value/value.ts";
import { formatYaml } from "../../yaml/format.ts";
import { isItemChange } from "../plan/field-changes.ts";
import type { WantedChange } from "../plan/wanted.ts";
import { isBlank, isNamedFor, stemOf } from "./known-keys.ts";
import type { FieldEntry, FieldType, Hit, ProbedKey } from "./model.ts";

type Current = Value | undefined;

/** The values that may make some changes, all of which lie under one place. */
type Writer = (key: ProbedKey, place: Path, changes: readonly [WantedChange, ...WantedChange[]]) => Value[];

/** Other words for a field, in the names of the keys that add to it. */
const SYNONYMS: Readonly<Record<string, readonly string[]>> = {
  arg: ["flag", "argument"],
  command: ["arg", "flag"],
  container: ["sidecar"],
  volumemount: ["mount"],
};

const nameOf = (item: Value): string => textAt(item, ["name"]) ?? "";
const isOnlyName = (item: Value): boolean => isMapping(item) && Object.keys(item).join() === "name";
const asText = (current: Current, value: Value): string =>
  `${String(current ?? "").trimEnd()}\n${formatYaml(value)}`.replace(/^\n/, "");

/** The shapes in which a key may take further items, the likeliest first. Helm merges only a mapping. */
function withItems(current: Current, items: List): Value[] {
  const [first = null] = items;
  const names = items.every(isOnlyName) ? items.map(nameOf) : undefined;
  if (typeof current === "string") {
    const canBeName = names?.length === 1 && current === "";
    return [...(canBeName ? names : []), asText(current, items)];
  }
  const own = listAt(current, []);
  const lists = [items, ...(names ? [names] : [])].map((added) => [...own, ...added]);
  if (isList(current)) return typeof own[0] === "string" ? lists.toReversed() : lists;
  const pairs = items.map((item): [string, Value] => {
    const [, name = nameOf(item), value = ""] = typeof item === "string" ? (/^-+([^=]+)=?(.*)$/s.exec(item) ?? []) : [];
    return [name, isMapping(item) ? withoutKey(item, "name") : value];
  });
  const plain = pairs.map(([name, rest]) => [name, child(rest, "value") ?? rest]);
  const maps = pairs.every(([name]) => name) && !isOnlyName(first) ? [plain, pairs].map(Object.fromEntries) : [];
  if (!isMapping(current)) return current == null ? [...lists, ...maps] : [];
  return isBlank(current) ? [...maps, ...lists] : maps;
}

export const LIST: FieldType = {
  markersFor({ object, path, change }) {
    const depth = path.findLastIndex((step) => typeof step === "number");
    if (depth < 0) return undefined;
    const present = listAt(object.value, path.slice(0, depth));
    const sample = isItemChange(change) ? (change.after ?? change.before) : present[Number(path[depth])];
    const field = stemOf(lastKey(path.slice(0, depth)));
    const names = isItemChange(change)
      ? [field, ...(Object.hasOwn(SYNONYMS, field) ? (SYNONYMS[field] ?? []) : [])]
      : [];
    return (key, serial) => {
      const holdsItem = listAt(key.current, []).some((own) => present.some((item) => equal(own, item)));
      const takesItems = key.current === undefined ? key.isCollection : typeof key.current === "object";
      const isPrinted = isItemChange(change) && takesItems && key.printedIn.has(field);
      if (!holdsItem && !isPrinted && !names.some((name) => isNamedFor(key, name))) return undefined;
      const text = `kubestamp${serial}x`;
      const label = ["name", ...Object.keys(sample ?? {})].find((name) => textAt(sample, [name]) !== undefined);
      const item = isMapping(sample) ? { ...sample, [label ?? "name"]: text } : `${sample}`.replace(/[^-].*/s, text);
      return { text, values: withItems(key.current, [item]) };
    };
  },
  entries: (probed, wanted) => probed.flatMap((key) => entriesOf(key, wanted, listOf, writeList)),
};

function listOf({ path }: Hit): Path {
  const depth = path.findLastIndex((step) => typeof step === "number");
  return depth < 0 ? path : path.slice(0, depth);
}

const writeList: Writer = ({ current, failures }, place, changes) => {
  const [first] = changes;
  const isAdded = ({ path, follows }: WantedChange): boolean =>
    follows !== undefined && path.length === place.length + 1;
  const added = changes.filter(isAdded).map(({ change }) => change.after ?? null);
  const [old, now] = [listAt(first.object.value, place), listAt(wantedAt(first, place), [])];
  const origins = alignLists(old, now);
  const edited = listAt(current, []).flatMap((own) => {
    const position = old.findIndex((item) => equal(own, item));
    return position < 0 ? [own] : now.filter((_, index) => origins[index] === position);
  });
  const shapes = withItems(isList(current) && added.length < changes.length ? edited : current, added);
  // A key that is set may replace a list that the template has for a default.
  return [...shapes.slice(failures), typeof current === "string" ? formatYaml(now) : now];
};

export const NESTED_MAP: FieldType = {
  markersFor({ object, path }) {
    const parents = path.flatMap((step, depth) =>
      typeof step === "string" && typeof path[depth + 1] === "string"
        ? { field: stemOf(step), present: valueAt(object.value, path.slice(0, depth + 1)) }
        : [],
    );
    return (key, serial) => {
      const { current } = key;
      const fits = parents.some(({ field, present }) =>
        field === "spec" || field === "template"
          ? isBlank(current) && current != null && isNamedFor(key, field)
          : (isNamedFor(key, field) && (current !== "" || field.length > 6)) ||
            (isMapping(current) && key.printedIn.has(field)) ||
            (!isBlank(current) && equal(current, present)),
      );
      if (!fits || !(isBlank(current) || isMapping(current) || /:\s/.test(`${current}`))) return undefined;
      const text = `kubestamp${serial}x`;
      const entry = { [text]: "1" };
      const shapes = current === "" ? [asText("", entry), entry] : [entry];
      return { text, values: typeof current === "string" && current ? [asText(current, entry)] : shapes };
    };
  },
  entries: (probed, wanted) =>
    probed.flatMap((key) =>
      entriesOf(key, wanted, ({ path, parts }) => (parts.length > 0 ? path : path.slice(0, -1)), writeMap),
    ),
};

const writeMap: Writer = ({ current }, place, changes) => {
  const entries = changes.reduce<Mapping>((all, change) => {
    // A list is written whole, and so is the null for a mapping that goes.
    const depth = change.path.findIndex(
      (step, index) =>
        (index >= place.length && typeof step === "number") ||
        (index > place.length && wantedAt(change, change.path.slice(0, index)) === undefined),
    );
    const path = depth < 0 ? change.path : change.path.slice(0, depth);
    return setAt(all, path.slice(place.length), wantedAt(change, path) ?? null);
  }, {});
  // A key that is set may switch a preset off, whose other entries must then be repeated.
  const whole = wantedAt(changes[0], place) ?? null;
  if (typeof current !== "string") return whole === null ? [whole, entries] : [entries, whole];
  return [asText(current, entries), asText("", whole), ...(current === "" ? [entries, whole] : [])];
};

/** A key for a whole spec can change a list in it only if that list is its own, or is new. */
function canWrite({ type, current }: ProbedKey, place: Path, { object, path }: WantedChange): boolean {
  const depth = path.findIndex((step, index) => index >= place.length && typeof step === "number");
  if (type === LIST || depth < 0 || !/^(spec|template)$/.test(lastKey(place))) return true;
  return (
    isBlank(valueAt(object.value, path.slice(0, depth))) || isList(valueAt(current, path.slice(place.length, depth)))
  );
}

function wantedAt({ object, result }: WantedChange, path: Path): Current {
  return valueAt(result, followPath(object.value, result, path) ?? path);
}

/** A key gives the same to each place that it reaches, so it can make only the changes that all of them have in common. */
function entriesOf(
  key: ProbedKey,
  wanted: readonly WantedChange[],
  placeOf: (hit: Hit) => Path,
  write: Writer,
): FieldEntry[] {
  const reached = key.hits.map((hit) => ({ object: hit.object, path: placeOf(hit) }));
  const places = [...groupBy(reached, fieldId).values()].map(([{ object, path }]) => {
    const isUnder = (change: WantedChange): boolean =>
      change.object === object &&
      change.path.length > path.length &&
      startsWith(change.path, path) &&
      canWrite(key, path, change);
    const signed = wanted.filter(isUnder).map((change) => {
      const inner = change.path.slice(path.length, change.follows === undefined ? undefined : -1);
      return [toJson([inner, change.change.after ?? null]), change] as const;
    });
    return { object, path, changes: new Map(signed) };
  });
  const asked = places.filter(({ changes }) => changes.size > 0);
  const [first] = asked;
  if (!first) return [];
  const common = [...first.changes].filter(([id]) => asked.every(({ changes }) => changes.has(id)));
  const own = common.length > 0 ? common : [...first.changes];
  // Where a wider key makes one rule's changes, this one may have to leave those out.
  const subsets = [own, ...groupBy(own, ([, { change }]) => change.rule).values()];
  return subsets.flatMap((subset) => {
    const spill = places.filter(({ changes }) => !subset.every(([id]) => changes.has(id)));
    const isAlike = spill.every(({ path }) => lastKey(path) === lastKey(first.path));
    const changes = subset.map(([, change]) => change) as [WantedChange];
    return write(key, first.path, changes).map((value) => ({
      assignments: [{ key: key.key, value }],
      places,
      spill,
      makes: asked.flatMap(({ changes }) => subset.flatMap(([id]) => changes.get(id) ?? [])),
      reason: spill.length === 0 ? undefined : isAlike ? "spill" : "side-effect",
    }));
  });
}
