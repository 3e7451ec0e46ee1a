import { hexToBytes } from "@noble/hashes/utils.js";
import { decodeBytes } from "../../manifest/decode.ts";
import { leavesOf } from "../../secrets/texts.ts";
import { parseJson } from "../../value/json.ts";
import { memoize } from "../../value/memoize.ts";
import type { Path } from "../../value/path.ts";
import { child, isList, isMapping, type Mapping, mappingAt, textAt, type Value, valueAt } from "../../value/value.ts";
import type { ValuesKey } from "../values-file.ts";
import type { Chart } from "./chart.ts";
import { matcherOf } from "./schema.ts";
import { ownersOf } from "./subcharts.ts";

/** A part of a values.schema.json, and its path in that file. */
export interface SchemaPart {
  readonly schema: Mapping;
  readonly path: Path;
}

/** Their schemas describe the same value as the schema that has them. */
const ONE_BRANCH = ["then", "else"];
const SEVERAL_BRANCHES = ["allOf", "anyOf", "oneOf", "dependentSchemas", "dependencies"];

/** What the schemas of the chart and its subcharts say of a key. */
export function schemasAt(chart: Chart, key: ValuesKey): Mapping[] {
  return ownersOf(chart, key).flatMap((owner) => partsAt(schemaOf(owner.chart), owner.key).map(({ schema }) => schema));
}

/** The names that those schemas list below a key. */
export function namesInSchemas(chart: Chart, parent: ValuesKey): string[] {
  return schemasAt(chart, parent).flatMap((schema) => Object.keys(mappingAt(schema, ["properties"]) ?? {}));
}

/** Each part of one schema that describes a key, in whichever branch. */
export function partsAt(root: Value, key: ValuesKey): SchemaPart[] {
  return key.reduce<SchemaPart[]>(
    (parts, step) =>
      withBranches(
        root,
        parts.flatMap(({ schema, path }) => pathsFor(schema, step).map((inner) => [...path, ...inner])),
      ),
    withBranches(root, [[]]),
  );
}

/** A subchart that is switched off may have a schema that is not even JSON. The render reports any other. */
const schemaOf = memoize(
  ({ files }: Chart): Value => parseJson(decodeBytes(files.get("values.schema.json") ?? new Uint8Array())) ?? null,
);

/** Where a schema describes one of its keys or items. A bare `additionalProperties: true` describes none. */
function pathsFor(schema: Mapping, step: string | number): Path[] {
  const patterns = Object.keys(mappingAt(schema, ["patternProperties"]) ?? {});
  const own =
    typeof step === "number"
      ? [
          ["prefixItems", step],
          ["items", step],
        ]
      : [
          ["properties", step],
          ...patterns.filter((each) => matches(each, step)).map((each) => ["patternProperties", each]),
        ];
  const listed = own.filter((path) => valueAt(schema, path) !== undefined);
  if (listed.length > 0) return listed;
  const others =
    typeof step === "number"
      ? ["items", "additionalItems", "unevaluatedItems"]
      : ["additionalProperties", "unevaluatedProperties"];
  return others.filter((name) => Object.keys(mappingAt(schema, [name]) ?? {}).length > 0).map((name) => [name]);
}

function matches(pattern: string, name: string): boolean {
  try {
    return matcherOf(pattern)(name);
  } catch {
    // As for a schema that is not JSON.
    return false;
  }
}

function withBranches(root: Value, paths: readonly Path[]): SchemaPart[] {
  const found = new Map<Mapping, SchemaPart>();
  const add = (path: Path | undefined): void => {
    const written = path && valueAt(root, path);
    const schema = written === true ? {} : written;
    if (path && isMapping(schema) && !found.has(schema)) found.set(schema, { schema, path });
  };
  paths.forEach(add);
  for (const part of found.values()) {
    add(targetOf(root, part));
    for (const name of ONE_BRANCH) add([...part.path, name]);
    for (const name of SEVERAL_BRANCHES) {
      const branches = child(part.schema, name) ?? {};
      for (const step of isList(branches) ? branches.keys() : Object.keys(branches)) add([...part.path, name, step]);
    }
  }
  return [...found.values()];
}

/** Where a `$ref` leads inside the file: by a JSON Pointer, an `$anchor`, or the `$id` of a schema that is bundled in it. */
function targetOf(root: Value, { schema, path }: SchemaPart): Path | undefined {
  const reference = textAt(schema, ["$ref"]);
  if (reference === undefined || !isMapping(root)) return undefined;
  const [address = "", fragment = ""] = reference.split("#");
  if (fragment !== "" && !fragment.startsWith("/"))
    return namedParts(root).find(({ name }) => name === fragment || name === `#${fragment}`)?.path;
  let target = address === "" ? enclosing(root, path) : addressed(root, address);
  for (const token of fragment.split("/").slice(1)) {
    const name = token
      .replace(/(?:%[\da-f]{2})+/gi, unescapeBytes)
      .replaceAll("~1", "/")
      .replaceAll("~0", "~");
    target &&= [...target, isList(valueAt(root, target)) ? Number(name) : name];
  }
  return target;
}

const unescapeBytes = (escaped: string): string => decodeBytes(hexToBytes(escaped.replaceAll("%", "")));

/** The nearest schema at or above a path that has an address of its own. */
function enclosing(root: Value, path: Path): Path {
  const hasAddress = /^[^#]/.test(textAt(root, [...path, "$id"]) ?? "");
  return hasAddress || path.length === 0 ? path : enclosing(root, path.slice(0, -1));
}

function addressed(root: Mapping, address: string): Path | undefined {
  const names = [...namedParts(root), { name: "values.schema.json", path: [] }];
  return names.find(({ name }) => `/${name}`.endsWith(`/${address}`))?.path;
}

const namedParts = memoize((root: Mapping): { name: string; path: Path }[] =>
  leavesOf(root).flatMap(({ key, path, text }) =>
    key === "$id" || key === "$anchor" ? { name: text, path: path.slice(0, -1) } : [],
  ),
);
