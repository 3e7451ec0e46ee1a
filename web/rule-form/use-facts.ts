import { useCheckedQuery, useQuery } from "../engine/use-query.ts";
import type { RuleFindings, RuleReach } from "./engine/reach.ts";

export type RuleFacts = RuleReach & RuleFindings;

const NO_FINDINGS: RuleFindings = { errors: 0, warnings: 0, acceptable: [], refusedPlaces: [] };

/** What the engine knows of each rule that ran, by its `order`. Findings follow a moment behind. */
export function useRuleFacts(): ReadonlyMap<number, RuleFacts> {
  const reach = useQuery("form", "ruleReach").answer ?? [];
  const findings = useCheckedQuery("form", "ruleFindings").answer;
  return new Map([...reach].map(([order, facts]) => [order, { ...facts, ...(findings?.get(order) ?? NO_FINDINGS) }]));
}
