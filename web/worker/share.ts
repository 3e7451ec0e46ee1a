import type { SourceFile } from "#core/manifest/model.ts";
import { readManifests } from "#core/manifest/read.ts";
import { parseRules } from "#core/rules/parse.ts";
import type { Run } from "#core/run/run.ts";
import { holdsSecrets } from "#core/secrets/documents.ts";
import { encodeLink } from "#core/share/encode-link.ts";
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

export function shareLink(_run: Run, payload: LinkPayload, base: string): string {
  return encodeLink(payload, base);
}
