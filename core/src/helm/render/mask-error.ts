/** An error may quote the values. There is no render to say which are secret, so this goes by the templates that did run. */

import { decodeBytes } from "../../manifest/decode.ts";
import { readManifests } from "../../manifest/read.ts";
import { createMasker, DOTS, isCredentialKey, type Masker, type SecretText, wordsOf } from "../../secrets/masker.ts";
import { mentionsSecret } from "../../secrets/paths.ts";
import { leavesOf, secretTextsOf, secretValues } from "../../secrets/texts.ts";
import type { Mapping } from "../../value/value.ts";
import { type Chart, chartFileAt } from "../chart/chart.ts";
import { ChartError } from "../chart/error.ts";
import { decodeUtf8 } from "../template/bytes.ts";
import { Execution } from "../template/execution.ts";
import { LibraryNeeded } from "../template/function.ts";
import { asChartError } from "./errors.ts";
import type { ChartScope } from "./scope.ts";
import { type LinkedChart, runTemplates } from "./templates.ts";

/** `outputs` is undefined where any value may be meant for a Secret. */
export function maskerOfFailure(values: Mapping, outputs?: readonly string[]): Masker {
  const files = outputs?.filter(mentionsSecret).map((text) => ({ name: "", text })) ?? [];
  const inSecrets = secretTextsOf(readManifests(files));
  const fed = outputs ? secretValues(values, inSecrets) : leavesOf(values);
  const named = leavesOf(values).filter(({ key }) => isCredentialKey(key));
  const lines = [...fed, ...named].flatMap(({ key, text }): SecretText[] =>
    text.split("\n").map((line) => ({ key, text: line })),
  );
  const mask = createMasker([...inSecrets, ...fed, ...named, ...lines, ...lines.flatMap(wordsOf)]);
  // An error quotes a value that it refuses, however short or common that is.
  const quoted = new Set(fed.filter(({ key }) => isCredentialKey(key)).map(({ text }) => text));
  return (text) => mask(text).replace(/(?<=["'`])[^"'`]+(?=["'`])/g, (part) => (quoted.has(part) ? DOTS : part));
}

/** `outputs` takes as long as a render, so it is asked for only if the error quotes a value at all. */
export function maskChartError(error: ChartError, values: Mapping, outputs: () => string[] | undefined): ChartError {
  const { code, reason } = error;
  if (maskerOfFailure(values)(reason) === reason) return error;
  return new ChartError(code, maskerOfFailure(values, code === "limit" ? undefined : outputs())(reason), error);
}

/** What the templates give that do run. Undefined if one that fails may write a Secret. */
export function outputsBesideFailures(
  linked: LinkedChart,
  scopes: readonly ChartScope[],
  chart: Chart,
): string[] | undefined {
  const outputs: string[] = [];
  const execution = new Execution(new Map(chart.generated), undefined);
  for (const entry of linked.entries) {
    try {
      outputs.push(...runTemplates({ ...linked, entries: [entry] }, scopes, execution).values());
    } catch (error) {
      if (error instanceof LibraryNeeded) throw error;
      const failure = asChartError(error, execution.frame, new Map());
      if (!(failure instanceof ChartError) || failure.code === "limit") return undefined;
      execution.frame = undefined;
      const files = [entry.source, failure.file, ...failure.includeChain.map(({ file }) => file)];
      if (
        files.some((file) => file && mentionsSecret(decodeBytes(chartFileAt(chart, file)?.bytes ?? new Uint8Array())))
      )
        return undefined;
    }
  }
  return outputs.map(decodeUtf8);
}

/** A line of a template's output. Of a Secret's, only the key shows, and only if that is the template's own text. */
export function maskOutputLine(output: string, index: number, isTemplateText: boolean, mask: Masker): string {
  const lines = output.split("\n");
  const line = lines[index]?.trim() ?? "";
  const start = lines.findLastIndex((each, at) => at <= index && each.startsWith("---"));
  const end = lines.findIndex((each, at) => at > index && each.startsWith("---"));
  if (!mentionsSecret(lines.slice(start + 1, end === -1 ? undefined : end).join("\n"))) return mask(line);
  return mask((isTemplateText && /^[\w./-]+: /.exec(line)?.[0]) || "") + DOTS;
}
