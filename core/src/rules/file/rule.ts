import { Refusal } from "../../limits.ts";
import { parseSelector } from "../../match/selector.ts";
import type { Path } from "../../value/path.ts";
import { child, isList, isMapping, type List, type Mapping, type Value } from "../../value/value.ts";
import { YamlError } from "../../yaml/error.ts";
import { readYaml } from "../../yaml/read.ts";
import type { Filter, Operation, Rule } from "../model.ts";
import type { WrittenFilter, WrittenRule } from "../schema.ts";
import { PROTO_STAND_IN } from "./read.ts";

/** Runs `read`. If it refuses, that becomes a problem at the path, and the result is undefined. */
export type Guard = <T>(path: Path, read: () => T) => T | undefined;

type Content = Omit<Rule, "id" | "name" | "title" | "layerName" | "address" | "order" | "location">;

/** What a validated rule says, with its short forms spelt out. */
export function ruleContent(rule: WrittenRule, guard: Guard): Content {
  const filters = (key: "match" | "exclude"): Filter[] =>
    listOf(rule[key]).map((filter, index) =>
      readFilter(filter, Array.isArray(rule[key]) ? [key, index] : [key], guard),
    );
  return {
    enabled: rule.enabled ?? true,
    match: filters("match"),
    exclude: filters("exclude"),
    places: listOf(rule.places ?? "object"),
    embedded: rule.embedded ?? false,
    patch: rule.patch === undefined ? undefined : guard(["patch"], () => readPatch(rule.patch as Value)),
    jsonPatch:
      rule.jsonPatch === undefined ? undefined : guard(["jsonPatch"], () => readJsonPatch(rule.jsonPatch as Value)),
    labels: readOperations(rule.labels),
    annotations: readOperations(rule.annotations),
    accept: listOf(rule.accept),
  };
}

function listOf<T>(written: T | T[] | undefined): T[] {
  return written === undefined ? [] : Array.isArray(written) ? written : [written];
}

function readFilter(written: WrittenFilter, path: Path, guard: Guard): Filter {
  const filter: Filter = Object.fromEntries(
    Object.entries(written).map(([key, items]) => [key, listOf(items).map(String)]),
  );
  for (const field of ["labels", "annotations"] as const) {
    for (const [index, selector] of (filter[field] ?? []).entries())
      guard([...path, field, index], () => parseSelector(selector, field));
  }
  return filter;
}

function readOperations(written: WrittenRule["annotations"]): Operation[] {
  return Object.entries(written ?? {}).map(([name, value]): Operation => {
    const key = name === PROTO_STAND_IN ? "__proto__" : name;
    if (value === null) return { op: "remove", key };
    if (typeof value !== "object") return { op: "set", key, value: String(value) };
    if (value.copyFrom !== undefined) return { op: "copyFrom", key, from: String(value.copyFrom) };
    if (value.renameFrom !== undefined) return { op: "renameFrom", key, from: String(value.renameFrom) };
    if (value.append !== undefined) return { op: "append", key, items: listOf(value.append).map(String) };
    return { op: "default", key, value: String(value.default) };
  });
}

function readPatch(written: Value): Mapping {
  const patch = readIfText(written);
  if (isList(patch)) throw new Refusal("This is a list of operations, so it goes under `jsonPatch`.");
  if (!isMapping(patch)) throw new Refusal("`patch` takes a mapping, such as `spec: { replicas: 3 }`.");
  if (child(patch, "$patch") === "delete") {
    throw new Refusal("A patch cannot delete a whole object. Switch the object off in the chart's values.");
  }
  return patch;
}

function readJsonPatch(written: Value): List {
  const operations = readIfText(written);
  if (!isList(operations)) throw new Refusal("`jsonPatch` takes a list of operations.");
  return operations;
}

function readIfText(written: Value): Value {
  try {
    return typeof written === "string" ? readYaml(written) : written;
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new Refusal(`Line ${error.line} of the patch cannot be read: ${error.message}.`);
  }
}
