import { child, isList, textAt, type Value, valueAt } from "../../value/value.ts";
import type { ValuesKey } from "../values-tree.ts";

/** Whether `values.schema.json` plainly refuses a mapping at a key. What it refuses in subtler ways, a render shows. */
export function schemaRefuses(schema: Value, key: ValuesKey): boolean {
  const follow = (node: Value | undefined): Value | undefined => {
    const reference = textAt(node, ["$ref"]);
    return reference?.startsWith("#/") ? valueAt(schema, reference.split("/").slice(1)) : node;
  };
  let node = follow(schema);
  for (const step of key) {
    const next = valueAt(node, ["properties", step]);
    if (next === undefined) {
      return child(node, "additionalProperties") === false && child(node, "patternProperties") === undefined;
    }
    node = follow(next);
  }
  const type = child(node, "type");
  return type !== undefined && !(isList(type) ? type : [type]).includes("object");
}
