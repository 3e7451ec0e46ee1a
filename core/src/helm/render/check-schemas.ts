import { ChartError, type SchemaViolation, valuesPathName } from "../chart/error.ts";
import { jsonValuesOf } from "../chart/plain-values.ts";
import { ValuesSchema } from "../chart/schema.ts";
import { decodeUtf8 } from "../template/bytes.ts";
import type { ChartScope } from "./scope.ts";
import type { RenderWarning } from "./types.ts";

const VIOLATIONS_SHOWN = 20;

const schemas = new WeakMap<Uint8Array, ValuesSchema>();

/** Checks each chart's values against its own values.schema.json. */
export function checkSchemas(scopes: readonly ChartScope[]): RenderWarning[] {
  const warnings: RenderWarning[] = [];
  const violations: SchemaViolation[] = [];
  let firstBroken: string | undefined;
  for (const { instance, folder, values, valuesPath } of scopes) {
    const bytes = instance.chart.files.get("values.schema.json");
    if (!bytes) continue;
    const file = `${folder}/values.schema.json`;
    const schema = schemas.get(bytes) ?? new ValuesSchema(bytes, file);
    schemas.set(bytes, schema);
    for (const violation of schema.violations(jsonValuesOf(values))) {
      violations.push({ ...violation, valuesPath: [...valuesPath.map(decodeUtf8), ...violation.valuesPath] });
      firstBroken ??= file;
    }
    for (const address of schema.unchecked) {
      const message = `${file} refers to ${address}, which is not followed, so the values were not checked against it.`;
      warnings.push({ code: "schema-not-checked", message });
    }
  }
  if (violations.length > 0) throw new ChartError("schema", describe(violations), { file: firstBroken, violations });
  return warnings;
}

function describe(violations: readonly SchemaViolation[]): string {
  const all = violations.map(({ valuesPath, message }) => `  ${valuesPathName(valuesPath) || "(the top)"}: ${message}`);
  const lines = [...new Set(all)];
  const rest = lines.length > VIOLATIONS_SHOWN ? [`  and ${lines.length - VIOLATIONS_SHOWN} more`] : [];
  return ["the values do not meet the schema", ...lines.slice(0, VIOLATIONS_SHOWN), ...rest].join("\n");
}
