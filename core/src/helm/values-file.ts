import { Refusal } from "../limits.ts";
import { splitDocuments } from "../manifest/split.ts";
import type { Path } from "../value/path.ts";
import { putKey } from "../value/update.ts";
import { child, isMapping, type Mapping, type Value } from "../value/value.ts";
import { YamlError } from "../yaml/error.ts";
import { countBreaks } from "../yaml/lines.ts";
import { readYaml } from "../yaml/read.ts";

/** The path of a key in a values file, such as `["global", "podLabels"]` or `["services", 0, "labels"]`. */
export type ValuesKey = Path;

export { valuesPathName as keyName } from "./chart/error.ts";

export function isOutsideLists(key: ValuesKey): key is readonly string[] {
  return key.every((step) => typeof step === "string");
}

/** Reads a values file, which may be empty. Several documents merge, as in Helm 4. `name` is for the `Refusal`. */
export function readValues(text: string, name: string): Mapping {
  let values: Mapping = {};
  let linesBefore = 0;
  for (const document of splitDocuments(text)) {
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
