import type { SourceFile } from "#core/manifest/model.ts";
import { readManifests } from "#core/manifest/read.ts";
import { parseRules } from "#core/rules/parse.ts";
import type { Run } from "#core/run/run.ts";
import { holdsSecrets } from "#core/secrets/documents.ts";
import { decodeLink } from "#core/share/decode-link.ts";
import { encodeLink } from "#core/share/encode-link.ts";
import type { LeftOut, PackedChart } from "#core/share/inputs.ts";
import type { LinkPayload } from "#core/share/link.ts";
import { mayHoldSecretValues } from "#core/share/secret-rules.ts";

export function holdSecrets({ request, input }: Run, files: readonly SourceFile[]): boolean {
  const isInput =
    files.length === request.files.length && files.every(({ text }, at) => text === request.files[at]?.text);
  return holdsSecrets(isInput ? input : readManifests(files));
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
