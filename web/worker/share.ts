import type { SourceFile } from "#core/manifest/model.ts";
import { readManifests } from "#core/manifest/read.ts";
import { holdsSecrets } from "#core/manifest/secrets.ts";
import { parseRules } from "#core/rules/parse.ts";
import type { Run } from "#core/run/run.ts";
import { encodeLink } from "#core/share/encode-link.ts";
import type { LinkPayload } from "#core/share/link.ts";
import { secretRules } from "#core/share/secret-rules.ts";

export function holdSecrets({ request, input }: Run, files: readonly SourceFile[]): boolean {
  const isInput =
    files.length === request.files.length && files.every(({ text }, at) => text === request.files[at]?.text);
  return holdsSecrets(isInput ? input : readManifests(files));
}

/** Whether the rule text may hold a Secret's value. It comes from the page, since the run's is the last valid one. */
export function rulesHoldSecrets(run: Run, rules: string): boolean {
  const isData = (field: unknown): boolean => field === "data" || field === "stringData";
  return (
    // Also in a comment, or in rules that cannot be read.
    /\bstringData\b/.test(rules) ||
    secretRules(parseRules([{ name: "rules", text: rules }])).length > 0 ||
    run.outcomes.some(
      ({ manifest, changes }) =>
        manifest.kind === "Secret" && changes.some(({ path, after }) => after !== undefined && isData(path[0])),
    )
  );
}

export function shareLink(_run: Run, payload: LinkPayload, base: string): string {
  return encodeLink(payload, base);
}
