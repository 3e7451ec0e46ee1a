import { describe, expect, it } from "vitest";
import { applyFix, findingsOf, stamp } from "../../../test/support.ts";

const holding = (template: string): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: templates\ndata:\n  job.yml: |\n${`apiVersion: batch/v1\nkind: Job\n${template}`.replace(/^(?=.)/gm, "    ")}`;
const rule = (operation: string): string => `rules:\n  - match: { kinds: Job }\n    embedded: true\n    ${operation}\n`;
const ANNOTATE = rule("annotations: { a: b }");

describe("manifests in a ConfigMap", () => {
  it.each([
    ["plain YAML", "metadata:\n  name: x\n<spec: {}\n"],
    [
      "inline actions",
      'metadata:\n  name: "{{ .Name }}"\n  namespace: {{ printf "}}" }}\n<spec:\n  {{- if .A }}\n  a: 1\n  {{- else }}\n  a: 2\n  {{- end }}\n',
    ],
    ["a last entry inside an if", "metadata:\n  name: x\n<  {{- if .N }}\n  namespace: n\n  {{- end }}\nspec: {}\n"],
    [
      "an action that prints deeper down",
      "metadata:\n  labels:\n    {{- toYaml .L | nindent 4 }}\n  name: x\n<spec: {}\n",
    ],
  ])("gains only the new lines: %s", (_, marked) => {
    const result = stamp(holding(marked.replace("<", "")), ANNOTATE);
    expect(result.output).toBe(holding(marked.replace("<", "  annotations:\n    a: b\n")));
    expect(result.objects).toMatchObject([
      { changed: true, embedded: [{ kind: "Job", changed: true, embeddedAt: { key: "job.yml" } }] },
    ]);
  });

  it.each([
    [
      "the map exists only under an if",
      "metadata:\n  name: x\n  {{- if .A }}\n  annotations:\n    c: d\n  {{- end }}\n",
      ANNOTATE,
    ],
    [
      "an action prints the map's entries",
      "metadata:\n  name: x\n  annotations:\n    {{- toYaml .A | nindent 4 }}\n",
      ANNOTATE,
    ],
    [
      "an action may print the map",
      'metadata:\n  name: x\n  {{- include "meta" . | nindent 2 }}\nspec: {}\n',
      ANNOTATE,
    ],
    [
      "a default's key is inside an if",
      "metadata:\n  labels:\n    {{- if .X }}\n    t: z\n    {{- end }}\n",
      rule("labels: { t: { default: p } }"),
    ],
    [
      "a key to remove is in a one-line if",
      "metadata:\n  labels:\n    {{ if .X }}c: d{{ end }}\n",
      rule("labels: { c: null }"),
    ],
    [
      "a key to remove may be printed",
      "metadata:\n  labels:\n    a: b\n    {{ toYaml .L }}\n",
      rule("labels: { c: null }"),
    ],
    ["the value is an action", "metadata:\n  annotations:\n    a: {{ .A }}\n", ANNOTATE],
    ["the new value would be run", "metadata:\n  name: {{ .N }}\n", rule("annotations: { a: '{{ .B }}' }")],
    ["the template is not YAML", "metadata: {{ if .A }}[{{ end }}\n  name: x\n", ANNOTATE],
  ])("is left alone with a warning where %s", (_, template, rules) => {
    const result = stamp(holding(template), rules);
    expect(result.output).toBe(holding(template));
    expect(findingsOf(result, "not-edited")).toHaveLength(1);
  });

  it("a later layer's patch wins", () => {
    const layer = (limit: number): string =>
      `{ rules: [{ match: { kinds: Job }, embedded: true, patch: { spec: { backoffLimit: ${limit} } } }] }`;
    const result = stamp(
      holding("metadata:\n  name: {{ .N }}\nspec:\n  backoffLimit: 0\n"),
      `layers: [${layer(1)}, ${layer(2)}]`,
    );
    expect(result.output).toBe(holding("metadata:\n  name: {{ .N }}\nspec:\n  backoffLimit: 2\n"));
    expect(findingsOf(result, "overridden")).toMatchObject([{ rule: "#2/#1", line: 12, object: { kind: "Job" } }]);
  });

  it("a rule that misses them says so, and offers the switch", () => {
    const [input, rules] = [holding("metadata:\n  name: x\n"), ANNOTATE.replace("    embedded: true\n", "")];
    const [finding] = findingsOf(stamp(input, rules), "no-match");
    expect(finding?.message).toContain("Job in job.yml");
    expect(stamp(input, applyFix(rules, finding))).toEqual(stamp(input, ANNOTATE));
  });

  it("the near miss may be one of them", () => {
    const result = stamp(holding("metadata:\n  name: x\n"), ANNOTATE.replace("kinds: Job", "kinds: Job, names: z"));
    expect(findingsOf(result, "no-match")[0]?.message).toContain("Job in job.yml comes nearest");
  });

  it("a program's own configuration file is not a manifest", () => {
    const input = holding("clusters: []\n");
    expect(stamp(input, "rules: [{ embedded: true, match: { kinds: Job }, labels: { a: b } }]").output).toBe(input);
  });
});
