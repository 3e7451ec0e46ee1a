import type { Observation } from "../findings/finding.ts";
import { code } from "../findings/words.ts";
import { kindId } from "../kinds/kind.ts";
import { changeAt, type Outcome } from "../rules/outcome.ts";
import type { Fault } from "../server/metadata/fault.ts";
import { metadataFaults, syntaxFaults } from "../server/metadata/faults.ts";
import { notText } from "../server/metadata/maps.ts";
import { formatPath, startsWith } from "../value/path.ts";
import { textAt, valueAt } from "../value/value.ts";
import type { CheckContext } from "./check.ts";
import { isInMetadataMap, quoteFix } from "./quote-fix.ts";
import { submissionsOf } from "./submissions.ts";

/** kubectl cannot read `.inf` or `.nan` anywhere, not even in a map that the server does not look at. */
function notFinite({ manifest, value }: Outcome): Fault[] {
  return (manifest.section.document?.oddities ?? []).flatMap((oddity) => {
    if (oddity.type !== "not-finite" || !startsWith(oddity.path, manifest.root)) return [];
    const path = oddity.path.slice(manifest.root.length);
    const current = valueAt(value, path);
    const remains = typeof current === "number" && !Number.isFinite(current) && isInMetadataMap(path);
    return remains ? notText(path, code(String(path.at(-1))), current) : [];
  });
}

/** A template is not a manifest yet, so only what a rule wrote into it is judged, and no template action. */
function faultsInEmbedded({ manifest, value, changes }: Outcome): Fault[] {
  if (changes.length === 0) return [];
  return syntaxFaults(value, kindId(manifest), true).filter(({ path }) => {
    const isWritten = changes.some((change) => change.after !== undefined && startsWith(path, change.path));
    return isWritten && !`${path.at(-1)} ${textAt(value, path)}`.includes("{{");
  });
}

function observe(outcome: Outcome, { path, summary, reason, remedy }: Fault): Observation {
  const rule = changeAt(outcome, path)?.rule;
  const message = `This ${outcome.manifest.kind} would be refused: ${summary}. ${reason}`;
  return { check: "invalid-metadata", message, remedy, object: outcome.manifest, path, rule };
}

export function* invalidMetadata(context: CheckContext): Iterable<Observation> {
  for (const { outcome, submission } of submissionsOf(context)) {
    const reported = new Set<string>();
    for (const fault of [...metadataFaults(submission), ...notFinite(outcome)]) {
      const id = formatPath(fault.path) + fault.summary;
      if (reported.has(id)) continue;
      reported.add(id);
      const observation = observe(outcome, fault);
      const canQuote = fault.needsQuotes && !observation.rule;
      yield { ...observation, fix: canQuote ? quoteFix(context, outcome.manifest, fault.path) : undefined };
    }
    for (const embedded of outcome.embedded) yield* faultsInEmbedded(embedded).map((fault) => observe(embedded, fault));
  }
}
