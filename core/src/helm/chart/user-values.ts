import { ODD_SPACE } from "../../manifest/spaces.ts";
import type { Mapping } from "../../value/value.ts";
import { YamlError } from "../../yaml/error.ts";
import { codePointAt } from "../../yaml/kubectl-syntax.ts";
import { overlay, readValues } from "../functions/yaml-read.ts";
import { encodeUtf8 } from "../template/bytes.ts";
import type { GoMap } from "../template/value.ts";
import { ChartError } from "./error.ts";
import { goValuesOf, plainValuesOf } from "./plain-values.ts";
import { applySet } from "./set-values.ts";

export interface ValuesFile {
  /** For errors. */
  readonly name: string;
  readonly text: string;
}

/** What the user gives on top of a chart's defaults. Each of these wins over those before it. */
export interface UserValues {
  /** As `-f`. */
  readonly valuesFiles?: readonly ValuesFile[];
  /** As one more file. A number is a float, as in a file, and a bigint is an integer, as from `--set`. */
  readonly values?: Mapping;
  /** As `--set`, such as `image.tag=1.2,replicas=3`. */
  readonly set?: readonly string[];
  /** As `--set-string`. */
  readonly setString?: readonly string[];
}

/** Mappings merge, and anything else replaces. A null stays, to remove a default later. Throws `ChartError`. */
export function mergeUserValues(given: UserValues): Mapping {
  return plainValuesOf(readUserValues(given));
}

/** The same, or none where they cannot be read. */
export function readableUserValues(given: UserValues): Mapping {
  try {
    return mergeUserValues(given);
  } catch (error) {
    if (error instanceof ChartError) return {};
    throw error;
  }
}

export function readUserValues({ valuesFiles = [], values = {}, set = [], setString = [] }: UserValues): GoMap {
  const merged = [...valuesFiles.map(readValuesFile), goValuesOf(values)].reduce(overlay);
  for (const expression of set) applySet(merged, expression, false);
  for (const expression of setString) applySet(merged, expression, true);
  return merged;
}

export function readValuesFile({ name, text }: ValuesFile): GoMap {
  try {
    return readValues(encodeUtf8(text));
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    const place = { file: name, line: error.line };
    throw new ChartError(error.overLimit ? "limit" : "invalid-values", causeOf(error, text), place);
  }
}

/** The parser's words say little about what comes along when values are copied from a web page. */
function causeOf({ message, line }: YamlError, text: string): string {
  const nearby = text
    .split("\n", line + 1)
    .slice(Math.max(0, line - 2))
    .join("\n");
  if (/^```/m.test(nearby)) return "a Markdown code fence is not YAML. Remove the lines with ```.";
  const odd = nearby.search(ODD_SPACE);
  if (odd === -1) return message;
  return `${message}. The text here holds ${codePointAt(nearby, odd)}, which YAML reads as a letter, not as a space.`;
}
