import { describe, expect, it } from "vitest";
import { chartYaml, type Files, openShop, under } from "../../../test/charts.ts";
import { renderChart, type TemplatePosition } from "../../helm.ts";
import { valuesPathName } from "../chart/error.ts";

const traced = async (files: Files) => renderChart(await openShop(files), { trace: true });
const short = ({ file, line }: TemplatePosition): string => `${file.replace("shop/templates/", "")}:${line}`;

describe("the origin of a line", () => {
  const HELPERS = [
    '{{ define "labels" -}}',
    'app: "shop"',
    '{{ include "selector" . }}',
    "{{- end }}",
    '{{ define "selector" -}}',
    "name: {{ .Release.Name }}",
    "{{- end }}",
  ].join("\n");

  async function origins(...lines: string[]): Promise<string[]> {
    const values = "extra: { name: release-name }\ntext: 'from: {{ 1 }}'";
    const { documents } = await traced({
      "values.yaml": values,
      "templates/_h.tpl": HELPERS,
      "templates/a.yaml": lines.join("\n"),
    });
    return documents.flatMap(({ origins }) =>
      origins.map((origin) => `${origin.writer} ${[origin, ...origin.includeChain].map(short).join(" < ")}`),
    );
  }

  it("is found through include and nindent, in every document", async () => {
    expect(
      await origins(
        "{{/* note */}}",
        "a: 1",
        "---",
        "labels:",
        '  {{- include "labels" . | nindent 2 }}',
        "b: {{ 2 }}",
      ),
    ).toEqual([
      "text a.yaml:2",
      "text a.yaml:4",
      "text _h.tpl:2 < a.yaml:5",
      "text _h.tpl:6 < _h.tpl:3 < a.yaml:5",
      "text a.yaml:6",
    ]);
  });

  it("is found through a variable, fromYaml and toYaml", async () => {
    expect(await origins('{{ $labels := include "labels" . | fromYaml }}', '{{ set $labels "z" 1 | toYaml }}')).toEqual(
      ["text _h.tpl:2 < a.yaml:1", "text _h.tpl:6 < _h.tpl:3 < a.yaml:1", "action a.yaml:2"],
    );
  });

  it("is the action that printed a value, even if an include gave the same line", async () => {
    expect(
      await origins('{{ template "selector" . }}', "{{ toYaml .Values.extra }}", "{{ tpl .Values.text . }}"),
    ).toEqual(["text _h.tpl:6 < a.yaml:1", "action a.yaml:2", "action a.yaml:3"]);
  });

  it("has the offset of the line's first character, in CRDs too", async () => {
    const { documents } = await traced({ "crds/a.yaml": "é:\n  b: 1", "templates/a.yaml": "é:\n  {{ `b` }}: 1" });
    expect(documents.map(({ origins }) => origins.map(({ offset }) => offset))).toEqual([
      [0, 6],
      [0, 6],
    ]);
  });
});

describe("the values that were read", () => {
  const VALUES = "a: { b: 1, c: { d: 1 } }\nlist: [{ e: 1 }]\nempty: {}";

  async function reads(template: string, files: Files = {}): Promise<string[]> {
    const { trace } = await traced({ "values.yaml": VALUES, "templates/NOTES.txt": template, ...files });
    const marks = ({ isSet, isWhole, isIterated }) =>
      `${isSet ? "" : " unset"}${isWhole ? " whole" : ""}${isIterated ? " iterated" : ""}`;
    return trace.reads.map((read) => valuesPathName(read.path) + marks(read)).sort();
  }

  it.each([
    ["{{ with .Values.a }}{{ .b }}{{ .gone }}{{ end }}", ["a", "a.b", "a.gone unset"]],
    ['{{ toYaml (dict "x" .Values.a.c) }}', ["a", "a.c whole"]],
    ["{{ range .Values.list }}{{ .labels }}{{ end }}", ["list iterated", "list[0]", "list[0].labels unset"]],
    ['{{ index .Values (print "a") "b" }}{{ dig "x" "y" 1 .Values.a }}', ["a", "a.b", "a.x unset", "a.x.y unset"]],
    ["{{ (.Values.x).y }}{{ (.Values.z | default dict).w }}", ["x unset", "x.y unset", "z unset", "z.w unset"]],
    ["{{ (deepCopy .).Values.a.c.d }}", ["a", "a.c", "a.c.d"]],
    ["{{ (merge (dict) .Values.empty .Values.a).b }}", ["a", "a.b", "empty", "empty.b unset"]],
    ["{{ concat .Values.list (list 1) | toJson }}", ["list whole iterated", "list[0] whole"]],
    ['{{ tpl "{{ .b }}" .Values.a }}', ["a", "a.b"]],
  ])("in %s", async (template, expected) => {
    expect(await reads(template)).toEqual(expected);
  });

  it("have their path from the top in a subchart, whose condition is read too", async () => {
    const files = {
      "Chart.yaml": chartYaml("shop", "dependencies: [{ name: db, version: 1.x, alias: store, condition: use }]"),
      ...under("charts/db", { "Chart.yaml": chartYaml("db"), "templates/NOTES.txt": "{{ .Values.global.g }}" }),
    };
    expect(await reads("", files)).toEqual([
      "global unset",
      "global.g unset",
      "store",
      "store.global",
      "store.global.g unset",
      "use unset",
    ]);
  });
});

it("a trace tells where the cluster and the kind of release were asked for", async () => {
  const template =
    '{{ lookup "v1" "Secret" "" "" }}\n{{ .Capabilities.KubeVersion }}\n{{ .Release.IsInstall }}\n{{ .Release.Name }}';
  const { asked } = (await traced({ "templates/NOTES.txt": template })).trace;
  expect(
    [asked.lookup, asked.capabilities, asked.isUpgrade].map((positions) => positions.map(({ line }) => line)),
  ).toEqual([[1], [2], [3]]);
});
