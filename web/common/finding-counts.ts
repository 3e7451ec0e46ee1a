import { type CheckName, type Finding, isFullyChecked } from "#core/findings/index.ts";
import type { Pairing } from "#core/run/index.ts";
import { objectKey, ruleKey } from "./keys.ts";

export interface SeverityCounts {
  error: number;
  warning: number;
  note: number;
}

export interface ObjectFindingCounts extends SeverityCounts {
  readonly checks: Set<CheckName>;
  /** The keys of the rules that are blamed. */
  readonly rules: Set<string>;
}

/** The findings, counted. Their text is asked for card by card. */
export interface FindingCounts {
  readonly total: SeverityCounts;
  /** Of the findings that name no object. */
  readonly general: SeverityCounts;
  readonly byObject: ReadonlyMap<string, ObjectFindingCounts>;
  readonly byRule: ReadonlyMap<string, SeverityCounts>;
  readonly byCheck: ReadonlyMap<CheckName, SeverityCounts>;
  /** How many objects have their pods replaced. */
  readonly restarts: number;
  readonly isFullyChecked: boolean;
  /** With a deployed state: how many objects were compared with it, are new, or are gone. */
  readonly pairing?: Pairing;
}

export function countFindings(findings: readonly Finding[]): FindingCounts {
  const total = noFindings();
  const general = noFindings();
  const byObject = new Map<string, ObjectFindingCounts>();
  const byRule = new Map<string, SeverityCounts>();
  const byCheck = new Map<CheckName, SeverityCounts>();
  for (const { check, severity, object, ruleAddress } of findings) {
    const rule = ruleAddress && ruleKey(ruleAddress);
    total[severity]++;
    entryOf(byCheck, check, noFindings)[severity]++;
    if (rule !== undefined) entryOf(byRule, rule, noFindings)[severity]++;
    if (!object) {
      general[severity]++;
      continue;
    }
    const tally = entryOf(byObject, objectKey(object), () => ({
      ...noFindings(),
      checks: new Set<CheckName>(),
      rules: new Set<string>(),
    }));
    tally[severity]++;
    tally.checks.add(check);
    if (rule !== undefined) tally.rules.add(rule);
  }
  return {
    total,
    general,
    byObject,
    byRule,
    byCheck,
    restarts: [...byObject.values()].filter((tally) => tally.checks.has("restart")).length,
    isFullyChecked: isFullyChecked(findings),
  };
}

export function worstSeverity(tally: SeverityCounts | undefined): "error" | "warning" | undefined {
  if (tally?.error) return "error";
  return tally?.warning ? "warning" : undefined;
}

function noFindings(): SeverityCounts {
  return { error: 0, warning: 0, note: 0 };
}

function entryOf<K, T>(map: Map<K, T>, key: K, make: () => NoInfer<T>): T {
  const entry = map.get(key) ?? make();
  map.set(key, entry);
  return entry;
}
