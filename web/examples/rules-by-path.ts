import { listAt, type Path, type Value } from "#core/value/index.ts";
import { tryReadDocument } from "#core/yaml/index.ts";

/** The rules of a rule file as they are written, also those that have an error. */
export function rulesByPath(text: string): { readonly path: Path; readonly rule: Value }[] {
  const document = tryReadDocument(text);
  if (document instanceof Error) return [];
  const lists = [["rules"], ...listAt(document.value, ["layers"]).map((_, index) => ["layers", index, "rules"])];
  return lists.flatMap((list) => listAt(document.value, list).map((rule, index) => ({ path: [...list, index], rule })));
}
