import type { Mapping } from "../../value/value.ts";
import { toGoValue } from "../functions/yaml-read.ts";
import { type GoMap, isMap } from "../template/value.ts";
import { readValues } from "../values-file.ts";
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

export const readValuesFile = ({ name, text }: ValuesFile): GoMap => toGoValue(readValues(text, name)) as GoMap;

/** Changes `base`. */
function overlay(base: GoMap, top: GoMap): GoMap {
  for (const [key, value] of top) {
    const below = base.get(key);
    base.set(key, isMap(below) && isMap(value) ? overlay(below, value) : value);
  }
  return base;
}
