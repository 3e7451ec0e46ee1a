import fc from "fast-check";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { seeded } from "../../test/seed.ts";
import { formatPath } from "../value/path.ts";
import { removeAt, setAt } from "../value/update.ts";
import { rewriteKeepingAliases } from "./keep-aliases.ts";
import { readDocument, readYaml } from "./read.ts";

/** Each edit is a dotted path to set to `x`, or with a minus to remove. */
function edit(text, edits) {
  const document = readDocument(text);
  const pathOf = (each) => each.split(".").map((step) => (/^\d$/.test(step) ? Number(step) : step));
  const after = edits.reduce(
    (value, each) => (each.startsWith("-") ? removeAt(value, pathOf(each.slice(1))) : setAt(value, pathOf(each), "x")),
    document.value,
  );
  const rewrite = rewriteKeepingAliases(document, after);
  expect([readYaml(rewrite.text), parse(rewrite.text, { merge: true })], rewrite.text).toEqual([after, after]);
  expect(rewrite.reprinted, text).toBe(false);
  return rewrite;
}

const A = "a: &l\n  k: v\n";
const DEEP = "a: &l\n  m:\n    k: v\n";

it.each([
  ["a key at the alias", `${A}b: *l # why\n`, ["b.t"], `${A}b: # why\n  <<: *l\n  t: x\n`],
  ["another value at the alias", `${A}b: *l\n`, ["b.k"], `${A}b:\n  <<: *l\n  k: x\n`],
  ["an alias in a list", `${A}b:\n  - *l\n`, ["b.0.t"], `${A}b:\n  - <<: *l\n    t: x\n`],
  ["an alias in braces", `${A}b: { c: *l }\n`, ["b.c.t"], `${A}b: { c: {<<: *l, t: x} }\n`],
  ["the same key at both", `${A}b: *l\nc:\n  <<: *l\n`, ["a.t", "b.t", "c.t"], `${A}  t: x\nb: *l\nc:\n  <<: *l\n`],
  ["the same key deep in both", `${DEEP}b:\n  <<: [*l]\n`, ["a.m.t", "b.m.t"], `${DEEP}    t: x\nb:\n  <<: [*l]\n`],
  ["another value at the anchor", `${A}b:\n  <<: *l\n`, ["a.k"], "a: &l\n  k: x\nb:\n  <<: *l\n  k: v\n"],
  ["a key that the anchor loses", `${A}  j: w\nb: *l\n`, ["-a.j"], `${A}b:\n  <<: *l\n  j: w\n`],
  ["a key at the anchor alone", `${A}b: *l\n`, ["a.t"], "a:\n  <<: &l\n    k: v\n  t: x\nb: *l\n"],
  ["a key at an anchor in braces", "{ a: &l { k: v }, b: *l }\n", ["a.t"], "{ a: {<<: &l { k: v }, t: x}, b: *l }\n"],
])("keeps the alias for %s", (_, text, edits, wanted) => {
  expect(edit(text, edits)).toMatchObject({ text: wanted, expanded: [] });
});

it.each([
  ["a key that the alias loses", `${A}  j: w\nb: *l\n`, ["-b.j"], "b"],
  ["a mapping inside `<<`", `${DEEP}b:\n  <<: *l\n`, ["b.m.t"], "b.m"],
  ["a mapping inside an alias", `${DEEP}b: *l\n`, ["b.m.t"], "b.m"],
  ["text", "a: &l v\nb: *l\n", ["a"], "b"],
])("names the copy for %s", (_, text, edits, path) => {
  expect(edit(text, edits).expanded.map((each) => formatPath(each))).toEqual([path]);
});

it("gives the new value, and loses no comment, nor an alias without naming a copy", () => {
  const anchors = fc.constantFrom(
    "a: &l # one\n  k: v\n  m: &m\n    k: v\n",
    "a: &l { k: v, m: &m { k: v } } # one\n",
    "a: # one\n  &l\n  m: &m { k: v }\n  k: |\n    v\n",
  );
  const use = fc.constantFrom(
    " *l",
    "\n  *l",
    " { <<: *l }",
    "\n  <<: *l\n  k: w",
    "\n  j: w\n  <<: [*m, *l]",
    "\n  m: *m",
    " { m: *m }",
  );
  const edits = fc.array(
    fc.tuple(fc.constantFrom("", "", "-"), fc.constantFrom("a", "b", "c"), fc.constantFrom(".k", ".t", ".m.k", ".m.t")),
    { minLength: 1, maxLength: 4 },
  );
  const law = fc.property(anchors, use, use, fc.constantFrom("\n", "\r\n"), edits, (a, b, c, eol, parts) => {
    const before = `${a}# two\nb:${b}\nc:${c}\n`.replaceAll("\n", eol);
    const { text, expanded } = edit(
      before,
      parts.map((each) => each.join("")),
    );
    expect(text).toMatch(/# one.*# two/s);
    if (expanded.length === 0) expect(text.match(/\*\w/g), before).toEqual(before.match(/\*\w/g));
  });
  fc.assert(law, seeded(1000));
});
