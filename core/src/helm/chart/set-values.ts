import { maskAssignment } from "../../secrets/masker.ts";
import { encodeUtf8 } from "../template/bytes.ts";
import { type GoList, type GoMap, type GoValue, int64, isList, isMap } from "../template/value.ts";
import { ChartError } from "./error.ts";

const LARGEST_INDEX = 65_536;
const MAX_STEPS = 31;

type Step = string | number;

/** Applies one `--set`, such as `a.b[0]=x,c={1,2}`, in place. With `keepsStrings` it is a `--set-string`. */
export function applySet(values: GoMap, expression: string, keepsStrings: boolean): void {
  const fail = (reason: string): never => {
    const flag = keepsStrings ? "--set-string" : "--set";
    throw new ChartError("invalid-values", `Cannot read ${flag} ${maskAssignment(expression)}: ${reason}.`);
  };
  // What follows a comma may be the rest of a password, so it is never quoted.
  let pair = 1;
  const failOnKey = (reason: string): never =>
    fail(pair === 1 ? `the key ${reason}` : `key number ${pair} ${reason}. Write a comma inside a value as \\,`);
  const text = encodeUtf8(expression);
  let at = 0;
  const take = (expected: string): boolean => text[at] === expected && ++at > 0;
  const until = (stops: string): string => {
    let word = "";
    while (at < text.length && !stops.includes(text.charAt(at))) {
      take("\\");
      word += text.charAt(at++);
    }
    return word;
  };
  const scalar = (stops: string): GoValue => (keepsStrings ? until(stops) : typed(until(stops)));

  const readPath = (): Step[] => {
    const path: Step[] = [];
    do {
      path.push(until("=[,."));
      while (take("[")) {
        const index = until("]");
        if (!take("]") || !/^\+?\d+$/.test(index))
          failOnKey("has something other than the index of a list in brackets");
        if (Number(index) > LARGEST_INDEX) failOnKey(`has an index over the limit of ${LARGEST_INDEX}`);
        path.push(Number(index));
      }
    } while (take("."));
    if (path.filter((step) => typeof step === "string").length > MAX_STEPS) failOnKey("is nested too deeply");
    return take("=") ? path : failOnKey("has no value");
  };

  const readValue = (): GoValue => {
    if (!take("{")) return scalar(",");
    const items = [scalar(",}")];
    while (take(",")) items.push(scalar(",}"));
    return take("}") ? items : fail("a list must end with }");
  };

  while (at < text.length) {
    const path = readPath();
    if (!put(values, path, readValue())) failOnKey("goes through a value of another type");
    take(",");
    pair++;
  }
}

function typed(text: string): GoValue {
  const word = text.toLowerCase();
  if (word === "true" || word === "false") return word === "true";
  if (word === "null") return null;
  // A leading zero keeps a string, but Helm looks for it only before the sign.
  if (!/^(?:0|[1-9]\d*|[+-]\d+)$/.test(text)) return text;
  const integer = BigInt(text.replace("+", ""));
  return BigInt.asIntN(64, integer) === integer ? int64(integer) : text;
}

function put(values: GoMap, path: readonly Step[], value: GoValue): boolean {
  let container: GoMap | GoList = values;
  for (const [index, step] of path.entries()) {
    const following = path[index + 1];
    const present: GoValue | undefined = isMap(container) ? container.get(String(step)) : container[Number(step)];
    let item = value;
    if (typeof following === "number") {
      item = (isList(container) ? (present ?? undefined) : present) === undefined ? [] : (present ?? null);
      if (!isList(item)) return false;
    } else if (following !== undefined) {
      if (present !== undefined && !isMap(present) && isMap(container)) return false;
      item = isMap(present) ? present : new Map();
    }
    if (isList(container)) {
      while (container.length < Number(step)) container.push(null);
      container[Number(step)] = item;
    } else if (step !== "") {
      container.set(String(step), item);
    }
    if (isMap(item) || isList(item)) container = item;
  }
  return true;
}
