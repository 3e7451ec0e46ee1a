import { expect, it } from "vitest";
import { chartYaml, releaseOf } from "../../../test/charts.ts";
import { mergeUserValues } from "../../helm/chart/user-values.ts";
import { effectiveValues, traceChart } from "../../helm/configured-chart.ts";
import { keyName } from "../../helm/values-file.ts";
import { findCandidates } from "./candidates.ts";

/** With no render, so that every branch of a template counts. */
async function candidates(files: Record<string, string>, mine = "") {
  const release = await releaseOf(files, mine);
  const [values, userValues] = [effectiveValues(release), mergeUserValues(release.options)];
  return findCandidates({ chart: release.chart, values, userValues })
    .map(({ key }) => keyName(key))
    .sort()
    .join(" ");
}

it.each([
  ["maps and empty keys", "podLabels: {}\na: { annotations: , labels: [] }", "a.annotations a.labels podLabels"],
  ["no switch, text, list or selector", "addLabels: true\nlabels: 'a: b'\ntargetLabels: [a]\nmatchLabels: {}", ""],
  ["no name that only looks alike", "labelSelector: ''\nannotationPrefix:\nrelabelings: []", ""],
  ["each component of a map of them", "podLabels: { a: {}, b: {} }", "podLabels.a podLabels.b"],
  ["both maps of podMetadata", "podMetadata: {}", "podMetadata.annotations podMetadata.labels"],
  ["the metadata of an overlay", "svc: { merge: {} }", "svc.merge.metadata.annotations svc.merge.metadata.labels"],
  ["the maps of each item of a list", "jobs: [{ labels: {} }, { name: b }]", "jobs[0].labels"],
  ["a commented key", "# podLabels: {}\nweb:\n  port: 1\n  # annotations: {}", "podLabels web.annotations"],
  ["no commented example", "extra: {}\n  # labels: {}\n# other:\n#   annotations: {}", ""],
])("finds in values.yaml %s", async (_, values, expected) => {
  expect(await candidates({ "values.yaml": values })).toBe(expected);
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
])("finds in the template %s", async (template, expected) => {
  const files = { "values.yaml": "name: x\nports: { web: {}, count: 1 }", "templates/t.yaml": template };
  expect(await candidates(files)).toBe(expected);
});

const helper = (body: string) => `{{- define "h" -}}\n${body}\n{{- end }}`;

it.each([
  ["a key among labels", "\nlabels:\n  a: b\n{{ toYaml .Values.tags | indent 2 }}", "tags"],
  ["a key on the line of annotations", "\nannotations: {{ toJson .Values.tags }}", "tags"],
  ["a loop", "\nlabels:\n{{ range $k, $v := .Values.tags }}\n  {{ $k }}: {{ $v }}\n{{ end }}", "tags"],
  ["a loop over names", "\nlabels:\n{{ range keys .Values.tags | sortAlpha }}\n  {{ . }}: x\n{{ end }}", "tags"],
  ["a list of quoted pairs", '\nlabels:\n{{ range .Values.tags }}\n  "{{ .k }}": "{{ .v }}"\n{{ end }}', "tags"],
  [
    "a list of formatted pairs",
    '\nlabels:\n{{ range .Values.tags }}\n  {{ printf "%s: %s" .key .value }}\n{{ end }}',
    "tags",
  ],
  ["all sides of a merge", "{{ $all := merge .Values.a .Values.b }}\nlabels: {{ toYaml $all }}", "a b"],
  ["what a helper prints", `${helper("{{ toYaml .Values.tags }}")}\nlabels: {{ include "h" . }}`, "tags"],
  ["a helper's argument", `${helper("{{ .part.labels }}")}{{ include "h" (dict "part" .Values.web) }}`, "web.labels"],
  ["an item of a list", `${helper("{{ (index . 1).labels }}")}{{ include "h" (list $ .Values.web) }}`, "web.labels"],
  ["an item of a tuple", `${helper("{{ (index . 0).labels }}")}{{ tuple .Values.web | include "h" }}`, "web.labels"],
  ["what dig looks up", '{{ dig "pod" "labels" dict .Values.web }}', "web.pod.labels"],
  ["the maps of whole metadata", "\nmetadata:\n  {{ toYaml .Values.web }}", "web.annotations web.labels"],
  ["no single value", "\nlabels:\n  a: {{ .Values.tags }}", ""],
  ["nothing after the labels", "\nlabels:\n  a: b\nspec:\n  {{ toYaml .Values.tags }}", ""],
  ["nothing under a helper's key", `${helper("spec:\n  {{ toYaml .Values.a }}")}\nlabels:\n{{ include "h" . }}`, ""],
  ["an end to a helper that calls itself", `${helper('{{ include "h" .next }}')}{{ include "h" .Values.web }}`, ""],
])("finds, whatever its name, %s", async (_, template, expected) => {
  expect(await candidates({ "values.yaml": "web: { port: 1 }", "templates/t.yaml": template })).toBe(expected);
});

it("puts a subchart's keys under each alias, its globals at the top, and a library's among the chart's own", async () => {
  const files = {
    "Chart.yaml": chartYaml(
      "app",
      "dependencies: [{ name: db, alias: one, version: 1.0.0 }, { name: db, alias: two, version: 1.0.0 }]",
    ),
    "charts/db/Chart.yaml": chartYaml("db"),
    "charts/db/values.yaml": "labels: {}\nglobal: { podLabels: {} }",
    "charts/lib/Chart.yaml": chartYaml("lib", "type: library"),
    "charts/lib/templates/_labels.tpl": helper("{{ .Values.commonLabels }}"),
    "templates/t.yaml": '{{ include "h" . }}',
  };
  expect(await candidates(files)).toBe("commonLabels global.podLabels one.labels two.labels");
});

it("keeps a key that a render skips only because its parent is empty", async () => {
  const template = `{{ $pod := .Values.pod | default dict }}name: {{ $pod.name }}
labels: {{ if $pod }}{{ toJson $pod.tags }}{{ end }}
annotations: {{ if .Values.never }}{{ toJson .Values.notes }}{{ end }}`;
  const release = await releaseOf({ "templates/t.yaml": template });
  const found = findCandidates({
    chart: release.chart,
    values: {},
    userValues: {},
    render: await traceChart(release),
  });
  expect(found.map(({ key }) => keyName(key))).toEqual(["pod.tags"]);
});

it("goes by the user's values", async () => {
  expect(await candidates({ "values.yaml": "labels: {}" }, "labels: 'a: b'\nmine: { labels: {} }")).toBe("mine.labels");
});
