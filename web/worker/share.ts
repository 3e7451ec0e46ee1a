import { readManifests, type SourceFile } from "#core/manifest/index.ts";
import { parseRules } from "#core/rules/index.ts";
import type { Run } from "#core/run/index.ts";
import { holdsSecrets } from "#core/secrets/index.ts";
import {
  decodeLink,
  encodeLink,
  type LeftOut,
  type LinkPayload,
  mayHoldSecretValues,
  type PackedChart,
} from "#core/share/index.ts";
import { isMapping } from "#core/value/index.ts";
import type { Section } from "../../core/src/manifest/index.ts";

/** In anything but a whole manifest, such as values, nothing tells what is secret. */
export function mayHoldSecrets({ request, input }: Run, files: readonly SourceFile[]): boolean {
  const isInput =
    files.length === request.files.length && files.every(({ text }, at) => text === request.files[at]?.text);
  const read = isInput ? input : readManifests(files);
  return !read.files.every(({ sections }) => sections.every(isManifestOrEmpty)) || holdsSecrets(read);
}

function isManifestOrEmpty({ document }: Section): boolean {
  const value = document?.value;
  if (!isMapping(value)) return document !== undefined && (value ?? null) === null;
  return Boolean(value.apiVersion && value.kind) && (isMapping(value.metadata) || Array.isArray(value.items));
}

/** Whether the rule text may hold a Secret's value. It comes from the page, since the run's is the last valid one. */
export function rulesHoldSecrets(_run: Run, text: string): boolean {
  return mayHoldSecretValues(text, parseRules([{ name: "rules", text }]));
}

/** The user's own files in a chart go where the user's values go. */
export async function shareLink(
  _run: Run,
  payload: LinkPayload,
  base: string,
  withValues = false,
): Promise<{ link: string; leftOut?: readonly LeftOut[] }> {
  const bare = async (chart: PackedChart | undefined): Promise<PackedChart | undefined> =>
    chart && !withValues ? ((await (await import("./chart/own-files.ts")).withoutOwnFiles(chart)) ?? chart) : chart;
  const link = encodeLink(
    { ...payload, chart: await bare(payload.chart), againstChart: await bare(payload.againstChart) },
    base,
  );
  // The sender is told just what the receiver will be.
  return { link, leftOut: decodeLink(link).leftOut };
}
