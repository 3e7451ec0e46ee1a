import { expect, it } from "vitest";
import { readValues } from "../values-tree.ts";
import { findCandidates } from "./candidates.ts";
import { readChart } from "./chart-files.ts";

function candidates(files: Record<string, string>, userValues = "") {
  const chart = readChart(new Map(Object.entries({ "Chart.yaml": "name: app", ...files })));
  const found = findCandidates(chart, readValues(userValues, "mine"));
  return found.map(({ key }) => key.join(".")).sort();
}

it.each([
  ["maps and empty keys", "podLabels: {}\na: { annotations: , labels: [] }", "a.annotations a.labels podLabels"],
  ["no switch, text, list or selector", "addLabels: true\nlabels: 'a: b'\ntargetLabels: [a]\nmatchLabels: {}", ""],
  ["no name that only looks alike", "labelSelector: ''\nannotationPrefix:\nrelabelings: []", ""],
  ["each component of a map of them", "podLabels: { a: {}, b: {} }", "podLabels.a podLabels.b"],
  ["both maps of podMetadata", "podMetadata: {}", "podMetadata.annotations podMetadata.labels"],
  ["the metadata of an overlay", "svc: { merge: {} }", "svc.merge.metadata.annotations svc.merge.metadata.labels"],
  ["a commented key", "# podLabels: {}\nweb:\n  port: 1\n  # annotations: {}", "podLabels web.annotations"],
  ["no commented example", "extra: {}\n  # labels: {}\n# other:\n#   annotations: {}", ""],
])("finds in values.yaml %s", (_, values, expected) => {
  expect(candidates({ "values.yaml": values }).join(" ")).toBe(expected);
});

it.each([
  ["{{ toYaml $.Values.a.podLabels }}", "a.podLabels"],
  [
    "{{- with .Values.a }}{{ if .on }}{{ .labels }}{{ end }}{{ .annotations }}{{ end }}{{ .podLabels }}",
    "a.annotations a.labels",
  ],
  ["{{ $a := .Values.a }}{{ $a.labels }}", "a.labels"],
  ['{{ (index .Values "my-db").labels }} {{ get .Values.a "podLabels" }}', "a.podLabels my-db.labels"],
  ["{{ range $name, $port := .Values.ports }}{{ $port.labels }}{{ end }}", "ports.web.labels"],
  ["{{ .context.Values.commonLabels }}", "commonLabels"],
  ['{{/* .Values.labels */}} {{ include "x.Values.labels" . }} {{ .Values.name.labels }}', ""],
])("finds in the template %s", (template, expected) => {
  const files = { "values.yaml": "name: x\nports: { web: {}, count: 1 }", "templates/t.yaml": template };
  expect(candidates(files).join(" ")).toBe(expected);
});

const helper = (body: string) => `{{- define "h" -}}\n${body}\n{{- end }}`;

it.each([
  ["a key among labels", "\nlabels:\n  a: b\n{{ toYaml .Values.tags | indent 2 }}", "tags"],
  ["a key on the line of annotations", "\nannotations: {{ toJson .Values.tags }}", "tags"],
  ["a loop", "\nlabels:\n{{ range $k, $v := .Values.tags }}\n  {{ $k }}: {{ $v }}\n{{ end }}", "tags"],
  ["all sides of a merge", "{{ $all := merge .Values.a .Values.b }}\nlabels: {{ toYaml $all }}", "a b"],
  ["what a helper prints", `${helper("{{ toYaml .Values.tags }}")}\nlabels: {{ include "h" . }}`, "tags"],
  ["a helper's argument", `${helper("{{ .part.labels }}")}{{ include "h" (dict "part" .Values.web) }}`, "web.labels"],
  ["an item of a list", `${helper("{{ (index . 1).labels }}")}{{ include "h" (list $ .Values.web) }}`, "web.labels"],
  ["what dig looks up", '{{ dig "pod" "labels" dict .Values.web }}', "web.pod.labels"],
  ["the maps of whole metadata", "\nmetadata:\n  {{ toYaml .Values.web }}", "web.annotations web.labels"],
  ["no single value", "\nlabels:\n  a: {{ .Values.tags }}", ""],
  ["nothing after the labels", "\nlabels:\n  a: b\nspec:\n  {{ toYaml .Values.tags }}", ""],
  ["nothing under a helper's key", `${helper("spec:\n  {{ toYaml .Values.a }}")}\nlabels:\n{{ include "h" . }}`, ""],
  ["an end to a helper that calls itself", `${helper('{{ include "h" .next }}')}{{ include "h" .Values.web }}`, ""],
])("finds, whatever its name, %s", (_, template, expected) => {
  expect(candidates({ "values.yaml": "web: { port: 1 }", "templates/t.yaml": template }).join(" ")).toBe(expected);
});

it("puts a subchart's keys under each alias, its globals at the top, and a library's among the chart's own", () => {
  const files = {
    "Chart.yaml": "name: app\ndependencies: [{ name: db, alias: one }, { name: db, alias: two }]",
    "charts/db-1.0.0.tgz/Chart.yaml": "name: db",
    "charts/db-1.0.0.tgz/values.yaml": "labels: {}\nglobal: { podLabels: {} }",
    "charts/lib/Chart.yaml": "name: lib\ntype: library",
    "charts/lib/templates/_labels.tpl": "{{ .Values.commonLabels }}",
  };
  expect(candidates(files)).toEqual(["commonLabels", "global.podLabels", "one.labels", "two.labels"]);
});

it("goes by the user's values", () => {
  expect(candidates({ "values.yaml": "labels: {}" }, "labels: 'a: b'\nmine: { labels: {} }")).toEqual(["mine.labels"]);
});

it("leaves out what the schema refuses", () => {
  const schema = { additionalProperties: false, properties: { labels: {}, addLabels: { type: ["boolean", "null"] } } };
  const values = "labels: {}\naddLabels:\n# podLabels: {}";
  expect(candidates({ "values.yaml": values, "values.schema.json": JSON.stringify(schema) })).toEqual(["labels"]);
});
