import { SEVERITY_OF, type Severity } from "../findings/catalog.ts";
import type { Finding, ObjectRef, Observation, RuleAddress } from "../findings/finding.ts";
import { describeObject, refOf } from "../manifest/describe.ts";
import { lineOf } from "../manifest/position.ts";
import { editedDocuments, rewriteSection } from "../manifest/write.ts";
import type { Rule, RuleProblem, RuleSet } from "../rules/model.ts";
import { changeAt, type Outcome } from "../rules/outcome.ts";
import { followPath } from "../value/diff.ts";
import { formatPath, type Path, startsWith } from "../value/path.ts";
import { remember } from "../value/remember.ts";

export interface FindingContext {
  readonly outcomes: readonly Outcome[];
  readonly ruleSet: RuleSet;
}

/** Gives an observation its severity and its line, as plain data. */
export function toFinding(
  { outcomes, ruleSet }: FindingContext,
  observation: Observation,
  introduced: boolean,
): Finding {
  const { check, object, path, rule, related, fix, location } = observation;
  const outcome = object && outcomeOf(outcomes, object);
  const accepted = introduced && acceptedBy(ruleSet, observation);
  return {
    check,
    severity: accepted ? "note" : SEVERITY_OF[check],
    introduced,
    object: object ? refOf(object) : null,
    path: path?.length ? formatPath(path) : null,
    file: location?.file ?? outcome?.manifest.file ?? null,
    line: location?.line ?? (outcome ? lineOf(outcome.manifest, pathInInput(outcome, path ?? [])) : null),
    rule: rule?.id ?? null,
    message: observation.message,
    remedy: observation.remedy,
    ...(rule && { ruleAddress: rule.address }),
    ...(related?.length && { related: related.map(refOf) }),
    ...(fix && { fix }),
  };
}

function acceptedBy(ruleSet: RuleSet, { rule, check }: Observation): boolean {
  return rulesByAddress(ruleSet).get(rule?.address)?.accept.includes(check) ?? false;
}

const rulesByAddress = remember(
  (ruleSet: RuleSet) =>
    new Map<RuleAddress | undefined, Rule>(
      ruleSet.layers.flatMap((layer) => layer.rules.map((rule) => [rule.address, rule])),
    ),
);

function outcomeOf(outcomes: readonly Outcome[], { index, embeddedAt }: ObjectRef): Outcome | undefined {
  const host = outcomes[index];
  return (
    (embeddedAt && host?.embedded.find(({ manifest }) => manifest.embeddedAt?.position === embeddedAt.position)) || host
  );
}

/** A patch may have shifted list items. A path through a new item ends at its list. */
function pathInInput(outcome: Outcome, path: Path): Path {
  if (!path.some((step) => typeof step === "number")) return path;
  return followPath(outcome.value, outcome.manifest.value, path) ?? pathInInput(outcome, path.slice(0, -1));
}

export function problemObservation({ message, file, line }: RuleProblem): Observation {
  const remedy = "Mend the rule file. No rule is applied until then.";
  return {
    check: message.includes("the limit of") ? "limit" : "invalid-rules",
    message,
    remedy,
    location: { file, line },
  };
}

/** Only the writer knows where an alias has to be written out, so it runs here for the few documents that have one. */
export function* observeExpansions(outcomes: readonly Outcome[]): Generator<Observation> {
  const withAliases = outcomes.filter(({ manifest }) => manifest.section.document?.aliases.size);
  for (const [section, value] of editedDocuments(withAliases)) {
    const neighbours = withAliases.filter(({ manifest }) => manifest.section === section);
    for (const written of rewriteSection(section, value).expanded) {
      const outcome = neighbours.find(({ manifest }) => startsWith(written, manifest.root));
      if (!outcome) continue;
      const path = written.slice(outcome.manifest.root.length);
      yield {
        check: "alias-expanded",
        object: outcome.manifest,
        path,
        rule: (changeAt(outcome, path) ?? outcome.changes[0])?.rule,
        message: `The alias in \`${formatPath(path)}\` of ${describeObject(outcome.manifest)} is written out, so that the edit reaches only its own place.`,
        remedy: "Nothing to do.",
      };
    }
  }
}

const RANK: Record<Severity, number> = { error: 0, warning: 1, note: 2 };

/** Findings about no object come first, then object by object, the gravest first. */
export function inReadingOrder(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) => (a.object?.index ?? -1) - (b.object?.index ?? -1) || RANK[a.severity] - RANK[b.severity],
  );
}
