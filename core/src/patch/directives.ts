import { formatPath, type Path } from "../value/path.ts";
import { child, isList, type List, type Mapping, type Value } from "../value/value.ts";
import { quoteValue } from "./dropped.ts";
import { PatchFailure } from "./result.ts";

export const SET_ORDER = "$setElementOrder/";
export const DELETE_FROM = "$deleteFromPrimitiveList/";
export const RETAIN_KEYS = "$retainKeys";

export function isDirective(key: string): boolean {
  return key === "$patch" || key === RETAIN_KEYS || key.startsWith(SET_ORDER) || key.startsWith(DELETE_FROM);
}

function place(path: Path): string {
  return path.length === 0 ? "at the top of the patch" : `at \`${formatPath(path)}\``;
}

/** What a mapping's `$patch` asks for. `merge` is kustomize's word for the default. */
export function strategyOf(patch: Value, path: Path): "merge" | "replace" | "delete" {
  const strategy = child(patch, "$patch") ?? "merge";
  if (strategy === "merge" || strategy === "replace" || strategy === "delete") return strategy;
  throw new PatchFailure(
    `\`$patch\` ${place(path)} is ${quoteValue(strategy)}, which means nothing.`,
    "Write `$patch: replace` or `$patch: delete`, or leave it out to merge.",
    path,
  );
}

/** The list that a directive such as `$retainKeys` takes, if the patch has that directive. */
export function directiveList(patch: Mapping, directive: string, path: Path): List | undefined {
  const list = child(patch, directive);
  if (list === undefined || isList(list)) return list;
  throw new PatchFailure(`\`${directive}\` ${place(path)} is not a list.`, "Put its items in `[` and `]`.", path);
}

/** The field that a key of a patch is about: `env` for both `env` and `$setElementOrder/env`. */
export function fieldOf(key: string): string {
  const prefix = [SET_ORDER, DELETE_FROM].find((directive) => key.startsWith(directive));
  return key.slice(prefix?.length ?? 0);
}
