import fc from "fast-check";
import { Document, isCollection, isPair, isScalar, visit } from "yaml";
import type { Path } from "../src/value/path.ts";
import { removeAt, setAt } from "../src/value/update.ts";
import { isList, isMapping, type Mapping, type Value, valueAt } from "../src/value/value.ts";

const AWKWARD = [
  ...["", " ", "on", "No", "null", "~", "1.10", "0755", "1e3", "1_000", "12:30", "2024-01-01", "<<", "=", "-", "---"],
  ...[
    "a: b",
    "a #b",
    "#",
    "[x]",
    "{x}",
    "x,y",
    "*x",
    "&x",
    "!x",
    "it's",
    'say "x"',
    "back\\slash",
    "tab\there",
    "é日本🙂",
  ],
  ...[
    "one\ntwo",
    "one\ntwo\n",
    "one\n\n  two\n",
    "one\n\n",
    " lead\nx",
    "\n",
    "x \ny",
    "a\r\nb",
    "\u0085",
    "\u2028",
    "\u0007",
  ],
];
const word = fc.stringMatching(/^[a-d]{1,2}$/);
const awkwardText = fc.oneof(word, fc.constantFrom(...AWKWARD), fc.string({ maxLength: 6 }));
const key = fc.oneof(
  { arbitrary: word, weight: 8 },
  fc.constantFrom("name", "a.b/c", "on", "8080", "constructor", "x y"),
);

function valuesOf(text: fc.Arbitrary<string>): { value: fc.Arbitrary<Value>; mapping: fc.Arbitrary<Mapping> } {
  return fc.letrec<{ value: Value; mapping: Mapping }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      text,
      fc.constantFrom(null, true, 0, 7, -1.5),
      tie("mapping"),
      tie("mapping"),
      fc.array(tie("value"), { maxLength: 3 }),
    ),
    mapping: fc.array(fc.tuple(key, tie("value")), { maxLength: 4 }).map((entries) => Object.fromEntries(entries)),
  }));
}

export const anyValue = valuesOf(awkwardText).value;

/** The other library does not escape what YAML 1.1 takes for a line break. */
const printable = valuesOf(awkwardText.filter((text) => !/[\u0085\u2028]/.test(text)));

/** A document in a mix of styles, printed by another library than the one under test. */
export const anyDocument: fc.Arbitrary<string> = fc
  .record({
    value: fc.record({ a: printable.mapping, b: printable.value, c: printable.mapping }, { noNullPrototype: true }),
    dice: fc.infiniteStream(fc.nat(19)),
    indent: fc.constantFrom(2, 2, 3, 4),
    indentSeq: fc.boolean(),
    style: fc.constantFrom("block", "block", "mixed", "flow", "json", "tight-json", "anchors", "explicit-keys"),
    crlf: fc.nat(4),
    finalBreak: fc.nat(4),
  })
  .map(({ value, dice, indent, indentSeq, style, crlf, finalBreak }) => {
    const roll = (): number => dice.next().value;
    const shared = style === "anchors" ? { ...value, again: Object.values(value), "<<": value.a } : value;
    const withMerge = "<<" in shared && !isMapping(shared["<<"]) ? removeAt(shared as Mapping, ["<<"]) : shared;
    const document = new Document(withMerge, { version: "1.1", aliasDuplicateObjects: style === "anchors" });
    visit(document, (position, node, path) => {
      if (isCollection(node)) node.flow = style === "flow" || (style === "mixed" && roll() < 6);
      if (!isScalar(node) || String(node.value).includes("\n")) return;
      if (position === "key" && isPair(path.at(-1)) && roll() === 0) node.spaceBefore = true;
      if (roll() < 2) node[position === "key" ? "commentBefore" : "comment"] = " note";
      if (typeof node.value === "string" && node.value !== "<<" && roll() < 3)
        node.type = roll() < 10 ? "QUOTE_SINGLE" : "QUOTE_DOUBLE";
    });
    const printed = document.toString({ indent, indentSeq, directives: false, lineWidth: style === "flow" ? 30 : 0 });
    const explicit = (line: string, margin: string, name: string): string =>
      roll() < 8 ? `${margin}? ${name}${roll() < 8 ? " # note" : ""}\n${margin}:` : line;
    const yaml = style === "explicit-keys" ? printed.replace(/^( *)([a-d]{1,2}):(?=[ \n])/gm, explicit) : printed;
    const text = style.endsWith("json") ? `${JSON.stringify(value, null, style === "json" ? indent : 0)}\n` : yaml;
    const ended = finalBreak === 0 ? text.replace(/(?<!\n)\n$/, "") : text;
    return crlf === 0 ? ended.replaceAll("\n", "\r\n") : ended;
  });

export interface Mutation {
  readonly action: "replace" | "remove" | "add" | "append-line";
  readonly target: number;
  readonly key: string;
  readonly value: Value;
}

export const anyMutation: fc.Arbitrary<Mutation> = fc.record({
  action: fc.constantFrom("replace", "remove", "add", "add", "append-line"),
  target: fc.nat(1000),
  key,
  value: anyValue,
});

function pathsOf(value: Value, path: Path = []): Path[] {
  const children = isList(value) ? [...value.entries()] : isMapping(value) ? Object.entries(value) : [];
  return [path, ...children.flatMap(([step, item]) => pathsOf(item, [...path, step]))];
}

/** The value after a mutation, and the path below which it made its change. */
export function mutate(root: Value, { action, target, key, value }: Mutation): { value: Value; path: Path } {
  const paths = pathsOf(root);
  const path = paths[target % paths.length] ?? [];
  const old = valueAt(root, path);
  if (action === "append-line" && typeof old === "string") return { value: setAt(root, path, `first\n${old}`), path };
  if (action === "remove" && path.length > 0) return { value: removeAt(root, path), path };
  if (action === "replace" && path.length > 0) return { value: setAt(root, path, value), path };
  if (isList(old)) return { value: setAt(root, path, old.toSpliced(target % (old.length + 1), 0, value)), path };
  return { value: setAt(root, [...path, key], value), path: isMapping(old) ? [...path, key] : path };
}
