import type { RuleEdit } from "#core/findings/finding.ts";
import { Refusal } from "#core/limits.ts";
import type { MetadataField, Operation, Rule } from "#core/rules/model.ts";
import { writeOperation } from "#core/rules/operations.ts";
import { parseRules } from "#core/rules/parse.ts";
import { indentLines } from "#core/yaml/format.ts";
import { splitLines } from "#core/yaml/lines.ts";

const KUBECTL_PAIR = /^(\s*[\w./-]+)=(?:(["'])(.*)\2|(.*?))\s*$/;
const KEY_AND_COLON = /^\s*[^\s#].*:(\s|$)/;

/**
 * Reads what was pasted into a key's field as a rule file would: lines of `key: value`, as a tool's docs give them, with or
 * without `labels:` above them. `key=value` works too. A bare key gives nothing. Throws `Refusal` for bad YAML.
 */
export function readPasted(text: string, field: MetadataField): Operation[] {
  const lines = splitLines(text.trimEnd()).map((line) => {
    const [, key, , quoted, plain] = KUBECTL_PAIR.exec(line) ?? [];
    return key === undefined ? line : `${key}: ${JSON.stringify(quoted ?? plain)}`;
  });
  const content = lines.filter((line) => !/^\s*(#|$)/.test(line));
  if (content.length < 2 && !KEY_AND_COLON.test(content[0] ?? "")) return [];
  const body = lines.slice(lines.findLastIndex((line) => /^\s*(labels|annotations):\s*$/.test(line)) + 1);
  try {
    return readEntries(body, field);
  } catch (error) {
    // A selection often starts at the first letter, so that only the first line lacks the margin.
    const margin = /^\s+/.exec(body[1] ?? "")?.[0];
    if (!margin) throw error;
    return readEntries(body.with(0, margin + body[0]?.trimStart()), field);
  }
}

function readEntries(lines: readonly string[], field: MetadataField): Operation[] {
  const text = `rules:\n- places: pods\n  ${field}:\n${indentLines(lines, 4).join("\n")}\n`;
  const { layers, problems } = parseRules([{ name: "", text }]);
  if (problems[0]) throw new Refusal(problems[0].message);
  return [...(layers[0]?.rules[0]?.[field] ?? [])];
}

/** A key that the rule has already gets the new value. */
export function addOperations(rule: Rule, field: MetadataField, operations: readonly Operation[]): RuleEdit[] {
  return operations.map((operation) => ({
    op: "set",
    path: [...rule.address.path, field, operation.key],
    value: writeOperation(operation),
  }));
}
