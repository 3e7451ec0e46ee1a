import { type Mapping, mappingAt } from "../../value/value.ts";
import type { ValuesKey } from "../values-file.ts";

const KEY_LINE = /^( *)(?:(#+) ?( *))?([\w-]+):(?:\s|$)/;

/** Keys that a values file shows only in a comment. Under an empty parent they are examples, and are left out. */
export function commentedKeys(text: string, values: Mapping): ValuesKey[] {
  const found: ValuesKey[] = [];
  const open: { indent: number; name: string }[] = [];
  for (const line of text.split(/\r?\n/)) {
    const [, margin = "", hash, inner, name] = line.match(KEY_LINE) ?? [];
    if (name === undefined || inner) continue;
    const parents = open.filter(({ indent }) => indent < margin.length);
    const parent = parents.map((step) => step.name);
    if (!hash) open.splice(0, open.length, ...parents, { indent: margin.length, name });
    else if (parent.length === 0 || Object.keys(mappingAt(values, parent) ?? {}).length > 0)
      found.push([...parent, name]);
  }
  return found;
}
