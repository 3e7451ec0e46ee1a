import { describe, expect, it } from "vitest";
import { completePatchFor, deploymentTemplate, objectTemplate, patchFor } from "../../../test/chart-patch.ts";

const ANNOTATE = "{ match: { kinds: Service }, annotations: { note: 'a: b' } }";
const LABEL_ALL = "{ places: [object, pods], labels: { team: shop } }";

// The ConfigMap shares `shared`, so the rule cannot use that key.
const chartWith = (service: string, helpers = "") => ({
  "values.yaml": "shared: {}\nenabled: false\nitems: [a, b]\nservice:\n  port: 80\n",
  "templates/_helpers.tpl": helpers,
  "templates/service.yaml": service,
  "templates/settings.yaml": objectTemplate("ConfigMap", "  annotations: {{ toJson .Values.shared }}\n"),
});

describe("a map gets the key", () => {
  it.each([
    ["that is missing", ""],
    ["with entries", "  annotations:\n    a: b\n"],
    ["with entries indented by four", "  annotations:\n      a: b\n"],
    ["with a comment", "  annotations: # ours\n    a: b\n    # more to come\n"],
    ["that ends in a block of text", "  annotations:\n    a: |\n      b\n      c\n"],
    ["that is null", "  annotations:\n"],
    ["that is {}", "  annotations: {}\n"],
    ["in flow style", "  annotations: { a: b }\n"],
    ["in flow style with a tag", '  annotations: {a: "{{ .Release.Name }}"} # ours\n'],
    ["with a quoted name", '  "annotations":\n    a: b\n'],
    ["from a lone toYaml", "  annotations:\n    {{- toYaml .Values.shared | nindent 4 }}\n"],
    ["from a lone toYaml on its line", "  annotations: {{ toYaml .Values.shared | nindent 4 }}\n"],
    ["from toYaml and indent", "  annotations:\n{{ toYaml .Values.shared | indent 4 }}\n"],
    ["under with", "  {{- with .Values.shared }}\n  annotations:\n    {{- toYaml . | nindent 4 }}\n  {{- end }}\n"],
    [
      "under an if that trims nothing",
      "{{ if .Values.shared }}\n  annotations:\n{{ toYaml .Values.shared | indent 4 }}\n{{ end }}\n",
    ],
    ["under an if that trims after", "  {{ if .Values.enabled -}}\n  annotations:\n    a: b\n  {{- end }}\n"],
    [
      "under an if, with its entries on its line",
      "  {{- if .Values.shared }}\n  annotations: {{- toYaml .Values.shared | nindent 4 }}\n  {{- end }}\n",
    ],
    [
      "under an if with a variable",
      "  {{- if .Values.shared }}\n  {{- $all := .Values.shared }}\n  annotations: {{- toYaml $all | nindent 4 }}\n  {{- end }}\n",
    ],
    [
      "under an if with another key",
      "  {{- if .Values.enabled }}\n  namespace: x\n  annotations:\n    a: b\n  {{- end }}\n",
    ],
    [
      "under else if",
      "  {{- if .Values.enabled }}\n  annotations:\n    a: b\n  {{- else if .Values.shared }}\n  annotations:\n    c: d\n  {{- end }}\n",
    ],
    [
      "under two ifs in a row",
      "  {{- if .Values.enabled }}\n  annotations:\n    a: b\n  {{- end }}\n  {{- if and .Values.shared (not .Values.enabled) }}\n  annotations:\n    c: d\n  {{- end }}\n",
    ],
    [
      "from a range",
      "  annotations:\n  {{- range $key, $value := .Values.shared }}\n    {{ $key }}: {{ $value }}\n  {{- end }}\n",
    ],
  ])("%s", async (_, metadata) => {
    const files = chartWith(objectTemplate("Service", metadata, "spec: {}\n"));
    for (const values of ["", "enabled: true\nshared: { x: z }"]) {
      const patched = await completePatchFor(files, ANNOTATE, { values });
      for (const other of [{ enabled: true }, { enabled: false, shared: { u: "v" } }, { enabled: false, shared: null }])
        await patched.expectUnchangedWith(other);
    }
  });
});

