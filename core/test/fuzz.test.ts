import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { splitDocuments } from "../src/manifest/split.ts";
import { maskTemplate } from "../src/manifest/template.ts";
import { reviewObject } from "../src/review/hunks.ts";
import { run } from "../src/run/run.ts";
import { equal } from "../src/value/value.ts";
import { damaged } from "./damage.ts";
import { caseFile } from "./field-cases/support.ts";
import { seeded } from "./seed.ts";
import { stamp, valuesOf } from "./support.ts";

const CASES = "01 02 03 06 08 09 12 13 14 15 16 24 27 28 29".split(" ").map((number) => caseFile(number));
const manifests = damaged(fc.constantFrom(...CASES, JSON.stringify(valuesOf(caseFile("01")), null, 2)));

const TEMPLATE = `apiVersion: batch/v1
kind: Job
metadata:
  name: "{{ .Name }}"
  {{- if .Labels }}
  labels:
    app: {{ .App }}
  {{- end }}
spec:
  template:
    spec:
      containers:
        - name: main
`;

const RULES = `version: 1
layers:
  - name: one
    rules:
      - embedded: true
        places: [object, pods, jobs, children, volumeClaims, selectors]
        exclude: { kinds: [Secret], labels: "tier in (a,b),!c" }
        labels: { team: pay, app: null, name: { renameFrom: chart } }
        annotations: { note: "one\\ntwo", list: { append: [A=1] } }
      - match: [{ kinds: workloads, names: "*" }]
        patch: { spec: { replicas: 2, template: { spec: { containers: [{ name: main, image: x }] } } } }
        jsonPatch: [{ op: copy, from: /metadata, path: /copy }]
customPlaces:
  - { kind: Worker.example.com, path: "spec.pools[].podMeta", place: pods }
`;

/** Runs every stage, and holds that the output reads back as what the rules made. */
function expectSound(text: string, rules: string): void {
  const result = run({ files: [{ name: "x", text }], rules: [rules] });
  for (const finding of result.findings()) expect(finding.line ?? 1).toBeGreaterThan(0);
  for (const outcome of result.outcomes) for (const each of [outcome, ...outcome.embedded]) reviewObject(each);
  const values = result.outcomes.map(({ value }) => value);
  if (result.fatal.length === 0 && !equal(valuesOf(result.output()), values))
    expect(valuesOf(result.output())).toEqual(values);
}

describe("damaged input", () => {
  it("is split without losing a character", () => {
    const law = fc.property(manifests, (text) => [...splitDocuments(text)].join("") === text);
    fc.assert(law, seeded(500));
  });

  it("passes through unchanged with no rules, unless something is reported as left out", () => {
    const law = fc.property(manifests, (text) => {
      const { output, findings } = stamp(text);
      if (!findings.some(({ check }) => check === "ignored-text"))
        expect(output.replaceAll("\uFEFF", "")).toBe(text.replaceAll("\uFEFF", ""));
    });
    fc.assert(law, seeded(300));
  });

  it("never ends in an exception or a wrong output", () => {
    fc.assert(
      fc.property(manifests, (text) => expectSound(text, RULES)),
      seeded(400),
    );
  });

  it("a damaged rule file is applied or refused", () => {
    fc.assert(
      fc.property(damaged(fc.constant(RULES)), (rules) => expectSound(caseFile("01"), rules)),
      seeded(400),
    );
  });

  it("a damaged template keeps every action", () => {
    const actionsOf = (text: string): string[] =>
      maskTemplate(text).actions.map(({ start, end }) => text.slice(start, end));
    const law = fc.property(damaged(fc.constant(TEMPLATE)), (template) => {
      expect(maskTemplate(template).masked).toHaveLength(template.length);
      const text = `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: c }\ndata: { job: ${JSON.stringify(template)} }\n`;
      expectSound(text, RULES);
      const [edited] = valuesOf(stamp(text, RULES).output);
      if (edited) expect(actionsOf((edited.data as { job: string }).job)).toEqual(actionsOf(template));
    });
    fc.assert(law, seeded(300));
  });
});
