import type { Finding } from "#core/findings/finding.ts";
import { objectKey, ruleKey } from "../engine/keys.ts";

export interface Tally {
  error: number;
  warning: number;
  note: number;
}

export interface ObjectTally extends Tally {
  restarts: boolean;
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
  /** How many objects have their pods replaced. */
  readonly restarts: number;
}

export function tallyFindings(findings: readonly Finding[]): Checks {
  const total = emptyTally();
  const general = emptyTally();
  const byObject = new Map<string, ObjectTally>();
  const byRule = new Map<string, Tally>();
  for (const { check, severity, object, ruleAddress } of findings) {
    const rule = ruleAddress && ruleKey(ruleAddress);
    total[severity]++;
    if (rule !== undefined) entryOf(byRule, rule, emptyTally)[severity]++;
    if (!object) {
      general[severity]++;
      continue;
    }
    const tally = entryOf(byObject, objectKey(object), () => ({
      ...emptyTally(),
      restarts: false,
      rules: new Set<string>(),
    }));
    tally[severity]++;
    tally.restarts ||= check === "restart";
    if (rule !== undefined) tally.rules.add(rule);
  }
  return {
    total,
    general,
    byObject,
    byRule,
    restarts: [...byObject.values()].filter((tally) => tally.restarts).length,
  };
}

export function worstOf(tally: Tally | undefined): "error" | "warning" | undefined {
  if (tally?.error) return "error";
  return tally?.warning ? "warning" : undefined;
}

function emptyTally(): Tally {
  return { error: 0, warning: 0, note: 0 };
}

function entryOf<T>(map: Map<string, T>, key: string, make: () => NoInfer<T>): T {
  const entry = map.get(key) ?? make();
  map.set(key, entry);
  return entry;
}
