import { describe, expect, it } from "vitest";
import { chartYaml, type Files, failureOf, filesOf, openShop, under } from "../../../test/charts.ts";
import { type RenderOptions, renderChart, withFiles } from "../../helm.ts";

const render = async (files: Files, options?: RenderOptions) => renderChart(await openShop(files), options);
const failure = (template: string, files: Files = {}, options?: RenderOptions) =>
  failureOf(render({ "templates/a.yaml": template, ...files }, options));

describe("a render", () => {
  it("gives each document with its line in the text", async () => {
    const { text, documents } = await render({
      "crds/a.yaml": "a: 1\n---\nb: 1\n",
      "templates/a.yaml": "metadata:\n  annotations: { helm.sh/hook: test }\n---\nkind: Service\n\n",
    });
    expect(documents.map(({ role }) => role)).toEqual(["crd", "manifest", "hook"]);
    for (const document of documents) {
      expect(
        text
          .split("\n")
          .slice(document.line - 2)
          .join("\n"),
      ).toMatch(`# Source: ${document.source}\n${document.text}\n`);
      expect(text.split("\n")[document.line - 1]).toBe(document.text.split("\n")[0]);
    }
  });

  it("leaves nothing behind for the next", async () => {
    const template =
      '{{ $_ := set .Values.m "n" (add1 .Values.m.n) }}{{ $_ := set .Chart "Name" (print .Chart.Name 1) }}a: {{ .Values.m.n }} {{ .Chart.Name }}';
    const chart = await openShop({ "values.yaml": "m: { 'n': 1 }", "templates/a.yaml": template });
    expect((await renderChart(chart)).documents[0].text).toBe("a: 2 shop1");
    expect((await renderChart(chart)).documents[0].text).toBe("a: 2 shop1");
  });

  it("keeps random values while the chart is open, whatever else is switched on or edited", async () => {
    const template = "{{ if .Values.more }}more: {{ randAlpha 20 }}{{ end }}\na: {{ randAlpha 20 }} {{ randAlpha 20 }}";
    const files = { "templates/a.yaml": template };
    const chart = await openShop(files);
    const { text } = (await renderChart(chart)).documents[0];
    expect(new Set(text.split(" ")).size).toBe(3);
    expect((await renderChart(chart, { values: { more: true } })).text).toContain(text);
    expect(
      (await renderChart(await withFiles(chart, filesOf({ "templates/a.yaml": `b: 1\n${template}` })))).text,
    ).toContain(text);
    expect((await render(files)).text).not.toContain(text);
  });

  it("warns of a schema that it does not fetch, and of an object that Helm drops", async () => {
    const { warnings } = await render({
      "values.schema.json": '{ "$ref": "https://example.com/schema.json" }',
      "templates/a.yaml": "metadata: { annotations: { helm.sh/hook: crd-install } }",
    });
    expect(warnings.map(({ code }) => code)).toEqual(["schema-not-checked", "unknown-hook"]);
  });
});

