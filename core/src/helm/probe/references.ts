import type { ValuesKey } from "../values-tree.ts";
import { ANY_KEY, anyOf, descend, type Origin, resultOf, UNKNOWN } from "./origin.ts";
import type { Action, Operand, Pipeline } from "./template.ts";

/** `entries` is printed among labels or annotations, `metadata` beside them, and `mapping` is handled as no text is. */
export type Use = "read" | "entries" | "metadata" | "mapping";

export interface Reference {
  readonly key: ValuesKey;
  readonly use: Use;
}

interface Reader {
  readonly helpers: ReadonlyMap<string, readonly Action[]>;
  readonly note: (origin: Origin, use: Use) => void;
  /** The helpers that are being followed, the outermost first. */
  readonly calls: readonly string[];
  readonly budget: { calls: number };
}

interface Scope {
  readonly dots: Origin[];
  readonly variables: Map<string, Origin>;
}

/** A YAML key in the template's text that is still open, and what becomes of a value that is printed under it. */
interface Block {
  readonly indent: number;
  readonly use: Use;
}

const MOST_CALLS = 2000;
const TAKES_MAPPING = /to\w*(yaml|json)|merge|^(keys|omit|pick)$/i;
const KEY_LINE = /\n([ -]*)(?:([\w./-]+):(?=([ \r]*\n)?)|---)/g;
const BLOCKS = new Map<string, Use>([
  ["labels", "entries"],
  ["annotations", "entries"],
  ["metadata", "metadata"],
]);

/**
 * The values that a template uses, followed through `with`, `range`, variables and the helpers that it includes.
 * A wrong reference costs little: its marker lands nowhere.
 */
export function valuesUsedBy(template: readonly Action[], helpers: Reader["helpers"]): Reference[] {
  const found = new Map<string, Reference>();
  const note = ({ keys }: Origin, use: Use): void => {
    for (const key of keys) found.set(JSON.stringify([use, key]), { key, use });
  };
  follow(template, UNKNOWN, { helpers, note, calls: [], budget: { calls: MOST_CALLS } });
  return [...found.values()];
}

/** Returns what the actions print under no key of their own. */
function follow(actions: readonly Action[], dot: Origin, reader: Reader): Origin {
  const scope: Scope = { dots: [dot], variables: new Map([["$", dot]]) };
  const printed: Origin[] = [];
  let blocks: readonly Block[] = [];
  let isInValue = false;

  for (const action of actions) {
    const { textBefore, keyword, variables, pipeline } = action;
    blocks = keyword === "define" ? [] : blocksAfter(textBefore, blocks);
    const line = textBefore.slice(textBefore.lastIndexOf("\n") + 1).trim();
    if (line || textBefore.includes("\n")) isInValue = line !== "" && !BLOCKS.has(line.slice(0, -1));

    const result = evaluate(pipeline, scope, reader);
    const loopsOverEntries = keyword === "range" && variables.length === 2;
    if (loopsOverEntries) reader.note(result, "mapping");
    if (!isInValue && (loopsOverEntries || (!keyword && variables.length === 0))) {
      const block = blocks.at(-1);
      if (block) reader.note(result, block.use);
      else printed.push(result);
    }
    bind(scope, action, keyword === "range" ? descend(result, [ANY_KEY]) : result);
  }
  return anyOf(printed);
}

function blocksAfter(text: string, before: readonly Block[]): readonly Block[] {
  let blocks = before;
  for (const [, { length: indent } = "", name = "", lineEnd] of text.matchAll(KEY_LINE)) {
    const use = BLOCKS.get(name) ?? (lineEnd === undefined ? undefined : "read");
    blocks = [...blocks.filter((block) => name && block.indent < indent), ...(use ? [{ indent, use }] : [])];
  }
  return blocks;
}

function bind({ dots, variables }: Scope, { keyword, variables: names, reassigns }: Action, to: Origin): void {
  for (const name of names) {
    const earlier = reassigns && variables.get(name);
    variables.set(name, name !== names.at(-1) ? UNKNOWN : earlier ? anyOf([earlier, to]) : to);
  }
  if (keyword === "end") dots.pop();
  else if (keyword && keyword !== "else") dots.push(keyword === "if" ? (dots.at(-1) ?? UNKNOWN) : to);
}

function evaluate(pipeline: Pipeline, scope: Scope, reader: Reader): Origin {
  let piped: Origin[] = [];
  for (const [head = "", ...rest] of pipeline) {
    const operands = [...rest.map((operand) => originOf(operand, scope, reader)), ...piped];
    const isCall = typeof head === "string" && /^[a-z]/.test(head);
    const result = isCall ? call(head, operands, reader) : originOf(head, scope, reader);
    // A merge also fills its first operand.
    if (isCall && /merge/i.test(head) && typeof rest[0] === "string") scope.variables.set(rest[0], result);
    piped = [result];
  }
  return piped[0] ?? UNKNOWN;
}

function call(name: string, operands: readonly Origin[], reader: Reader): Origin {
  if (TAKES_MAPPING.test(name)) reader.note(anyOf(operands), "mapping");
  if (name === "pick") {
    const [picked = UNKNOWN, ...entries] = operands;
    for (const { literal = ANY_KEY } of entries) reader.note(descend(picked, [literal]), "read");
  }
  if (name === "include" || name === "template") {
    const [{ literal: helper = "" } = UNKNOWN, dot = UNKNOWN] = operands;
    const body = reader.helpers.get(helper);
    if (!body || reader.calls.includes(helper) || reader.budget.calls-- <= 0) return UNKNOWN;
    return follow(body, dot, { ...reader, calls: [...reader.calls, helper] });
  }
  const result = resultOf(name, operands);
  reader.note(result, "read");
  return result;
}

function originOf(operand: Operand, scope: Scope, reader: Reader): Origin {
  const read = (base: Origin | undefined, fields: readonly string[]): Origin => {
    const origin = descend(base ?? UNKNOWN, fields);
    reader.note(origin, "read");
    return origin;
  };
  if (typeof operand !== "string") return read(evaluate(operand.pipeline, scope, reader), operand.fields);
  if (/^["`\d]/.test(operand)) return { ...UNKNOWN, literal: operand.replace(/^["`]|["`]$/g, "") };
  const [head = "", ...fields] = operand === "." ? [""] : operand.split(".");
  return read(head === "" ? scope.dots.at(-1) : scope.variables.get(head), fields);
}
