import { createContext } from "react";
import type { Rule, RuleSet } from "#core/rules/index.ts";

/** The id of the rule, or of the rule set, that the drafts of the rows inside belong to. */
export const DraftOwner = createContext("");

interface KnownRule {
  readonly id: string;
  readonly order: number;
  readonly title: string | undefined;
  readonly content: string;
  readonly isGone: boolean;
}

/** From the surest sign that two rules are one and the same, to the weakest. */
const SIGNS: readonly ((rule: Omit<KnownRule, "id">) => string | undefined)[] = [
  ({ content, order, isGone }) => (isGone ? undefined : `${order} ${content}`),
  ({ content }) => content,
  ({ title, isGone }) => (isGone ? undefined : title),
  ({ order, isGone }) => (isGone ? undefined : `${order}`),
];

const MAX_GONE = 50;

let lastId = 0;

/** A rule file has no ids. These follow each rule through edits, moves and undo, in the form or in the text. */
export class RuleIds {
  readonly id = `${++lastId}`;
  private known: readonly KnownRule[] = [];
  private last: { readonly ruleSet: RuleSet; readonly ids: readonly string[] } | undefined;

  /** By each rule's `order`. */
  of(ruleSet: RuleSet): readonly string[] {
    if (this.last?.ruleSet === ruleSet) return this.last.ids;
    const rules = ruleSet.layers
      .flatMap((layer) => layer.rules)
      .map((rule) => ({ order: rule.order, title: rule.title, content: contentOf(rule), isGone: false }));
    const unmatched = new Set(this.known);
    const found = new Map<number, string>();
    for (const signOf of SIGNS) {
      const bySign = new Map([...unmatched].reverse().map((old) => [signOf(old), old]));
      bySign.delete(undefined);
      for (const rule of rules.filter(({ order }) => !found.has(order))) {
        const old = bySign.get(signOf(rule));
        if (old && unmatched.delete(old)) found.set(rule.order, old.id);
      }
    }
    const present = rules.map((rule) => ({ ...rule, id: found.get(rule.order) ?? `${++lastId}` }));
    this.known = [...present, ...[...unmatched].slice(0, MAX_GONE).map((rule) => ({ ...rule, isGone: true }))];
    this.last = { ruleSet, ids: present.map(({ id }) => id) };
    return this.last.ids;
  }
}

/** What a rule says, wherever it appears. */
function contentOf({ id, name, layerName, address, order, location, ...content }: Rule): string {
  return JSON.stringify(content, (_key, value) => (typeof value === "bigint" ? `${value}` : value));
}

const bySavedSet = new Map<string, RuleIds>();
let open: { readonly serial: number; readonly ids: RuleIds } | undefined;

/** A saved rule set has the same ids, and so the same drafts, when it is opened again. */
export function idsOfRuleSet(id: string | null, serial: number): RuleIds {
  if (open?.serial !== serial) open = { serial, ids: bySavedSet.get(id ?? "") ?? new RuleIds() };
  if (id !== null) bySavedSet.set(id, open.ids);
  return open.ids;
}
