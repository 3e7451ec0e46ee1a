import { notText } from "../apiserver/metadata/maps.ts";
import type { MetadataError } from "../apiserver/metadata/metadata-error.ts";
import { metadataErrors, syntaxErrors } from "../apiserver/metadata/validate-metadata.ts";
import type { RawFinding } from "../findings/finding.ts";
import { code } from "../findings/words.ts";
import { kindId } from "../kinds/kind.ts";
import { changeAt, type Outcome } from "../rules/outcome.ts";
import { formatPath, startsWith } from "../value/path.ts";
import { textAt, valueAt } from "../value/value.ts";
import type { CheckContext } from "./check.ts";
import { isInMetadataMap, quoteFix } from "./quote-fix.ts";
import { submissionsOf } from "./submissions.ts";

/** kubectl cannot read `.inf` or `.nan` anywhere, not even in a map that the server does not look at. */
function notFinite({ manifest, value }: Outcome): MetadataError[] {
  return (manifest.section.document?.warnings ?? []).flatMap((warning) => {
    if (warning.type !== "not-finite" || !startsWith(warning.path, manifest.root)) return [];
    const path = warning.path.slice(manifest.root.length);
    const current = valueAt(value, path);
    const remains = typeof current === "number" && !Number.isFinite(current) && isInMetadataMap(path);
    return remains ? notText(path, code(String(path.at(-1))), current) : [];
  });
}

/** A template is not a manifest yet, so only what a rule wrote into it is judged, and no template action. */
function errorsInEmbedded({ manifest, value, changes }: Outcome): MetadataError[] {
  if (changes.length === 0) return [];
  return syntaxErrors(value, kindId(manifest), true).filter(({ path }) => {
    const isWritten = changes.some((change) => change.after !== undefined && startsWith(path, change.path));
    return isWritten && !`${path.at(-1)} ${textAt(value, path)}`.includes("{{");
  });
}

function toFinding(outcome: Outcome, { path, summary, reason, remedy }: MetadataError): RawFinding {
  const rule = changeAt(outcome, path)?.rule;
  const message = `This ${outcome.manifest.kind} would be refused: ${summary}. ${reason}`;
  return { check: "invalid-metadata", message, remedy, object: outcome.manifest, path, rule };
}

export function* invalidMetadata(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  for (const { outcome, submission } of submissionsOf(context, outcomes)) {
    const reported = new Set<string>();
    for (const error of [...metadataErrors(submission), ...notFinite(outcome)]) {
      const id = formatPath(error.path) + error.summary;
      if (reported.has(id)) continue;
      reported.add(id);
      const finding = toFinding(outcome, error);
      const canQuote = error.needsQuotes && !finding.rule;
      yield { ...finding, fix: canQuote ? quoteFix(context, outcome.manifest, error.path) : undefined };
    }
    for (const embedded of outcome.embedded)
      yield* errorsInEmbedded(embedded).map((error) => toFinding(embedded, error));
  }
}
