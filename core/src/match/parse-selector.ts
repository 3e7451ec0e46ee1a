import { Refusal } from "../limits.ts";
import type { Selector, SelectorRequirement } from "./selector.ts";

type Field = "labels" | "annotations";

const KEY = /^[\w./-]+/;
const COMPARISON = /^(==|=|!=|>|<)/;
const SET = /^(in|notin)\s*\(([^()]*)\)$/;
const LABEL_VALUE = /^[\w.-]*$/;

/**
 * Reads a selector as `kubectl -l` takes it. Annotation values are free text, so only for labels are values checked.
 * Throws a `Refusal` that names the cause.
 */
export function parseSelector(text: string, field: Field = "annotations"): Selector {
  if (text.trim() === "") throw new Refusal("The selector is empty. Write one such as `app=web`.");
  return splitTerms(text).map((term) => {
    const requirement = parseTerm(term.trim());
    if (field === "labels") requirement.values.forEach(checkLabelValue);
    return requirement;
  });
}

/** Splits at the commas outside parentheses. */
function splitTerms(text: string): string[] {
  const terms: string[] = [];
  let start = 0;
  let inSet = false;
  for (const { 0: mark, index } of text.matchAll(/[(),]/g)) {
    if (mark !== ",") inSet = mark === "(";
    else if (!inSet) {
      terms.push(text.slice(start, index));
      start = index + 1;
    }
  }
  if (inSet) throw new Refusal("The selector has a `(` that is never closed.");
  return [...terms, text.slice(start)];
}

function parseTerm(term: string): SelectorRequirement {
  if (term === "") throw new Refusal("The selector has a comma with nothing before or after it.");
  const negated = term.startsWith("!");
  const body = negated ? term.slice(1).trimStart() : term;
  const key = KEY.exec(body)?.[0];
  if (key === undefined) throw new Refusal(`In the selector, \`${term}\` does not start with a key.`);
  const rest = body.slice(key.length).trimStart();
  if (rest === "") return { key, operator: negated ? "DoesNotExist" : "Exists", values: [] };
  if (negated) throw new Refusal(`In the selector, \`!${key}\` takes no value. For "is not", write \`${key}!=value\`.`);

  const comparison = COMPARISON.exec(rest)?.[0];
  if (comparison) return parseComparison(key, comparison, rest.slice(comparison.length).trim());
  const [, word, items] = SET.exec(rest) ?? [];
  if (items !== undefined) {
    return { key, operator: word === "in" ? "In" : "NotIn", values: items.split(",").map((item) => oneWord(item)) };
  }
  throw new Refusal(`In the selector, \`${term}\` cannot be read. ${hintFor(key, rest)}`);
}

function parseComparison(key: string, comparison: string, text: string): SelectorRequirement {
  const value = oneWord(text);
  if (comparison !== ">" && comparison !== "<") {
    return { key, operator: comparison === "!=" ? "NotIn" : "In", values: [value] };
  }
  if (!/^\d+$/.test(value)) throw new Refusal(`In the selector, \`${key}${comparison}\` needs a whole number.`);
  return { key, operator: comparison === ">" ? "Gt" : "Lt", values: [value] };
}

function oneWord(text: string): string {
  const value = text.trim();
  if (/[\s()]/.test(value)) {
    throw new Refusal(
      `In the selector, \`${value}\` is not one value. Put commas between conditions, as in \`a=b,c in (d,e)\`.`,
    );
  }
  if (/^["']/.test(value)) throw new Refusal(`In the selector, write \`${value}\` without its quotes.`);
  return value;
}

function checkLabelValue(value: string): void {
  if (LABEL_VALUE.test(value)) return;
  const hint = /[*?|]/.test(value) ? " Selectors know no patterns: list the values, as in `key in (a,b)`." : "";
  throw new Refusal(`In the selector, \`${value}\` cannot be the value of a label.${hint}`);
}

function hintFor(key: string, rest: string): string {
  if (rest.startsWith(":")) return `Write \`${key}=${rest.slice(1).trim()}\`, with \`=\` for the colon.`;
  if (/^(not\s*)?in\b/i.test(rest)) return `Write \`${key} in (a,b)\` or \`${key} notin (a,b)\`.`;
  if (/^[*?]/.test(rest)) return "A key is written in full, since selectors know no patterns.";
  return "After a key comes `=`, `!=`, `in (a,b)`, `notin (a,b)` or a comma.";
}
