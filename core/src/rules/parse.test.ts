import { describe, expect, it } from "vitest";
import type { Rule, RuleSet } from "./model.ts";
import { parseRules } from "./parse.ts";
import { ruleFileJsonSchema } from "./schema.ts";

const parse = (...texts: string[]): RuleSet => parseRules(texts.map((text) => ({ name: "r.yaml", text })));
const firstRule = (text: string): Rule | undefined => parse(text).layers[0]?.rules[0];
const inRule = (lines: string): string => `version: 1\nrules:\n  - name: x\n${lines.replace(/^/gm, "    ")}\n`;

describe("an error names its line and its cause", () => {
  it.each([
    [inRule("lables: { a: b }"), 4, "Unknown key `lables`. Did you mean `labels`?"],
    [inRule("match:\n  kind: Job"), 5, "Did you mean `kinds`?"],
    [inRule("match:\n  - kinds: Job\n  - name: a"), 6, "Did you mean `names`?"],
    [inRule("target: { kinds: Job }"), 4, "Did you mean `match`?"],
    [inRule("kinds: [Job]"), 4, "It belongs under `match`"],
    [inRule("places: [object, pod]"), 4, "cannot be `pod`. Did you mean `pods`?"],
    [inRule("accept: imutable"), 4, "Did you mean `immutable`?"],
    [inRule("labels:\n  a: { defualt: b }"), 5, "Did you mean `default`?"],
    [inRule("labels:\n  a: { append: b }"), 5, "`append` is for annotations"],
    [inRule("labels:\n  a: { default: b, copyFrom: c }"), 5, "exactly one of"],
    [inRule("labels:\n  a: [b]"), 5, "`a` takes text"],
    [inRule("labels:\n  team:"), 5, "Nothing follows `team:`"],
    [inRule("labels: { team }"), 4, "Nothing follows `team:`"],
    [inRule("labels: { a: b, a: c }"), 4, "`a` is a duplicate key"],
    [inRule("labels:\n  a: b\n  tea"), 6, "a colon after the key"],
    [inRule("labels:"), 4, "Nothing follows `labels:`"],
    [inRule("match: {}"), 4, "at least one key"],
    [inRule("match: []"), 4, "at least one item"],
    [inRule("match: { kinds: [] }"), 4, "at least one item"],
    [inRule("match: { names: [*-server] }"), 4, "in quotes"],
    [inRule("match: { labels: 'a in (b' }"), 4, "never closed"],
    [inRule("match:\n  labels: !tier"), 5, "needs quotes"],
    [inRule("enabled: maybe"), 4, "`true` or `false`"],
    [inRule("patch: { $patch: delete }"), 4, "cannot delete a whole object"],
    [inRule("patch: |\n  - op: add"), 4, "`jsonPatch`"],
    [inRule("patch: |\n  a: b\n   c: d"), 4, "Line 2 of the patch"],
    [inRule("labels:\n  a:\n    template: ${nmae}"), 6, "Unknown variable `${nmae}`. Did you mean `${name}`?"],
    [inRule("labels:\n  a:\n    default:\n      template: ${env}"), 7, "A template can use `${name}`"],
    [inRule("labels:\n  a/${pod}:\n    template: x"), 5, "Unknown variable `${pod}`"],
    [inRule("labels:\n  a: { template: '${labels.app}' }"), 5, "Did you mean `${labels[KEY]}`?"],
    [inRule("labels:\n  a: { template: '${labels}' }"), 5, "Did you mean `${labels[KEY]}`?"],
    [inRule("labels:\n  a: { template: '${name' }"), 5, "no closing"],
    [inRule("labels:\n  a: { template: '${container}' }"), 5, "only for pods"],
    [inRule("labels:\n  a: { template: ${name} }"), 5, "needs quotes"],
    [inRule("labels:\n  a: { template: x, map: {} }"), 5, "at least one entry"],
    [inRule("labels:\n  a: { template: x, map: { x: [b] } }"), 5, "`x` takes text"],
    [inRule("labels:\n  a: { map: { x: y } }"), 5, "only beside `template`"],
    [inRule("labels:\n  a: { default: { tempalte: x } }"), 5, "Did you mean `template`?"],
    [inRule("require: {}"), 4, "`labels` or `annotations`"],
    [inRule("require:\n  lables: { a: b }"), 5, "Did you mean `labels`?"],
    [inRule("require:\n  labels:\n    team: []"), 6, "at least one item"],
    [inRule("require:\n  labels:\n    team: { default: a }"), 6, "a list of globs"],
    [inRule("require:\n  labels:\n    a*: b"), 6, "can be a glob"],
    [inRule("match: { hooks: maybe }"), 4, "`true` or `false`"],
    [inRule("match: { releases: [] }"), 4, "at least one item"],
    [inRule('labels:\n  a: "b\n  c: d\nannotations:\n  e: f'), 5, 'quote `"` that opens here'],
    [inRule('labels:\n  a: "b\n  c: "d"\nannotations:\n  e: f'), 5, 'quote `"` that opens here'],
    [inRule("labels: { a: 'b }\nannotations: { c: 'd' }"), 4, "quote `'` that opens here"],
    [inRule("places: [object, pods\nlabels: { a: b }"), 4, "bracket `[` that opens here"],
    [inRule("match: { kinds: [Job }\nlabels: { a: b }"), 4, "bracket `[` that opens here"],
    ["version: 2\nrules: []\n", 1, "later kubestamp"],
    ["rules: []\nlayers: []\n", 1, "not both"],
    ["rules:\n\t- name: x\n", 2, "tab"],
    ["- labels: { a: b }\n", 1, "A rule file takes a mapping"],
    ["apiVersion: v1\nkind: Service\n", 1, "looks like a manifest"],
    ["customPlaces:\n  - { kind: A, place: pods }\n", 2, "`path` is missing"],
    ["rules: []\n__proto__: 1\n", 1, "Unknown key `__proto__`"],
  ])("%j", (text, line, cause) => {
    const { problems, layers } = parse(text);
    expect(problems).toMatchObject([{ file: "r.yaml", line, message: expect.stringContaining(cause) }]);
    expect(layers).toEqual([]);
  });
});

