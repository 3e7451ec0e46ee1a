import { Refusal } from "../limits.ts";
import { splitDocuments } from "../manifest/split.ts";
import { putKey, setAt } from "../value/update.ts";
import { child, isMapping, type Mapping, mappingAt, type Value } from "../value/value.ts";
import { YamlError } from "../yaml/error.ts";
import { formatYaml } from "../yaml/format.ts";
import { countBreaks } from "../yaml/lines.ts";
import { readYaml } from "../yaml/read.ts";

/** Where a key stands in a values file, such as `["global", "podLabels"]`. */
export type ValuesKey = readonly string[];

/** As people write it: `global.podLabels`. */
export function keyName(key: ValuesKey): string {
  return key.map((step) => (step.includes(".") ? JSON.stringify(step) : step)).join(".");
}

/** Reads a values file, which may be empty. Several documents merge, as in Helm 4. `name` is for the `Refusal`. */
export function readValues(text: string, name: string): Mapping {
  let values: Mapping = {};
  let linesBefore = 0;
  for (const document of splitDocuments(text.replace(/^\uFEFF/, ""))) {
    values = mergeValues(values, readOneDocument(document, name, linesBefore));
    linesBefore += countBreaks(document);
  }
  return values;
}

function readOneDocument(text: string, name: string, linesBefore: number): Mapping {
  try {
    const values = readYaml(text) ?? {};
    if (isMapping(values)) return values;
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new Refusal(`Cannot read ${name} at line ${linesBefore + error.line}: ${error.message}.`);
  }
  throw new Refusal(`Cannot use ${name}: Helm values are a mapping of keys, and this is not one.`);
}

/** As Helm layers values files: mappings merge, and anything else replaces. */
export function mergeValues(lower: Mapping, upper: Mapping): Mapping {
  const merged: Record<string, Value> = { ...lower };
  for (const [key, value] of Object.entries(upper)) {
    const below = child(lower, key);
    putKey(merged, key, isMapping(below) && isMapping(value) ? mergeValues(below, value) : value);
  }
  return merged;
}

interface Line {
  readonly key: ValuesKey;
  readonly entry: string;
  readonly value: Value;
  /** For a key that takes YAML text: the text that it has. Helm does not merge text, so it is repeated. */
  readonly text?: string;
}

/** Values that hold each entry under its key. */
export function valuesOf(lines: readonly Line[]): Mapping {
  let values: Mapping = {};
  for (const { key, entry, value } of lines) values = setAt(values, [...key, entry], value);
  for (const { key, text } of lines) {
    const entries = text !== undefined && mappingAt(values, key);
    if (entries)
      values = setAt(values, key, `${text.trimEnd()}\n`.trimStart() + formatYaml(entries, { quoteAll: true }));
  }
  return values;
}
