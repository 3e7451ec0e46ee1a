import type { RawFinding } from "../findings/finding.ts";
import type { Outcome } from "../rules/outcome.ts";
import { formatPath } from "../value/path.ts";
import type { Check, CheckContext } from "./check.ts";

export interface CheckResult {
  readonly finding: RawFinding;
  readonly introduced: boolean;
}

/** Runs each check, and where it finds something, runs it again without the rules to see what was there before. */
export function runChecks(checks: readonly Check[], context: CheckContext): CheckResult[] {
  const anyChange = context.outcomes.some((outcome) => outcome.changes.length > 0);
  let bare: CheckContext | undefined;
  return checks.flatMap((check) => {
    const findings = [...check(context)];
    if (!anyChange || findings.length === 0) {
      return findings.map((finding) => ({ finding, introduced: finding.rule !== undefined }));
    }
    bare ??= { ...context, outcomes: context.outcomes.map(unchanged), usage: [] };
    const before = new Set([...check(bare)].map(identityOf));
    return findings.map((finding) => ({ finding, introduced: !before.has(identityOf(finding)) }));
  });
}

function unchanged({ manifest, embedded }: Outcome): Outcome {
  return { manifest, value: manifest.value, changes: [], embedded: embedded.map(unchanged) };
}

function identityOf({ check, object, path, related, deployedObject }: RawFinding): string {
  const other = related?.[0] ?? deployedObject;
  return [check, object?.index, object?.embeddedAt?.position, formatPath(path ?? []), other?.index].join("\n");
}
