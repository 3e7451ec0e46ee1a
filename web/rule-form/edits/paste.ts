import { code, enumerate, type RuleEdit } from "#core/findings/index.ts";
import { Refusal } from "#core/limits.ts";
import {
  type MetadataField,
  type Operation,
  parseRules,
  type Rule,
  ruleSources,
  writeOperation,
} from "#core/rules/index.ts";
import { formatPath, isMapping, type Path, type Value } from "#core/value/index.ts";
import { indentLines, splitLines, tryReadDocument, YamlError } from "#core/yaml/index.ts";

export interface Pasted {
  readonly entries: readonly { readonly field: MetadataField; readonly operation: Operation }[];
  /** The keys around the labels and annotations, such as `name`. */
  readonly leftOut: readonly string[];
}

const KUBECTL_PAIR = /^(\s*[\w./-]+)=(?:(["'])(.*)\2|(.*?))\s*$/;
const KEY_AND_COLON = /^\s*[^\s#].*:(\s|$)|^\s*\{/;

/** One of several pairs on a line. An annotation's value may hold commas, as in `Prune=false,Replace=true`. */
const ONE_OF_PAIRS: Record<MetadataField, RegExp> = {
  labels: /([\w./-]+=(?:"[^"]*"|'[^']*'|[^\s,]*))(?:[\s,]+|$)/gy,
  annotations: /([\w./-]+=(?:"[^"]*"|'[^']*'|(?!["'])\S*?)),?(?:\s+|$)/gy,
};

/** A key such as `labels`, `matchLabels` or `podAnnotations`. */
const HEADINGS: Record<MetadataField, RegExp> = {
  labels: /^(labels|\w+Labels)$/,
  annotations: /^(annotations|\w+Annotations)$/,
};

/**
 * Reads what was pasted into a key's field as a rule file would. That is lines of `key: value` or `key=value`, which are
 * for `field`, or YAML with `labels:` and `annotations:` in it. A bare key gives nothing. Throws `Refusal` for bad YAML.
 */
export function readPasted(text: string, field: MetadataField): Pasted {
  const lines = splitLines(text.trimEnd());
  const content = lines.filter((line) => !/^\s*(#|$)/.test(line));
  if (content.length < 2 && !KEY_AND_COLON.test(content[0] ?? "") && !KUBECTL_PAIR.test(content[0] ?? "")) {
    return { entries: [], leftOut: [] };
  }
  // A selection often starts at the first letter, so that only the first line lacks the margin.
  const margin = Math.min(...content.slice(1).map((line) => line.search(/\S/)));
  const aligned = content.length > 1 ? lines.with(0, " ".repeat(margin) + lines[0]?.trimStart()) : lines;
  const read = (attempt: readonly string[]): Pasted => readLines(withPairsAsYaml(attempt, field), field);
  try {
    return read(lines);
  } catch (error) {
    if (lines[0] === aligned[0] || !(tryReadDocument(withPairsAsYaml(lines, field).join("\n")) instanceof YamlError)) {
      throw error;
    }
    return read(aligned);
  }
}

function withPairsAsYaml(lines: readonly string[], field: MetadataField): string[] {
  let blockColumn = Number.POSITIVE_INFINITY;
  return lines.flatMap((line) => {
    const column = line.search(/\S/);
    // A block of text, such as a config file in an annotation, stays as it is.
    if (column === -1 || column > blockColumn) return line;
    blockColumn = /:\s+[|>][-+\d]*\s*(#.*)?$/.test(line) ? column : Number.POSITIVE_INFINITY;
    const found = [...line.trim().matchAll(ONE_OF_PAIRS[field])];
    const isAllPairs = found.length > 1 && found.map(([whole]) => whole).join("") === line.trim();
    return (isAllPairs ? found.map(([, pair]) => line.slice(0, column) + pair) : [line]).map((pair) => {
      const [, key, , quoted, plain] = KUBECTL_PAIR.exec(pair) ?? [];
      return key === undefined ? pair : `${key}: ${JSON.stringify(quoted ?? plain)}`;
    });
  });
}

function readLines(lines: readonly string[], field: MetadataField): Pasted {
  const yaml = `${lines.join("\n")}\n`;
  const document = tryReadDocument(yaml);
  const root = document instanceof YamlError ? null : document.value;
  const maps = findMaps(root, []);
  if (maps.length === 0) {
    if (isMapping(root) && isMapping(root.metadata)) throw new Refusal("The text holds no labels or annotations.");
    return { entries: readEntries(lines, field), leftOut: [] };
  }
  const sourceAt = ruleSources(yaml);
  const entries = maps.flatMap(({ field: own, path }) => {
    const alike = maps.filter((map) => map.field === own).map((map) => code(formatPath(map.path)));
    if (alike.length > 1) throw new Refusal(`The text holds ${enumerate(alike)}. Paste one of them.`);
    const source = sourceAt(path);
    if (source === undefined) throw new Refusal(`${code(formatPath(path))} has a YAML anchor or alias. Write it out.`);
    return readEntries(splitLines(source), own);
  });
  return {
    entries,
    leftOut: keysBeside(
      root,
      maps.map(({ path }) => path),
    ),
  };
}

/** The maps of labels and annotations. Where an object's own `metadata` has some, those of its pods do not count. */
function findMaps(value: Value | undefined, parent: Path): { field: MetadataField; path: Path }[] {
  if (!isMapping(value)) return [];
  const own = findMaps(value.metadata, [...parent, "metadata"]);
  if (own.length > 0) return own;
  return Object.entries(value).flatMap(([key, inner]) => {
    const field = (["labels", "annotations"] as const).find((each) => HEADINGS[each].test(key));
    const path = [...parent, key];
    if (!field) return key === "metadata" ? [] : findMaps(inner, path);
    return isMapping(inner) && Object.keys(inner).length > 0 ? { field, path } : [];
  });
}

function keysBeside(value: Value, paths: readonly Path[]): string[] {
  return Object.entries(isMapping(value) ? value : {}).flatMap(([key, inner]) => {
    const below = paths.filter(([first]) => first === key).map((path) => path.slice(1));
    if (below.length === 0) return key;
    return below.some((path) => path.length === 0) ? [] : keysBeside(inner, below);
  });
}

function readEntries(lines: readonly string[], field: MetadataField): Pasted["entries"] {
  const text = `rules:\n- places: pods\n  ${field}:\n${indentLines(lines, 4).join("\n")}\n`;
  const { layers, problems } = parseRules([{ name: "", text }]);
  if (problems[0]) throw new Refusal(problems[0].message);
  return (layers[0]?.rules[0]?.[field] ?? []).map((operation) => ({ field, operation }));
}

/** A key that the rule has already gets the new value. */
export function addOperations(rule: Rule, entries: Pasted["entries"]): RuleEdit[] {
  return entries.map(({ field, operation }) => ({
    op: "set",
    path: [...rule.address.path, field, operation.key],
    value: writeOperation(operation),
  }));
}