describe("an error", () => {
  it("names the template, the line, the includes and the value", async () => {
    const subchart = {
      "Chart.yaml": chartYaml("db"),
      "values.yaml": "hosts: [{ a: 1 }]",
      "templates/_a.tpl": '{{ define "x" }}\n{{ .tls.name }}{{ end }}',
      "templates/a.yaml": '\n\n{{ range .Values.hosts }}{{ include "x" . }}{{ end }}',
    };
    expect((await failure("", under("charts/db", subchart))).message.split("\n")).toEqual([
      "shop/charts/db/templates/_a.tpl:2: at <.tls.name>: nil pointer evaluating interface {}.name",
      "  value: db.hosts[0].tls.name",
      "  included from shop/charts/db/templates/a.yaml:3",
    ]);
  });

  it.each(['{{ required "Gib’s an" .Values.a }}', '{{ .Values.a | required "Gib’s an" }}'])(
    "has the chart's own words for %s",
    async (template) => {
      expect(await failure(template)).toMatchObject({ code: "chart-failed", reason: "Gib’s an", valuesPath: ["a"] });
    },
  );

  it("names the line that wrote what is not YAML", async () => {
    const helper = { "templates/_a.tpl": '{{ define "x" }}\nb: 1\nc: d: e{{ end }}' };
    expect(await failure('a: 1\n{{ include "x" . }}', helper)).toMatchObject({
      code: "invalid-output",
      file: "shop/templates/_a.tpl",
      line: 3,
      includeChain: [{ file: "shop/templates/a.yaml", line: 2 }],
    });
  });

  it.each([
    ["a: 1\nb:\u00a02\nc: 3", "U+00A0"],
    ["```yaml\na: 1\n```", "code fence"],
  ])("names what a web page left in the values: %j", async (text, cause) => {
    const { file, reason } = await failure("", {}, { valuesFiles: [{ name: "mine.yaml", text }] });
    expect([file, reason]).toEqual(["mine.yaml", expect.stringContaining(cause)]);
  });

  it("names the keyword of a malformed schema", async () => {
    const schema = { properties: { a: { items: { required: true } } } };
    expect((await failure("", { "values.schema.json": JSON.stringify(schema) })).message).toBe(
      "shop/values.schema.json: the schema cannot be used: /properties/a/items/required must be a list of different names",
    );
  });

  it("lists every value that breaks the schema", async () => {
    const schema = { properties: { "a/b": { items: { type: "string" } } }, additionalProperties: false };
    const { violations } = await failure(
      "",
      { "values.schema.json": JSON.stringify(schema) },
      { values: { "a/b": ["x", 1], c: 1 } },
    );
    expect(violations).toEqual([
      { valuesPath: ["a/b", 1], message: 'It has the type "number", and must be "string".' },
      { valuesPath: ["c"], message: "The schema allows no such key." },
    ]);
  });
});

describe("a chart that would never end", () => {
  it.each([
    '{{ define "x" }}{{ include "x" . }}{{ end }}{{ include "x" . }}',
    '{{ define "x" }}{{ template "x" . }}{{ end }}{{ template "x" . }}',
    '{{ $t := "{{ tpl . . }}" }}{{ tpl $t $t }}',
    "{{ until 1000000000 }}",
    "{{ range 1000000000000 }}{{ end }}",
    '{{ $s := "x" }}{{ range 99 }}{{ $s = print $s $s }}{{ end }}',
    '{{ $s := repeat 1000000 "x" }}{{ range 9999 }}{{ $s }}{{ end }}',
    '{{ $m := dict }}{{ range 99999 }}{{ $_ := set $m (print .) (repeat 9999999 "x") }}{{ end }}',
    '{{ $m := dict }}{{ set $m "m" $m }}',
    '{{ $m := dict }}{{ range 99999999 }}{{ $m = dict "inner" $m }}{{ end }}',
    '{{ print "[" (repeat 9999999 "{},") "{}]" | fromJsonArray | len }}',
  ])("is stopped: %s", async (template) => {
    expect(await failure(template)).toMatchObject({ code: "limit", file: "shop/templates/a.yaml", line: 1 });
  });

  it("is stopped before millions of documents are read", async () => {
    expect((await failure('{{ repeat 5000000 "---\\na: 1\\n" }}')).message).toMatch(/a.yaml: the output is too large/);
  });

  it("is stopped in parentheses, aliases and references too", async () => {
    expect((await failure(`{{ ${"(".repeat(100_000)}`)).message).toMatch(/over the limit/);
    const aliases = `dependencies: [${[..."abcdefghij"].map((alias) => `{ name: a, version: 1.x, alias: ${alias} }`)}]`;
    const levels = Array.from({ length: 12 }, (_, depth) => [
      `${"charts/a/".repeat(depth)}Chart.yaml`,
      chartYaml("a", aliases),
    ]);
    expect((await failure("", Object.fromEntries(levels))).code).toBe("limit");
    expect((await failure("", { "values.schema.json": '{ "$ref": "#" }' })).message).toMatch(/schema cannot be used/);
  });
});
