import { isCommaList } from "../src/kinds/index.ts";
import { Refusal } from "../src/limits.ts";
import type { MetadataField } from "../src/rules/index.ts";
import type { Value } from "../src/value/index.ts";
import { formatYaml, readYaml, typePlain, YamlError } from "../src/yaml/index.ts";

export interface OneLineRule {
  readonly field: MetadataField;
  /** `KIND key: value`. */
  readonly text: string;
}

const FLAG_OF = { labels: "--label-kind", annotations: "--annotate-kind" } as const;

/** The rule file that one-line rules stand for. Throws `Refusal`. */
export function oneLineRules(flags: readonly OneLineRule[]): string {
  return formatYaml({ version: 1, layers: [{ name: "command line", rules: flags.map(toRule) }] });
}

function toRule({ field, text }: OneLineRule): Value {
  const flag = `${FLAG_OF[field]} '${text}'`;
  const [, kinds, key, rest] = /^\s*([^\s:=]+)\s+["']?([^\s:="']+)["']?\s*[:=]([\s\S]*)$/.exec(text) ?? [];
  if (!kinds || !key)
    throw new Refusal(`${flag} is not of the form 'KIND key: value', such as 'Deployment team: platform'.`);
  const value = readValue(rest?.trim() ?? "", flag);
  const appends = field === "annotations" && value !== null && isCommaList(key);
  return {
    name: `${kinds} ${key}`,
    match: { kinds: kinds.split(",").filter((kind) => kind !== "") },
    [field]: { [key]: appends ? { append: value } : value },
  };
}

/** Text as typed, as in a rule file. Only quotes around the whole value are read as YAML. */
function readValue(text: string, flag: string): string | null {
  if (text === "") throw new Refusal(`${flag} has no value. Write "" for the empty text, or null to remove the key.`);
  if (!/^["']/.test(text)) return typePlain(text) === null ? null : text;
  try {
    const value = readYaml(text);
    return typeof value === "string" ? value : text;
  } catch (error) {
    throw error instanceof YamlError ? new Refusal(`The value in ${flag} cannot be read: ${error.message}.`) : error;
  }
}