describe("the key is found where `.` has another meaning", () => {
  const service = objectTemplate("Service").replace("web", "{{ . }}");
  it.each([
    ["in a range", `{{- range .Values.items }}\n---\n${service}{{- end }}\n`, ""],
    ["in a with", `{{- with .Release.Name }}\n${service}{{- end }}\n`, ""],
    [
      "in a helper that gets the root",
      '{{ include "service" . }}',
      `{{- define "service" -}}\n${objectTemplate("Service")}{{- end }}`,
    ],
    [
      "in a helper that gets a dict",
      '{{ include "service" (dict "context" $ "name" "web") }}',
      `{{- define "service" -}}\n${objectTemplate("Service", "  namespace: {{ .context.Release.Namespace }}\n")}{{- end }}`,
    ],
    [
      "in a helper that gets a list",
      '{{ include "service" (list $ "web") }}',
      `{{- define "service" -}}\n{{- $root := index . 0 -}}\n${objectTemplate("Service", "  namespace: {{ $root.Release.Namespace }}\n")}{{- end }}`,
    ],
    [
      "in a helper that gets a part of the values",
      '{{ include "service" .Values.service }}',
      `{{- define "service" -}}\n${objectTemplate("Service", "", "spec: { ports: [{ port: {{ .port }} }] }\n")}{{- end }}`,
    ],
    [
      "where a helper may write the map's line",
      objectTemplate("Service", '  {{- include "notes" . | nindent 2 }}\n'),
      '{{- define "notes" -}}\n{{- with .Values.shared -}}\nannotations:\n  {{- toYaml . | nindent 2 }}\n{{- end }}\n{{- end }}',
    ],
  ])("%s", async (_, template, helpers) => {
    const patched = await completePatchFor(chartWith(template, helpers), ANNOTATE);
    await patched.expectUnchangedWith({ shared: { u: "v" } });
  });
});

it("edits only the objects that a rule names, of several in one template", async () => {
  const template = ["Service", "Secret", "Service"].map((kind, index) =>
    objectTemplate(kind).replace("web", `web${index}`),
  );
  const { texts } = await completePatchFor(chartWith(template.join("---\n")), ANNOTATE);
  expect(texts["templates/service.yaml"]?.match(/annotations:/g)).toHaveLength(2);
});

it("drops an edit to lines that also write an object that no rule names", async () => {
  const template = `{{- range .Values.items }}\n---\n${objectTemplate("Service").replace("web", "{{ . }}")}{{- end }}\n`;
  const { files, missed } = await patchFor(chartWith(template), "{ match: { names: a }, annotations: { a: b } }");
  expect(files).toEqual([]);
  expect(missed).toEqual([expect.stringContaining("write other objects")]);
});

it("drops an edit with which the chart does not render", async () => {
  const service = objectTemplate("Service", "  annotations: {{ toJson .Values.shared }}\n");
  const { files, missed } = await patchFor(chartWith(service), ANNOTATE);
  expect(files).toEqual([]);
  expect(missed).toEqual([expect.stringContaining("did not render")]);
});

it("keeps the chart's entries on a line of their own when it widens a condition", async () => {
  const metadata =
    "  {{- if .Values.shared }}\n  annotations: {{- toYaml .Values.shared | nindent 4 }}\n  {{- end }}\n";
  const { texts } = await completePatchFor(chartWith(objectTemplate("Service", metadata)), ANNOTATE);
  expect(texts["templates/service.yaml"]).toContain(`
  {{- if or .Values.shared .Values.service.annotations }}
  annotations:
    {{- if .Values.shared }}
    {{- toYaml .Values.shared | nindent 4 }}
    {{- end }}
    {{- with .Values.service.annotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  {{- end }}
`);
});

