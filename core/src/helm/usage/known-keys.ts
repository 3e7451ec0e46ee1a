import { decodeBytes } from "../../manifest/decode.ts";
import { getOrCreate } from "../../value/maps.ts";
import { memoize, once } from "../../value/memoize.ts";
import { child, isMapping, listAt, mappingAt, textAt, type Value, valueAt } from "../../value/value.ts";
import type { Chart } from "../chart/chart.ts";
import { chartsIn, inScope, ownValuesOf, withGlobalAtTop } from "../chart/subcharts.ts";
import { type ConfiguredChart, valuesOfRelease } from "../configured-chart.ts";
import type { ValueRead } from "../render/types.ts";
import { keyName, type ValuesKey } from "../values-file.ts";
import { commentedKeys } from "./commented-keys.ts";
import { keysIn } from "./named-keys.ts";
import { findUsage } from "./usage.ts";

/** The keys that a chart has, whether or not one render reads them. */
export interface KnownKeys {
  has(key: ValuesKey): boolean;
  namesIn(parent: ValuesKey): string[];
  /** Without the names that a template only comes by in the user's values, as a loop does. */
  declaredIn(parent: ValuesKey): string[];
  /** Whether some branch of a template loops over the key, or prints it or a parent whole. */
  takesAnyKey(parent: ValuesKey): boolean;
}

/** Asks the defaults and their comments, the schemas, Chart.yaml, and every branch of the templates. */
export function findKnownKeys({ chart, options }: ConfiguredChart, reads: readonly ValueRead[]): KnownKeys {
  const charts = chartsIn(chart);
  // Items of a list are alike, so their positions do not count.
  const idOf = (key: ValuesKey): string =>
    keyName(withGlobalAtTop(chart, key).map((step) => (typeof step === "number" ? 0 : step)));
  const index = (keys: readonly ValuesKey[]): Map<string, Set<string>> => {
    const names = new Map<string, Set<string>>();
    for (const key of keys) {
      for (const [depth, step] of key.entries()) {
        if (typeof step === "string") getOrCreate(names, idOf(key.slice(0, depth)), () => new Set()).add(step);
      }
    }
    return names;
  };

  const declared = once(() =>
    index(
      charts.flatMap(({ chart: part, scope }) => {
        const { text, values } = ownValuesOf(part);
        const switches = part.metadata.dependencies.flatMap(({ condition, tags, importValues }) => [
          ...condition.split(",").map((path) => path.trim().split(".")),
          ...importValues.map(({ parent }) => parent.split(".")),
          ...tags.map((tag) => ["tags", tag]),
        ]);
        const own = [...keysIn(values), ...commentedKeys(text, values), ...switches];
        return [[...scope, "global"], ...own.map((key) => inScope(scope, key))];
      }),
    ),
  );
  const usage = once(() => findUsage({ chart, reads, values: valuesOfRelease({ chart, options }) }));
  const referenced = once(() => index([...usage().uses.map(({ key }) => key), ...reads.map(({ path }) => path)]));
  const schemasAt = (key: ValuesKey): Value[] =>
    charts.flatMap(({ chart: part, scope }) => {
      if (key[0] === "global") return subschemasAt(schemaOf(part), key);
      return scope.every((step, depth) => step === key[depth])
        ? subschemasAt(schemaOf(part), key.slice(scope.length))
        : [];
    });
  const isIn = (names: Map<string, Set<string>>, key: ValuesKey): boolean =>
    names.get(idOf(key.slice(0, -1)))?.has(String(key.at(-1))) ?? false;

  const declaredIn = (parent: ValuesKey): string[] => [
    ...(declared().get(idOf(parent)) ?? []),
    ...schemasAt(parent).flatMap((schema) => Object.keys(mappingAt(schema, ["properties"]) ?? {})),
    ...usage().singledOut(withGlobalAtTop(chart, parent)),
  ];

  return {
    declaredIn,
    has: (key) => isIn(declared(), key) || schemasAt(key).length > 0 || isIn(referenced(), key),
    namesIn: (parent) => [...new Set([...declaredIn(parent), ...(referenced().get(idOf(parent)) ?? [])])],
    takesAnyKey(parent) {
      const key = withGlobalAtTop(chart, parent);
      return usage().isUsed(key, "mapping") || key.some((_, depth) => usage().isUsed(key.slice(0, depth + 1), "whole"));
    },
  };
}

/** A subchart that is switched off may have a schema that is not even JSON. */
const schemaOf = memoize(({ files }: Chart): Value => {
  try {
    return JSON.parse(decodeBytes(files.get("values.schema.json") ?? new Uint8Array()));
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
});

/** The parts of a JSON Schema that describe a key. A bare `additionalProperties: true` describes none. */
function subschemasAt(root: Value, key: ValuesKey): Value[] {
  const withBranches = (schemas: readonly (Value | undefined)[]): Value[] => {
    const found = new Set(schemas.filter(isMapping));
    for (const schema of found) {
      const reference = textAt(schema, ["$ref"]);
      const target = reference?.startsWith("#") ? valueAt(root, reference.split("/").slice(1)) : undefined;
      const branches = ["allOf", "anyOf", "oneOf"].flatMap((keyword) => listAt(schema, [keyword]));
      for (const branch of [target, child(schema, "then"), child(schema, "else"), ...branches]) {
        if (isMapping(branch)) found.add(branch);
      }
    }
    return [...found];
  };
  const inner = (schema: Value, step: string | number): (Value | undefined)[] => {
    if (typeof step === "number") return [child(schema, "items")];
    const named = valueAt(schema, ["properties", step]);
    if (named !== undefined) return [named === true ? {} : named];
    const others = [
      child(schema, "additionalProperties"),
      ...Object.values(mappingAt(schema, ["patternProperties"]) ?? {}),
    ];
    return others.filter((other) => isMapping(other) && Object.keys(other).length > 0);
  };
  return key.reduce<Value[]>(
    (schemas, step) => withBranches(schemas.flatMap((schema) => inner(schema, step))),
    withBranches([root]),
  );
}
