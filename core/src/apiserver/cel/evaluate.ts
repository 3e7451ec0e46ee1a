import { type Environment, EvaluationError, Optional } from "@marcbachmann/cel-js";
import { schemaOfKey } from "../../kinds/discover.ts";
import { toJson } from "../../value/json.ts";
import { isList, isMapping, type List, type Mapping, mappingAt, type Value } from "../../value/value.ts";
import { createEnvironment } from "./environment.ts";
import { itemKey, itemSchema, type TransitionRule } from "./schema.ts";

/** `broken`: the rule reads a field that is not there, which the server counts as a failure. */
export type CelResult = "holds" | "fails" | "broken" | "unknown";

const ABSENT = ["no_such_key", "index_out_of_bounds"];
const ESCAPES: Readonly<Record<string, string>> = {
  __: "__underscores__",
  ".": "__dot__",
  "-": "__dash__",
  "/": "__slash__",
};
/** A field named like a keyword is `__namespace__` to CEL, and since Kubernetes 1.31 also plain `namespace`. */
const ESCAPED_KEYWORD =
  /\.(\??)__(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)__\b/g;

let sharedEnvironment: Environment | undefined;

/** Order does not count when `set` and `map` lists are compared, so they are put in one order. */
function sorted(list: List, schema: Mapping | undefined): List {
  const type = schema?.["x-kubernetes-list-type"];
  if (type !== "set" && type !== "map") return list;
  const keyed = list.map((item) => ({ item, key: itemKey(schema, item) ?? toJson(item) }));
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ item }) => item);
}

/** Types a value as the server does for CEL. */
function toCel(value: Value, schema: Mapping | undefined, environment: Environment, keepOrder: boolean): unknown {
  const convert = (part: Value, partSchema: Mapping | undefined): unknown =>
    toCel(part, partSchema, environment, keepOrder);
  if (isList(value))
    return (keepOrder ? value : sorted(value, schema)).map((item) => convert(item, itemSchema(schema)));
  if (isMapping(value)) {
    const isObject = mappingAt(schema, ["properties"]) !== undefined;
    return new Map(
      Object.entries(value).map(([key, item]) => [
        isObject ? key.replace(/__|[./-]/g, (text) => ESCAPES[text] ?? text) : key,
        convert(item, schemaOfKey(schema, key)),
      ]),
    );
  }
  if (typeof value === "number") return Number.isInteger(value) && schema?.type !== "number" ? BigInt(value) : value;
  if (typeof value !== "string") return value;
  if (schema?.format === "date-time" || schema?.format === "date") return new Date(value);
  return schema?.format === "duration" ? environment.evaluate("duration(self)", { self: value }) : value;
}

export function evaluate(rule: TransitionRule, schema: Mapping, before: Value | undefined, after: Value): CelResult {
  sharedEnvironment ??= createEnvironment();
  const environment = sharedEnvironment;
  const picksByPosition = /\[\s*\d/.test(rule.rule);
  try {
    const convert = (value: Value): unknown => toCel(value, schema, environment, picksByPosition);
    const old = before === undefined ? undefined : convert(before);
    const optional = before === undefined ? Optional.none() : Optional.of(old);
    const result: unknown = environment.evaluate(rule.rule.replace(ESCAPED_KEYWORD, ".$1$2"), {
      self: convert(after),
      oldSelf: rule.optionalOldSelf ? optional : old,
    });
    if (typeof result !== "boolean") return "unknown";
    return result ? "holds" : "fails";
  } catch (error) {
    return error instanceof EvaluationError && ABSENT.includes(error.code) ? "broken" : "unknown";
  }
}
