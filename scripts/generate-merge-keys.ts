// Turns an API server's OpenAPI document into the table that strategic merge patches follow:
//
//   e2e/apiserver/local-apiserver kubectl get --raw /openapi/v2 | npx tsx scripts/generate-merge-keys.ts \
//     | npx biome format --stdin-file-path merge-keys.json > core/src/patch/merge-keys.json
import { text } from "node:stream/consumers";
import type { FieldRule, MergeKeyTable } from "../core/src/patch/merge-schema.ts";

interface Property {
  $ref?: string;
  items?: Property;
  "x-kubernetes-patch-strategy"?: string;
  "x-kubernetes-patch-merge-key"?: string;
  "x-kubernetes-list-map-keys"?: string[];
}

interface Definition {
  properties?: Record<string, Property>;
  "x-kubernetes-group-version-kind"?: { group: string; kind: string }[];
}

const openApi: { info: { version: string }; definitions: Record<string, Definition> } = JSON.parse(
  await text(process.stdin),
);
const fieldsByType = new Map<string, Record<string, FieldRule>>();

/** `io.k8s.api.core.v1.PodSpec` becomes `core.v1.PodSpec`. */
function shortName(definition: string): string {
  return definition.split(".").slice(-3).join(".");
}

function ruleFor(property: Property): FieldRule {
  const strategies = property["x-kubernetes-patch-strategy"]?.split(",") ?? [];
  if (strategies.includes("replace")) return { replace: true };
  if (property.items && !strategies.includes("merge")) return {};

  const definition = (property.items ?? property).$ref?.replace("#/definitions/", "");
  const type = definition && Object.keys(fieldsOf(definition)).length > 0 ? { type: shortName(definition) } : {};
  if (!property.items) return type;

  const key = property["x-kubernetes-patch-merge-key"];
  const protocol = property["x-kubernetes-list-map-keys"]?.includes("protocol") ? ["protocol"] : [];
  return { keys: key ? [key, ...protocol] : [], ...type };
}

/** The fields of a type that are special, or that lead to one that is. */
function fieldsOf(definition: string): Record<string, FieldRule> {
  const known = fieldsByType.get(shortName(definition));
  if (known) return known;
  const fields: Record<string, FieldRule> = {};
  fieldsByType.set(shortName(definition), fields);
  const { properties = {}, "x-kubernetes-group-version-kind": kinds } = openApi.definitions[definition] ?? {};
  for (const [name, property] of Object.entries(properties)) {
    // Every object's own metadata merges alike, so the table does not repeat it.
    if (kinds && name === "metadata") continue;
    const rule = ruleFor(property);
    if (Object.keys(rule).length > 0) fields[name] = rule;
  }
  return fields;
}

const kinds: Record<string, string> = {};
for (const [definition, schema] of Object.entries(openApi.definitions)) {
  for (const { group, kind } of schema["x-kubernetes-group-version-kind"] ?? []) {
    if (Object.keys(fieldsOf(definition)).length > 0) kinds[`${kind}.${group || "core"}`] = shortName(definition);
  }
}

const types = [...fieldsByType].filter(([, fields]) => Object.keys(fields).length > 0);
const table: MergeKeyTable = {
  kubernetes: openApi.info.version,
  kinds,
  types: Object.fromEntries(types.sort(([a], [b]) => (a < b ? -1 : 1))),
};

// A line per type keeps the table short, and the formatter breaks those that are too long.
const lines = (entries: object): string =>
  Object.entries(entries)
    .map(([name, value]) => `${JSON.stringify(name)}: ${JSON.stringify(value)}`)
    .join(",\n");
console.log(
  `{\n"kubernetes": "${table.kubernetes}",\n"kinds": {\n${lines(kinds)}},\n"types": {\n${lines(table.types)}}}`,
);
