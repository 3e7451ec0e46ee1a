import { expect, it } from "vitest";
import { failureOf, openShop } from "../../../test/charts.ts";
import type { Mapping } from "../../value/value.ts";
import { renderChart } from "../render/render.ts";
import { namesInSchemas, schemasAt } from "./schema-parts.ts";

const PORT = { properties: { port: { type: "integer" } } };
const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const web = (schema: Mapping, more: Mapping = {}): Mapping => ({ properties: { web: schema }, ...more });
const chartWith = (schema: Mapping) => openShop({ "values.schema.json": JSON.stringify(schema) });

it.each<[string, Mapping]>([
  ["a pattern", { patternProperties: { "(?i)^W": PORT } }],
  ["a pattern beside its name", web({}, { patternProperties: { b$: PORT } })],
  ["additionalProperties", { patternProperties: { "^x-": {} }, additionalProperties: PORT }],
  ["unevaluatedProperties", { unevaluatedProperties: PORT }],
  ["else", { if: { required: ["other"] }, else: web(PORT) }],
  ["dependentSchemas", { dependentSchemas: { web: web(PORT) } }],
  ["an escaped reference", web({ $ref: "#/$defs/a~1b%20c" }, { $defs: { "a/b c": PORT } })],
  ["a reference into a list", web({ $ref: "#/$defs/a/anyOf/0" }, { $defs: { a: { anyOf: [PORT] } } })],
  ["a reference to the root", web({ $ref: "#" }, { allOf: [PORT] })],
  ["a reference by the file's name", web({ $ref: "values.schema.json#/$defs/a" }, { $defs: { a: PORT } })],
  ["an anchor", web({ $ref: "#a" }, { $defs: { b: { $anchor: "a", ...PORT } } })],
  [
    "a bundled schema",
    web({ $ref: "a.json" }, { $defs: { a: { $id: "a.json", $ref: "#/$defs/b", $defs: { b: PORT } } } }),
  ],
])("finds the key that validation checks through %s", async (_, schema) => {
  const chart = await chartWith(schema);
  const error = await failureOf(renderChart(chart, { values: { web: { port: "text" } } }));
  expect(error.violations.map(({ valuesPath }) => valuesPath)).toContainEqual(["web", "port"]);
  expect(namesInSchemas(chart, ["web"])).toContain("port");
});

it.each<Mapping>([web({ prefixItems: [{}], items: PORT }), web({ items: [{}, PORT] }, { $schema: DRAFT_7 })])(
  "tells the items of a tuple apart in %j",
  async (schema) => {
    const chart = await chartWith(schema);
    expect([0, 1].map((position) => namesInSchemas(chart, ["web", position]))).toEqual([[], ["port"]]);
  },
);

it.each<Mapping>([
  { patternProperties: { "^x-": PORT, "(": PORT } },
  { additionalProperties: true },
  { $ref: "#/$defs/a", $defs: { a: { $ref: "#" } } },
  { $ref: "other.json#/$defs/a", $defs: { a: web(PORT) } },
])("finds nothing for a key that %j does not describe", async (schema) => {
  expect(schemasAt(await chartWith(schema), ["web"])).toEqual([]);
});
