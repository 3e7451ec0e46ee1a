import { schemaOfKey } from "../../kinds/discover.ts";
import { memoize } from "../../value/memoize.ts";
import { withKey } from "../../value/update.ts";
import { child, isList, isMapping, listAt, type Mapping, mappingAt, textAt, type Value } from "../../value/value.ts";
import { mapEntries, mapItems } from "../map-values.ts";

/** One entry of `x-kubernetes-validations` that looks at the old object. */
export interface TransitionRule {
  readonly rule: string;
  readonly message: string | undefined;
  /** The rule runs even where the field is new, and gets `oldSelf` as an optional. */
  readonly optionalOldSelf: boolean;
}

const STRING_LITERAL = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;

export function transitionRulesOf(schema: Mapping): TransitionRule[] {
  return listAt(schema, ["x-kubernetes-validations"]).flatMap((entry) => {
    const rule = textAt(entry, ["rule"]) ?? "";
    if (!/\boldSelf\b/.test(rule.replace(STRING_LITERAL, ""))) return [];
    return { rule, message: textAt(entry, ["message"]), optionalOldSelf: child(entry, "optionalOldSelf") === true };
  });
}

export function itemSchema(schema: Mapping | undefined): Mapping | undefined {
  return mappingAt(schema, ["items"]);
}

export const hasTransitionRules: (schema: Mapping) => boolean = memoize((schema: Mapping) => {
  const parts = [schema.items, schema.additionalProperties, ...Object.values(mappingAt(schema, ["properties"]) ?? {})];
  return transitionRulesOf(schema).length > 0 || parts.some((part) => isMapping(part) && hasTransitionRules(part));
});

/** What tells an item of a `map` list from the others. Undefined for any other list. */
export function itemKey(listSchema: Mapping | undefined, item: Value): string | undefined {
  const keys = listAt(listSchema, ["x-kubernetes-list-map-keys"]);
  return keys.length > 0 ? JSON.stringify(keys.map((key) => String(child(item, String(key))))) : undefined;
}

/** Drops the nulls that the schema does not allow, and fills in its defaults. */
export function withSchemaDefaults(value: Mapping, schema: Mapping | undefined): Mapping;
export function withSchemaDefaults(value: Value, schema: Mapping | undefined): Value;
export function withSchemaDefaults(value: Value, schema: Mapping | undefined): Value {
  if (!schema) return value;
  if (isList(value)) return mapItems(value, (item) => withSchemaDefaults(item, itemSchema(schema)));
  if (!isMapping(value)) return value;

  let filled = mapEntries(value, (item, key) => {
    const property = schemaOfKey(schema, key);
    return item === null && property && property.nullable !== true ? undefined : item;
  });
  for (const [key, property] of Object.entries(mappingAt(schema, ["properties"]) ?? {})) {
    const fallback = child(property, "default");
    if (fallback !== undefined && !Object.hasOwn(filled, key)) filled = withKey(filled, key, fallback);
  }
  return mapEntries(filled, (item, key) => withSchemaDefaults(item, schemaOfKey(schema, key)));
}
