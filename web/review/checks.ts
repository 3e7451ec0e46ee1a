import type { CheckName } from "#core/findings/catalog.ts";
import type { Finding } from "#core/findings/finding.ts";
import { objectKey, ruleKey } from "../engine/keys.ts";

export interface Tally {
  error: number;
  warning: number;
  note: number;
}

export interface ObjectTally extends Tally {
  readonly checks: Set<CheckName>;
  /** The keys of the rules that are blamed. */
  readonly rules: Set<string>;
}

/** The findings, counted. Their text is asked for card by card. */
export interface Checks {
  readonly total: Tally;
  /** Of the findings that name no object. */
  readonly general: Tally;
  readonly byObject: ReadonlyMap<string, ObjectTally>;
  readonly byRule: ReadonlyMap<string, Tally>;
  readonly byCheck: ReadonlyMap<CheckName, Tally>;
  /** How many objects have their pods replaced. */
  readonly restarts: number;
}

export function tallyFindings(findings: readonly Finding[]): Checks {
  const total = emptyTally();
  const general = emptyTally();
  const byObject = new Map<string, ObjectTally>();
  const byRule = new Map<string, Tally>();
  const byCheck = new Map<CheckName, Tally>();
  for (const { check, severity, object, ruleAddress } of findings) {
    const rule = ruleAddress && ruleKey(ruleAddress);
    total[severity]++;
    entryOf(byCheck, check, emptyTally)[severity]++;
    if (rule !== undefined) entryOf(byRule, rule, emptyTally)[severity]++;
    if (!object) {
      general[severity]++;
      continue;
    }
    const tally = entryOf(byObject, objectKey(object), () => ({
      ...emptyTally(),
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
  };
}

export function worstOf(tally: Tally | undefined): "error" | "warning" | undefined {
  if (tally?.error) return "error";
  return tally?.warning ? "warning" : undefined;
}

function emptyTally(): Tally {
  return { error: 0, warning: 0, note: 0 };
}

function entryOf<K, T>(map: Map<K, T>, key: K, make: () => NoInfer<T>): T {
  const entry = map.get(key) ?? make();
  map.set(key, entry);
  return entry;
}