it.each([
  ["limit", `rules: [${"{},".repeat(1001)}]`],
  ["limit", inRule(`patch: ${"{ a: ".repeat(300)}1${" }".repeat(300)}`)],
  ["limit", inRule(`patch: "${"{ a: ".repeat(300)}1${" }".repeat(300)}"`)],
  ["invalid-rules", inRule("the limit of: 1")],
])("a problem says which check it belongs to: %s", (check, text) => {
  expect(parse(text).problems).toMatchObject([{ check }]);
});

describe("what a rule file says", () => {
  it("values are text as typed, and only a bare null removes", () => {
    const rule = firstRule(inRule('labels: { a: true, on: 1.10, c: "", d: "null", e: ~, __proto__: 012 }'));
    expect(rule?.labels.map((operation) => [operation.key, "value" in operation ? operation.value : null])).toEqual([
      ["a", "true"],
      ["on", "1.10"],
      ["c", ""],
      ["d", "null"],
      ["e", null],
      ["__proto__", "012"],
    ]);
  });

  it("a patch is typed as kubectl types it, as a mapping or as text", () => {
    const wanted = { mode: 493, flag: false, text: "on", gone: null };
    const body = '{ mode: 0755, flag: no, text: "on", gone: }';
    expect(firstRule(inRule(`patch: ${body}`))?.patch).toEqual(wanted);
    expect(firstRule(inRule(`patch: |\n  ${body}`))?.patch).toEqual(wanted);
  });

  it("later files are later layers, and a part with no name has a number", () => {
    const { layers } = parse("rules: [{}, { name: b }]", "layers: [{ name: prod, rules: [{}] }, { rules: [{}] }]");
    expect(layers.flatMap((layer) => layer.rules.map((rule) => rule.id))).toEqual([
      "#1/#1",
      "#1/b",
      "prod/#1",
      "#3/#1",
    ]);
  });

  it("anchors and merge keys work", () => {
    const { layers } = parse("rules:\n- &base { match: { kinds: Job }, name: a }\n- { <<: *base, name: b }");
    expect(layers[0]?.rules[1]).toMatchObject({ name: "b", match: [{ kinds: ["Job"] }] });
  });

  it.each(["", "# nothing yet\n", "version: 1\n"])("%j is no rules", (text) => {
    expect(parse(text)).toEqual({ layers: [], customPlaces: [], problems: [] });
  });

  it.each([
    (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    (text: string) => `Use this:\n\`\`\`yaml\n${text}\`\`\`\n`,
    (text: string) => text.replaceAll("  ", "\u00a0 "),
  ])("a pasted copy says the same (%#)", (damage) => {
    expect(firstRule(damage(inRule("labels: { a: b }")))?.labels).toEqual([{ op: "set", key: "a", value: "b" }]);
  });

  it("yields a JSON Schema that refuses unknown keys", () => {
    expect(ruleFileJsonSchema()).toMatchObject({
      additionalProperties: false,
      properties: { rules: { items: { additionalProperties: false } } },
    });
  });
});
