import { describe, expect, test } from "vitest";
import { object } from "../../test/objects.ts";
import { type Run, run } from "../run/run.ts";
import { listAt } from "../value/value.ts";
import { readYaml } from "../yaml/read.ts";
import { editByHand } from "./hand-edit.ts";
import type { ObjectEdit } from "./model.ts";
import { openObject, tryDraft } from "./try-draft.ts";

const PASSWORD = "s3cr3t-Passw0rd";
const WEB = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: web:1
          args: [--a, --b]
          env:
            - { name: A, value: a }
            - { name: B, value: b }
            - { name: C, value: c }
        - name: proxy
          image: proxy:1
          args: [--password=${PASSWORD}, --x, --w]
          env:
            - { name: PASSWORD, value: ${PASSWORD} }
            - { name: Z, value: z }
`;
const INPUT = [
  WEB,
  object("v1 Secret db", `stringData: { user: someone, password: ${PASSWORD} }`),
  object("v1 Service web", "spec: { selector: { app: web }, ports: [{ port: 80 }] }"),
].join("");

const runOf = (rules = ""): Run => run({ files: [{ name: "in.yaml", text: INPUT }], rules: [rules] });

function draft(from: string | RegExp, to: string, rules = "", index = 0, reveals = false): ObjectEdit {
  const opened = openObject(runOf(rules), rules, index, reveals).text;
  expect(opened).toMatch(from);
  return { type: "object", object: { index }, opened, text: opened.replace(from, to) };
}

const rulesAfter = (edit: ObjectEdit, rules = ""): string => editByHand([runOf(rules)], rules, edit).text;
const inWeb = (fields: object) => ({
  patch: { spec: { template: { spec: { containers: [{ name: "web", ...fields }] } } } },
});
const [A, B, C] = ["A", "B", "C"].map((name) => `            - { name: ${name}, value: ${name.toLowerCase()} }\n`);

describe("the smallest rule for a changed text", () => {
  test.each<[string, string, string, object]>([
    ["a number", "replicas: 1", "replicas: 3", { patch: { spec: { replicas: 3 } } }],
    ["a removed field", "  replicas: 1\n", "", { patch: { spec: { replicas: null } } }],
    ["a null", "replicas: 1", "replicas: null", { jsonPatch: [{ op: "add", path: "/spec/replicas", value: null }] }],
    ["an annotation", "name: web\n", 'name: web\n  annotations: { a: "b\\r\\n" }\n', { annotations: { a: "b\r\n" } }],
    ["a pod's label", "    app: web\n", "    app: web\n        on: x\n", { places: ["pods"], labels: { true: "x" } }],
    ["a variable", "value: b", "value: x", inWeb({ env: [{ name: "B", value: "x" }] })],
    ["a removed variable", B, "", inWeb({ env: [{ name: "B", $patch: "delete" }] })],
    [
      "a last variable",
      C,
      `${C}            - { name: D }\n`,
      inWeb({ env: [{ name: "D" }], "$setElementOrder/env": [{ name: "C" }, { name: "D" }] }),
    ],
    ["an order", A + B, B + A, inWeb({ "$setElementOrder/env": [{ name: "B" }, { name: "A" }, { name: "C" }] })],
    ["an argument", "--a, --b", "--a, --b, --c", inWeb({ args: ["--a", "--b", "--c"] })],
    ["a removed argument", "--a, --b", "--b", inWeb({ args: ["--b", { $patch: "replace" }] })],
  ])("%s", (_, from, to, expected) => {
    const rules = rulesAfter(draft(from, to));
    expect(listAt(readYaml(rules), ["rules"])).toEqual([
      { name: expect.any(String), match: { kinds: "Deployment", names: "web" }, ...expected },
    ]);
    expect(runOf(rules).outcomes[0]?.value).toEqual(readYaml(WEB.replace(from, to)));
    expect(
      runOf(rules)
        .findings()
        .map(({ check }) => check),
    ).not.toContain("value-lost");
  });

  test("is changed by the next edit, and goes when all is edited back", () => {
    const first = rulesAfter(draft("replicas: 1", "replicas: 3")).replace("replicas: 3", "replicas: 3 # peak");
    const second = rulesAfter(draft("web:1", "web:2", first), first);
    expect(listAt(readYaml(second), ["rules"])).toHaveLength(1);
    expect(second).toContain("replicas: 3 # peak");
    expect(readYaml(rulesAfter(draft(/replicas: 3(.*)web:2/s, "replicas: 1$1web:1", second), second))).toMatchObject({
      rules: [],
    });
  });

  test("leaves alone what other rules changed while the draft was open", () => {
    const meanwhile = "rules:\n  - podSpec: { containers: [{ name: web, env: [{ name: M, value: n1 }] }] }\n";
    const { value } = runOf(rulesAfter(draft("value: b", "value: x"), meanwhile)).outcomes[0] ?? {};
    expect(value).toEqual(
      readYaml(WEB.replace("value: b", "value: x").replace(A, `            - { name: M, value: n1 }\n${A}`)),
    );
  });
});

test.each<[string, string | RegExp, string, string, number | undefined]>([
  ["broken YAML", "replicas: 1", "replicas: a: b", "The YAML cannot be read", 6],
  ["a repeated key", "replicas: 1", "replicas: 1\n  replicas: 2", "`spec.replicas` is there twice", 7],
  ["a new name", "name: web", "name: api", "`metadata.name` cannot be edited", 4],
  ["a new kind", "Deployment", "StatefulSet", "`kind` cannot be edited", 2],
  ["no text", /.*/s, "", "must stay one object", undefined],
  ["an edit around a mask", "--password=", "--pass=", "has a masked value in it", 24],
  ["a moved mask", /\[(.*), --x, --w\]/, "[--x, --w, $1]", "moves a masked value", undefined],
])("%s is refused with its reason", (_, from, to, message, line) => {
  const { problem } = tryDraft(runOf(), "", draft(from, to));
  expect(problem?.message).toContain(message);
  expect(problem?.line).toBe(line);
});

test.each([
  [0, "--x", "--y"],
  [0, "name: proxy", "name: envoy"],
  [0, "name: Z", "name: Y"],
  [1, "stringData:\n", "stringData:\n  port: a\n"],
])("an edit beside a secret value neither repeats nor masks it (%#)", (index, from, to) => {
  for (const reveals of [false, true]) {
    const edit = draft(from, to, "", index, reveals);
    expect(edit.opened.includes(PASSWORD)).toBe(reveals);
    const rules = rulesAfter(edit);
    expect(rules).not.toMatch(/•|s3cr3t/);
    expect(runOf(rules).outcomes[index]?.value).toEqual(readYaml(draft(from, to, "", index, true).text));
  }
});

test("a revealed value does not enter the rule with the text around it", () => {
  expect(() => rulesAfter(draft("--password=", "--pass=", "", 0, true))).toThrow("repeat the secret value");
});

test("a draft is never applied to another object that has taken its position", () => {
  expect(() => rulesAfter({ ...draft("replicas: 1", "replicas: 3"), object: { index: 2 } })).toThrow("no longer");
});

test("a draft has its findings at its lines, and those that it causes elsewhere", () => {
  const checksOf = (edit: ObjectEdit) =>
    tryDraft(runOf(), "", edit).findings.map(({ finding, line }) => [finding.check, line]);
  expect(checksOf(draft("replicas", "replica"))).toContainEqual(["unknown-field", 6]);
  expect(checksOf(draft("    app: web\n", "    app: api\n"))).toContainEqual(["selector-lost", undefined]);
});

test("one more item in a long list takes a JSON Patch alone", () => {
  const args = Array.from({ length: 14 }, (_, at) => `--a-rather-long-argument-${at}=value`).join(", ");
  const long = run({ files: [{ name: "in.yaml", text: WEB.replace("--a, --b", args) }], rules: [""] });
  const opened = openObject(long, "", 0, false).text;
  const edit = { type: "object", object: { index: 0 }, opened, text: opened.replace(args, `${args}, --v=2`) } as const;
  expect(Object.keys(editByHand([long], "", edit).own[0])).toEqual(["name", "match", "jsonPatch"]);
});

test("an edit inside an item of a list with no keys leaves the rest of the list to the input", () => {
  const widget = (parts: string) => object("example.org/v1 Widget a", `spec: { parts: [${parts}] }`);
  const runOn = (text: string, rules: string) => run({ files: [{ name: "in.yaml", text }], rules: [rules] });
  const before = runOn(widget("{ role: a, image: v1 }, { role: b, image: v1 }"), "");
  const opened = openObject(before, "", 0, false).text;
  const { text } = editByHand([before], "", {
    type: "object",
    object: { index: 0 },
    opened,
    text: opened.replace("role: a", "role: z"),
  });
  const later = runOn(widget("{ role: a, image: v2 }, { role: b, image: v2 }, { role: c }"), text);
  expect(later.outcomes[0].value.spec).toEqual({
    parts: [{ role: "z", image: "v2" }, { role: "b", image: "v2" }, { role: "c" }],
  });
});
