import type { Fix, RawFinding } from "../../findings/finding.ts";
import { code, ruleName } from "../../findings/words.ts";
import { isCommaList } from "../../kinds/well-known.ts";
import type { Manifest } from "../../manifest/model.ts";
import type { Operation, Rule } from "../../rules/model.ts";
import { commaItems } from "../../rules/operations.ts";
import { type Change, didMatch, type RuleUsage } from "../../rules/outcome.ts";
import { toJson } from "../../value/json.ts";
import type { Value } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";

/** `value-lost` for comma-separated annotations. */
export function* overwrittenList({ outcomes, usage }: CheckContext): Iterable<RawFinding> {
  for (const outcome of outcomes.flatMap((outcome) => [outcome, ...outcome.embedded])) {
    for (const change of outcome.changes) {
      const isList = isCommaList(String(change.path.at(-1))) && /annotations$/i.test(String(change.path.at(-2)));
      if (isList && change.after !== undefined) yield* lossesIn(outcome.manifest, change, usage);
    }
  }
}

/** Goes through the value's history, since the rule that dropped an item need not be the last one. */
function* lossesIn(manifest: Manifest, change: Change, usage: readonly RuleUsage[]): Iterable<RawFinding> {
  const key = String(change.path.at(-1));
  const inTheEnd = namesOf(itemsOf(change.after));
  let previous = itemsOf(change.before);
  for (const { rule: writer, value } of [...change.overrode, { rule: change.rule, value: change.after }]) {
    const items = itemsOf(value);
    const kept = namesOf(items);
    const lost = previous.filter((item) => !kept.has(nameOf(item)) && !inTheEnd.has(nameOf(item)));
    previous = items;
    // Removing or emptying the annotation is plainly meant.
    if (lost.length === 0 || items.length === 0) continue;
    const rule = overwriterBehind(writer, key, manifest, usage);
    if (!rule) continue;
    yield {
      check: "value-lost",
      message:
        `${code(lost.join(","))} is lost from ${code(key)}. ` +
        `The annotation is a comma-separated list, and rule ${ruleName(rule)} overwrites it.`,
      remedy: "Write the value as `{ append: ... }`, which keeps the items that are there.",
      object: manifest,
      path: change.path,
      rule,
      fix: appendInstead(rule, key),
    };
  }
}

function operationOn(rule: Rule, key: string): Operation | undefined {
  return rule.annotations.find((operation) => operation.key === key);
}

/** An `append` drops nothing, so then the cause is an earlier rule that it built on. */
function overwriterBehind(
  writer: Rule,
  key: string,
  manifest: Manifest,
  usage: readonly RuleUsage[],
): Rule | undefined {
  if (operationOn(writer, key)?.op !== "append") return writer;
  const rules = usage
    .filter((each) => each.rule.order <= writer.order && didMatch(each, manifest))
    .map(({ rule }) => rule);
  const setter = rules.findLast((rule) => operationOn(rule, key)?.op === "set");
  return setter ?? rules.findLast(({ patch }) => patch && toJson(patch).includes(key));
}

function appendInstead(rule: Rule, key: string): Fix | undefined {
  const operation = operationOn(rule, key);
  if (operation?.op !== "set") return undefined;
  const items = itemsOf(operation.value);
  const value = { append: items.length === 1 ? items.join() : items };
  return {
    title: "Append instead of overwriting",
    file: rule.address.file,
    edits: [{ op: "set", path: [...rule.address.path, "annotations", key], value }],
  };
}

function itemsOf(value: Value | undefined): string[] {
  return typeof value === "string" ? commaItems(value) : [];
}

/** `Prune=confirm` takes the place of `Prune=false`, and nothing is lost by that. */
function nameOf(item: string): string {
  return item.replace(/=.*/s, "");
}

function namesOf(items: readonly string[]): Set<string> {
  return new Set(items.map(nameOf));
}