describe("helpers", () => {
  const HELPER = '{{- define "app.labels" -}}\napp: {{ .Chart.Name }}\n{{- end }}\n';
  const INCLUDE = '{{- include "app.labels" . | nindent 8 }}';
  const LABELS = '  labels:\n    {{- include "app.labels" . | nindent 4 }}\n';
  const chart = (deployment: string) => ({
    "templates/_helpers.tpl": HELPER,
    "templates/deployment.yaml": deployment,
    "templates/secret.yaml": objectTemplate("Secret", LABELS),
    "templates/service.yaml": objectTemplate("Service", LABELS),
  });

  it("take one edit in place of one in each template", async () => {
    const { texts } = await completePatchFor(chart(deploymentTemplate(LABELS, INCLUDE, "app: app")), LABEL_ALL);
    expect(Object.keys(texts)).toEqual(["templates/_helpers.tpl", "values.yaml"]);
  });

  it("stay as they are if a selector shares them", async () => {
    const { texts } = await completePatchFor(chart(deploymentTemplate(LABELS, INCLUDE)), LABEL_ALL);
    expect(texts).not.toHaveProperty(["templates/_helpers.tpl"]);
  });

  it("stay as they are if a selector that is switched off shares them", async () => {
    const { texts } = await completePatchFor(
      chart(`{{- if .Values.on }}\n${deploymentTemplate(LABELS, INCLUDE)}{{- end }}`),
      LABEL_ALL,
    );
    expect(texts).not.toHaveProperty(["templates/_helpers.tpl"]);
  });

  it("still serve a caller that is switched off and passes no values", async () => {
    const labels = LABELS.replace(" . ", ' (dict "Chart" .Chart) ');
    const patched = await completePatchFor(
      chart(`{{- if .Values.extra }}\n${objectTemplate("ConfigMap", labels)}{{- end }}`),
      LABEL_ALL,
    );
    await patched.expectUnchangedWith({ extra: true });
  });

  it("do not repeat an entry that the user's values put on one object", async () => {
    const labels = `${LABELS}    {{- with .Values.ownLabels }}{{ toYaml . | nindent 4 }}{{ end }}\n`;
    await completePatchFor(chart(objectTemplate("ConfigMap", labels)), LABEL_ALL, {
      values: "ownLabels: { team: shop }",
    });
  });
});

it("adds `metadata` to a template that has none", async () => {
  const job =
    "apiVersion: batch/v1\nkind: CronJob\nmetadata:\n  name: web\nspec:\n  jobTemplate:\n    spec:\n      template:\n        spec:\n          containers: []\n";
  await completePatchFor({ "templates/job.yaml": job }, "{ places: [pods], labels: { a: b }, annotations: { c: d } }");
});

it("reaches the items of a List", async () => {
  const list =
    "apiVersion: v1\nkind: List\nitems:\n{{- range .Values.items }}\n  - apiVersion: v1\n    kind: Service\n    metadata:\n      name: {{ . }}\n{{- end }}\n";
  await completePatchFor(chartWith(list), ANNOTATE);
});

it("lists an object that no template line writes", async () => {
  const service = '{{ toYaml (dict "apiVersion" "v1" "kind" "Service" "metadata" (dict "name" "web")) }}';
  expect((await patchFor(chartWith(service), ANNOTATE)).missed).toEqual([
    expect.stringContaining("No line of a template"),
  ]);
});

it.each(["note: new", "note: null"])(
  "leaves an entry that the chart writes itself, under %s, and adds the others",
  async (edit) => {
    const chart = {
      "templates/service.yaml": objectTemplate("Service", "  annotations:\n    note: old\n"),
      "templates/secret.yaml": objectTemplate("Secret", "  annotations:\n    note: old\n"),
    };
    const { plan, missed } = await patchFor(chart, `{ annotations: { ${edit}, a: b } }`);
    expect(plan).toMatchObject({ values: { commonAnnotations: { a: "b" } }, reached: 2, wanted: 4 });
    expect(missed).toEqual([expect.stringContaining("only adds")]);
  },
);

it("names a value that Helm alters as the cause, and still writes the other entries", async () => {
  const rule = "{ match: { kinds: Service }, annotations: { a: ok, z: '<no value>' } }";
  const { plan } = await patchFor(chartWith(objectTemplate("Service", "")), rule);
  expect([plan.reached, plan.unreached.map(({ path, message }) => [path.at(-1), message])]).toEqual([
    1,
    [["z", expect.stringContaining("this value came out of the render as another text")]],
  ]);
});
