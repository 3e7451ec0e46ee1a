import type { MergeSchema } from "../patch/merge-schema.ts";
import { memoize } from "../value/memoize.ts";
import { withKey, withoutKey } from "../value/update.ts";
import { child, isList, isMapping, type List, type Mapping, type Value } from "../value/value.ts";
import { mapEntries, mapItems } from "./map-values.ts";

/** The three sides of an apply, at one place in an object. */
interface Sides<T> {
  /** The new manifest. */
  readonly sent: T;
  /** The manifest that was applied before. Only what it has can be taken away. */
  readonly previous: Value | undefined;
  /** The object as the server holds it. */
  readonly live: T;
}

export interface MergeOptions {
  /** Which lists merge item by item. Without a shape, none does. */
  readonly shape: MergeSchema | undefined;
  /** A merge by kubectl or Helm 3 takes a null as "remove this". Server-side apply passes it on, and leaves others' entries in a map. */
  readonly clientSide: boolean;
}

const pruned = memoize(
  (value: Mapping | List): Value =>
    isList(value)
      ? mapItems(value, withoutNulls)
      : mapEntries(value, (item) => (item === null ? undefined : withoutNulls(item))),
);

export function withoutNulls(value: Mapping): Mapping;
export function withoutNulls(value: Value): Value;
export function withoutNulls(value: Value): Value {
  return typeof value === "object" && value !== null ? pruned(value) : value;
}

/** What an apply leaves on the server: the new manifest, and whatever others added that it does not mention. */
export function mergeThreeWay({ sent, previous, live }: Sides<Mapping>, options: MergeOptions): Mapping {
  let merged = live;
  for (const key of isMapping(previous) ? Object.keys(previous) : []) {
    if (!Object.hasOwn(sent, key)) merged = withoutKey(merged, key);
  }
  for (const [key, value] of Object.entries(sent)) {
    if (value === null && options.clientSide) merged = withoutKey(merged, key);
    // Server-side apply takes a selector whole.
    else if (key === "selector" && !options.clientSide) merged = withKey(merged, key, value);
    else {
      const inner = { ...options, shape: options.shape?.field(key) };
      merged = withKey(merged, key, mergeValue(value, child(previous, key), child(live, key), inner));
    }
  }
  return merged;
}

function mergeValue(sent: Value, previous: Value | undefined, live: Value | undefined, options: MergeOptions): Value {
  if (live === undefined) return options.clientSide ? withoutNulls(sent) : sent;
  // One subtree in both manifests is one that the rules did not touch. Only a null in it could change anything.
  if (sent === previous && typeof sent === "object" && sent !== null && withoutNulls(sent) === sent) return live;
  if (isMapping(live) && (isMapping(sent) || sent === null))
    return mergeThreeWay({ sent: sent ?? {}, previous, live }, options);
  const key = options.shape?.keys?.[0]?.name;
  if (isList(sent) && isList(live) && key !== undefined) return mergeItems({ sent, previous, live }, key, options);
  return sent;
}

/** Items that share a key, as two protocols on one port do, are told apart by their order. */
function byKey(list: List, key: string): Map<string, Value> {
  const counts = new Map<string, number>();
  return new Map(
    list.map((item) => {
      const name = String(child(item, key));
      const count = counts.get(name) ?? 0;
      counts.set(name, count + 1);
      return [`${count} ${name}`, item];
    }),
  );
}

/** The manifest's items come in its order. Those that others added, such as an injected sidecar, keep their places. */
function mergeItems(sides: Sides<List>, key: string, options: MergeOptions): List {
  const sent = byKey(sides.sent, key);
  const previous = byKey(isList(sides.previous) ? sides.previous : [], key);
  const live = byKey(sides.live, key);
  const own = [...sent].map(([id, item]) => mergeValue(item, previous.get(id), live.get(id), options)).values();

  const merged: Value[] = [];
  for (const [id, item] of live) {
    if (sent.has(id)) merged.push(own.next().value ?? item);
    else if (!previous.has(id)) merged.push(item);
  }
  return [...merged, ...own];
}
