import type { Observation } from "../findings/finding.ts";
import type { Outcome } from "../rules/outcome.ts";
import { formatPath } from "../value/path.ts";
import type { Check, CheckContext } from "./check.ts";

export interface Judged {
  readonly observation: Observation;
  readonly introduced: boolean;
}

/** Runs each check, and where it finds something, runs it again without the rules to see what was there before. */
export function runChecks(checks: readonly Check[], context: CheckContext): Judged[] {
  const anyChange = context.outcomes.some((outcome) => outcome.changes.length > 0);
  let bare: CheckContext | undefined;
  return checks.flatMap((check) => {
    const observations = [...check(context)];
    if (!anyChange || observations.length === 0) {
      return observations.map((observation) => ({ observation, introduced: observation.rule !== undefined }));
    }
    bare ??= { ...context, outcomes: context.outcomes.map(unchanged), usage: [] };
    const before = new Set([...check(bare)].map(identityOf));
    return observations.map((observation) => ({ observation, introduced: !before.has(identityOf(observation)) }));
  });
}

function unchanged({ manifest, embedded }: Outcome): Outcome {
  return { manifest, value: manifest.value, changes: [], embedded: embedded.map(unchanged) };
}

function identityOf({ check, object, path, related }: Observation): string {
  return [check, object?.index, object?.embeddedAt?.position, formatPath(path ?? []), related?.[0]?.index].join("\n");
}
