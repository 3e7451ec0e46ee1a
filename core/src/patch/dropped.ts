import { code, enumerate } from "../findings/words.ts";
import { toJson } from "../value/json.ts";
import { groupBy } from "../value/maps.ts";
import { child, equal, isList, isMapping, type List, textAt, type Value } from "../value/value.ts";

const MAX_NAMED = 6;

/** A value as a message shows it. */
export function quoteValue(value: Value): string {
  return code(typeof value === "string" ? value : toJson(value));
}

/** Whether everything that `part` says is still said by `whole`. */
function contains(whole: Value | undefined, part: Value): boolean {
  if (isList(part)) return isList(whole) && part.every((item) => whole.some((other) => contains(other, item)));
  if (!isMapping(part)) return equal(whole, part);
  return isMapping(whole) && Object.entries(part).every(([key, value]) => contains(child(whole, key), value));
}

function droppedKeys(before: Value, after: Value | undefined): string[] {
  return isMapping(before) ? Object.keys(before).filter((key) => child(after, key) === undefined) : [];
}

function droppedItems(before: List, after: List): string[] {
  const kept = new Set(after);
  const mappings = groupBy(after.filter(isMapping), (item) => textAt(item, ["name"]));
  return before.flatMap((item) => {
    if (kept.has(item)) return [];
    const name = textAt(item, ["name"]);
    const candidates = isList(item) ? after : isMapping(item) ? (mappings.get(name) ?? []) : [];
    if (candidates.some((other) => contains(other, item))) return [];
    if (name === undefined) return [quoteValue(item)];
    const [successor] = candidates;
    if (!successor) return [quoteValue(name)];
    return droppedKeys(item, successor).map((key) => `the ${quoteValue(key)} of ${quoteValue(name)}`);
  });
}

/** Names the keys or items that are gone once `after` replaces `before`. Undefined if none is. */
export function describeDropped(before: Value | undefined, after: Value): string | undefined {
  if (before === undefined) return undefined;
  const dropped = isList(before)
    ? droppedItems(before, isList(after) ? after : [])
    : droppedKeys(before, after).map(quoteValue);
  return dropped.length > 0 ? enumerate(dropped, MAX_NAMED) : undefined;
}
