import { gunzipSync, gzipSync } from "node:zlib";
import { gzipSync as gzipWithName } from "fflate";
import { describe, expect, it } from "vitest";
import { openChart, type RenderOptions } from "#core/helm.ts";
import { loadChart } from "../../core/cli/helm/load-chart.ts";
import { archiveOf, chartYaml, type Files, filesOf, under } from "../../core/test/charts.ts";
import { hasPrograms } from "../programs.ts";
import { compareWithHelm } from "./agreement.ts";
import { inFolder } from "./files.ts";

const SHOW_VALUES = { "templates/values.yaml": "values: {{ toJson .Values }}" };
const show = (...actions: string[]): Files => ({
  "templates/show.yaml": actions.map((action, index) => `a${index}: {{ ${action} | toJson }}\n`).join(""),
});
const output = (text: string): Files => ({ "templates/a.yaml": text });
const dependsOn = (name: string, ...entries: string[]): Files => ({
  "Chart.yaml": chartYaml(name, `dependencies: [${entries.map((entry) => `{ version: "1.x", ${entry} }`)}]`),
});
const subchart = (name: string, values = "", files: Files = {}): Files =>
  under(`charts/${name}`, { "Chart.yaml": chartYaml(name), "values.yaml": values, ...SHOW_VALUES, ...files });
const schema = (content: object): Files => ({ "values.schema.json": JSON.stringify(content), ...SHOW_VALUES });
const given = (...texts: string[]): RenderOptions => ({
  valuesFiles: texts.map((text) => ({ name: "given.yaml", text })),
});
const object = (kind: string, name: string, hook?: string): string =>
  `kind: ${kind}\nmetadata:\n  name: ${name}\n${hook === undefined ? "" : `  annotations: { helm.sh/hook: "${hook}" }\n`}`;

const NULLS = "a: null\nb: { c: null, d: 1, e: { f: null } }\nl: [null, { g: null }]\nh: 1\ni: { j: 1 }";
const TAGGED = {
  ...dependsOn("shop", "name: a, tags: [x, z]", "name: b, tags: [x], condition: 'b.up,global.b'"),
  ...subchart("a"),
  ...subchart("b"),
};
const DRAFT_7 = "http://json-schema.org/draft-07/schema#";

type Case = [name: string, files: Files, options?: RenderOptions];

const RENDERS: Case[] = [
  ["no output", output("{{/* nothing */}}")],
  ["hooks alone", output(object("Job", "a", "pre-install"))],
  [
    "the order of kinds, hooks and CRDs",
    {
      "templates/a.yaml": [
        object("Zebra", "a"),
        object("Job", "b", " Post-Install,test-success"),
        object("Service", "c"),
        "# only words\n",
      ].join("---\n"),
      "templates/b/c.txt": [
        object("Service", "d"),
        object("Ant", "e"),
        object("Secret", "f", "test"),
        object("Pod", "g", "crd-install"),
        object("Pod", "h", ""),
      ].join("---\n"),
      "templates/_partial.yaml": object("Pod", "hidden"),
      "templates/sub/MY-NOTES.txt": "not: [yaml",
      "crds/b.yaml": "\uFEFF---\na: {{ b }}\n\n\n",
      "crds/b/a.JSON": "{}",
      "crds/README.md": "words",
    },
  ],
  [
    "odd separators",
    output("\n\n---\n---\na: 1  \n\n--- # note\nb: 1\n---c: 1\r\n---\r\n\r\n  d: 1\n...\n\n---\n\n---\n"),
  ],
  [
    "a chart saved on Windows",
    {
      "Chart.yaml": `\uFEFF${chartYaml("shop").replaceAll("\n", "\r\n")}`,
      "values.yaml": "\uFEFFa: |\r\n  b\r\n  c\r\n",
      ...output("\uFEFFa: 1\r\n{{- if 1 }}\r\nb: {{ toJson .Values }}\r\n{{- end }}\r\n"),
    },
  ],
  ["a kind in another case", { ...output("Kind: Service\n---\nkind: Secret\nkind: Zebra\n---\nkind: 5") }],
  ["scalars for annotations", output("metadata:\n  name: 1\n  annotations: { a: 1, b: true, c: null }")],
  ["nulls in defaults", { "values.yaml": NULLS, ...SHOW_VALUES }],
  [
    "nulls from the user",
    { "values.yaml": NULLS, ...SHOW_VALUES },
    given("{ a: null, b: { c: null, d: null, z: null }, h: null, i: 1, z: null }"),
  ],
  [
    "nulls and subcharts",
    {
      ...dependsOn("shop", "name: a"),
      "values.yaml": `${NULLS.replace("a: null", "a: { h: null, b: { d: null } }")}`,
      ...SHOW_VALUES,
      ...subchart("a", NULLS),
    },
    given("a: { i: { j: null }, z: null }"),
  ],
  [
    "nulls and a subchart that is not listed",
    { "values.yaml": "a: { h: null, b: { d: null } }", ...SHOW_VALUES, ...subchart("a", NULLS) },
    given("a: { i: null }"),
  ],
  [
    "several files and documents",
    SHOW_VALUES,
    given("a: { b: 1, c: [1] }\n---\na: { d: 1 }", "", "a: { c: [2], b: null }"),
  ],
  [
    "--set",
    { "values.yaml": "gone: 1", ...SHOW_VALUES, ...show("typeOf .Values.n", "typeOf .Values.s") },
    {
      ...given("l: [{ a: 1 }, 2]"),
      set: [
        "n=1000000,z=007,m=-3,p=+4,f=1.5,t=TRUE,gone=null,e=",
        "l[0].b=x,l[1].c=y,l[3][1]=é",
        "a\\.b=c\\,d=e,list={1,a,null},none={},big=9223372036854775808,",
        "=1",
      ],
      setString: ["s=1,u={true,2}"],
    },
  ],
  [
    "keys that JavaScript knows",
    {
      "values.yaml": "__proto__: { a: 1 }\nconstructor: 2",
      ...SHOW_VALUES,
      ...show(".Values.__proto__.a", ".Values.toString", ".Values.constructor", ".Values.hasOwnProperty"),
    },
    { set: ["__proto__.b=2,prototype.__proto__=3"] },
  ],
  [
    "globals",
    {
      "values.yaml": "global: { a: 1, m: { b: 1, deep: { c: 1 } }, s: 1, t: { u: 1 } }",
      ...SHOW_VALUES,
      ...subchart(
        "a",
        "global: { a: 2, own: 2, m: { b: 2, d: 2, deep: { e: 2 } }, s: { x: 1 }, t: 2 }",
        subchart("b", "global: { last: 3 }"),
      ),
    },
  ],
  ["tags", TAGGED, given("tags: { x: false, z: true }")],
  ["a condition over a tag", TAGGED, given("tags: { x: false }\nb: { up: text }\nglobal: { b: true }")],
  [
    "aliases, with conditions two levels down",
    {
      ...dependsOn(
        "shop",
        "name: db, alias: one",
        "name: db, alias: two",
        "name: db, alias: three, condition: three.use",
      ),
      "values.yaml": "one: { cache: { use: false } }\ntwo: { size: 2 }",
      ...show(".Values", ".Chart", ".Subcharts.two.Chart", ".Subcharts.two.Values.size", "keys .Subcharts | sortAlpha"),
      ...subchart("db", "size: 1\nuse: false", {
        ...dependsOn("db", "name: mem, alias: cache, condition: cache.use"),
        ...subchart("mem", "use: true", show(".Template", ".Chart.Name")),
        "crds/a.yaml": "a: 1",
      }),
    },
  ],
  [
    "a subchart of another version",
    {
      "Chart.yaml": chartYaml("shop", "dependencies: [{ name: a, version: 2.0.0, alias: b, condition: no }]"),
      ...SHOW_VALUES,
      ...subchart("a"),
    },
  ],
  [
    "a subchart's own missing dependency",
    { ...dependsOn("shop", "name: a"), ...subchart("a", "", dependsOn("a", "name: gone")) },
  ],
  [
    "import-values",
    {
      ...dependsOn(
        "shop",
        "name: a, import-values: [data, { child: m, parent: in.here }, { child: gone, parent: x }, { child: m.n, parent: . }]",
      ),
      "values.yaml": "in: { here: { k: own } }\na: { m: { added: 1 } }",
      ...show(".Values", ".Chart.Dependencies"),
      ...subchart("a", "exports: { data: { e: 1, k: first } }\nm: { k: theirs, l: 2, 'n': { k: second } }"),
    },
    given("a: { m: { l: 3 } }"),
  ],
  [
    "requirements.yaml",
    {
      "Chart.yaml": "name: shop\nversion: 1",
      "requirements.yaml": "dependencies: [{ name: a, version: '*', condition: a.use }]",
      ...subchart("a", "use: false"),
      ...show(".Chart", '.Files.Get "requirements.yaml"'),
    },
  ],
  [
    "Chart.yaml with numbers and odd space",
    {
      "Chart.yaml": chartYaml(
        "shop",
        'appVersion: 1.10\ndescription: "a\\tb\\né\\u200b"\nannotations: { a: 1, b: yes }\nkeywords: [20240101, 3.14159265358]\nmaintainers: [{ Name: x }]\nunknown: 1',
      ),
      ...show(".Chart", ".Chart.Annotations.gone"),
    },
  ],
  [
    "which definition wins",
    {
      "templates/_a.tpl": '{{ define "x" }}a{{ end }}{{ define "blank" }} {{ end }}',
      "templates/_b.tpl": '{{ define "x" }}b{{ end }}{{ define "blank" }}kept{{ end }}',
      ...show(
        'include "x" .',
        'include "blank" .',
        'include "lib" .',
        'tpl `{{ define "x" }}own{{ end }}{{ include "via" . }}` .',
        'include "via" .',
      ),
      ...subchart("lib", "", {
        "Chart.yaml": chartYaml("lib", "type: library"),
        "templates/_l.tpl":
          '{{ define "x" }}c{{ end }}{{ define "lib" }}l{{ end }}{{ define "via" }}{{ template "x" }}{{ end }}',
        "templates/bad.yaml": "{{",
      }),
    },
  ],
  [
    "changes that later templates see",
    {
      ...Object.fromEntries(
        ["a", "z", "m/m"].map((name) => [
          `templates/${name}.yaml`,
          `{{ $_ := set .Values "seen" (print .Values.seen "${name}") }}a: {{ .Values.seen }} {{ .Values.a.mark }}`,
        ]),
      ),
      ...subchart("a", "", output('{{ $_ := set .Values "mark" 1 }}')),
    },
  ],
  [
    "files",
    {
      "conf/a.txt": "\uFEFFone\ntwo\n",
      "conf/deep/b.ini": "é",
      "c.bin": new Uint8Array([0, 255, 128]),
      "Chart.lock": "digest: x",
      "charts/a.tgz.prov": "signed",
      "charts/_off/Chart.yaml": "",
      ...show(
        ...["**", "conf/*", "**.{ini,bin}", "[!a-b].???", "conf/**/*", "[", "{conf/a,c}*"].map(
          (glob) => `.Files.Glob "${glob}"`,
        ),
        ...[
          '.Files.Lines "conf/a.txt"',
          '.Files.Lines "gone"',
          '.Files.Get "c.bin" | b64enc',
          '.Files.GetBytes "c.bin" | len',
          '.Files.Get "values.yaml"',
        ],
        ...[
          '(.Files.Glob "conf/**").AsConfig',
          '(.Files.Glob "*.bin").AsSecrets',
          '(.Files.Glob "none").AsConfig',
          'index .Files "conf/deep/b.ini" | toString',
        ],
      ),
    },
  ],
  [
    ".helmignore",
    {
      ".helmignore": "# note\n*.bak\r\n/top.txt\nskip/\nd/[a-c].txt\n",
      ...Object.fromEntries(
        [
          "a.bak",
          "d/e.bak",
          "top.txt",
          "d/top.txt",
          "d/skip/a",
          "e/skip",
          "d/b.txt",
          "d/x.txt",
          "templates/.swap",
          "templates/a.yaml.bak",
        ].map((path) => [path, "[a"]),
      ),
      ...show(".Files"),
    },
  ],
  [
    "the release and the cluster",
    show(
      ".Release",
      ".Capabilities.KubeVersion",
      ".Capabilities.KubeVersion.GitVersion",
      ".Capabilities.KubeVersion.String",
      ".Capabilities.APIVersions",
      '.Capabilities.APIVersions.Has "a/v1/B"',
      'lookup "v1" "Secret" "a" "b"',
      'semverCompare "~4.2" .Capabilities.HelmVersion.Version',
    ),
    { release: "a.b-c", namespace: "é", kubeVersion: "1.29-gke.5", apiVersions: ["a/v1,a/v1/B"], isUpgrade: true },
  ],
  [
    "the methods of values",
    {
      "values.yaml": "a: { b: 1 }",
      ...show(
        ".Values.AsMap",
        ".Values.YAML",
        '.Values.Table "a"',
        '.Values.PathValue "a.b"',
        'dig "a" "b" 0 .Values.AsMap',
      ),
    },
  ],
  [
    "a missing value in include and tpl",
    {
      "templates/_a.tpl": '{{ define "x" }}{{ .gone }}{{ end }}',
      ...show('include "x" . | len', 'tpl "{{ .gone }}" . | len', 'tpl "" .', 'tpl "{{ .Template.Name }}" .'),
    },
  ],
  [
    "deep recursion that ends",
    output(
      '{{ define "r" }}{{ if gt . 0 }}{{ include "r" (sub . 1) }}{{ else }}end{{ end }}{{ end }}a: {{ include "r" 500 }}',
    ),
  ],
  [
    "a schema that is met",
    schema({
      properties: { a: { type: "integer" }, b: { pattern: "^(?i)\\_x\\z", format: "email" } },
      patternProperties: { "^\\-": false },
    }),
    { set: ["a=1,b=_X"] },
  ],
  [
    "formats as Helm checks them, and an id that is no address",
    schema({
      $schema: DRAFT_7,
      properties: { a: { format: "uri", id: "x" }, b: { format: "url", id: "x" }, c: { format: "uri-reference" } },
    }),
    given("a: http://web:80/{id}\nb: web\nc: a b"),
  ],
  [
    "YAML that only Helm's parser takes",
    {
      "values.yaml": " a: 1\nb: 2",
      ...show(
        ".Values",
        'fromYaml "a:\\n  b:\\n  |\\n   x\\n"',
        'fromYaml "{a: 1}\\nb: 2"',
        'fromYaml "  - a\\nb: 2" | keys',
      ),
    },
  ],
];

const FAILURES: Case[] = [
  ["a missing dependency", dependsOn("shop", "name: gone")],
  ["a library chart", { "Chart.yaml": chartYaml("shop", "type: library") }],
  ["a version that is none", { "Chart.yaml": "name: shop\nversion: latest" }],
  ["an old Kubernetes", { "Chart.yaml": chartYaml("shop", "kubeVersion: '>=1.30'") }, { kubeVersion: "1.29.9" }],
  ["a release name in capitals", {}, { release: "Shop" }],
  ["a stray file in charts/", { "charts/README.md": "words" }],
  ["a negation in .helmignore", { ".helmignore": "!keep.txt" }],
  ["a scalar for a subchart", subchart("a"), { set: ["a=false"] }],
  ["--set without a value", {}, { set: ["a=1,b"] }],
  ["--set through a scalar", {}, { set: ["a=1", "a.b=2"] }],
  ["a fail in a subchart's notes", subchart("a", "", { "templates/NOTES.txt": '\n{{ fail "no" }}' })],
  ["an unknown function that never runs", { "templates/_a.tpl": "\n{{ if false }}{{ env }}{{ end }}" }],
  [
    "a field of a missing value",
    { "templates/_a.tpl": '{{ define "x" }}\n{{ .Values.a.b }}{{ end }}', ...output('{{ include "x" . }}') },
  ],
  ["output that is not YAML", output("a: b: c")],
  ["output that is a list", output("- a")],
  ["a list for annotations", output("metadata: { annotations: [a] }")],
  ["a control character", output('a: {{ "\\x01" }}')],
  ["bytes that are not UTF-8", output('a: {{ trunc 1 "é" }}')],
  ["a line of output that holds only a tab", output("a: 1\n\t\nb: 1")],
  ["a JSON escape in the values", { "values.yaml": '{ "a": "\\/" }' }],
  ["a question mark inside brackets", {}, given("a: [http://web?id=1]")],
  ["values in Latin-1", { "values.yaml": Buffer.from("a: é", "latin1") }],
  ["a merge conflict in the lock file", { "Chart.lock": "a: 1\n=======\nb: 1" }],
  ["a file over Helm's limit", { large: new Uint8Array(5 * 2 ** 20 + 1) }],
  ["a schema with an unknown type", schema({ properties: { a: { type: "int" } } })],
  ["a schema with `required` on a property", schema({ $schema: DRAFT_7, properties: { a: { required: true } } })],
  ["a schema with a pattern that looks ahead", schema({ properties: { a: { pattern: "^(?!x)" } } })],
  ["a schema with a reference to nothing", schema({ properties: { a: { $ref: "#/$defs/gone" } } })],
  ["a subchart's schema", subchart("a", "", schema({ required: ["b"] }))],
  ["a format in draft 7", schema({ $schema: DRAFT_7, properties: { a: { format: "ipv4" } } }), { set: ["a=b"] }],
  ["a key that a pattern refuses", schema({ patternProperties: { "^\\-": false } }), given("-a: 1")],
  [
    "a reference inside the schema",
    schema({ $defs: { n: { minimum: 2 } }, additionalProperties: { $ref: "#/$defs/n" } }),
    { set: ["a=1"] },
  ],
];

describe.skipIf(!hasPrograms("helm"))("small charts", () => {
  const compare = (files: Files, options: RenderOptions = {}) => {
    const all = { "Chart.yaml": chartYaml("shop"), ...files };
    return inFolder(all, (folder) => compareWithHelm(folder, () => openChart(filesOf(all)), options));
  };

  it.each(RENDERS)("%s renders as in helm", async (_, files, options) => {
    expect(await compare(files, options)).toEqual({ verdict: "equal" });
  });

  it.each(FAILURES)("%s fails as in helm", async (_, files, options) => {
    expect(await compare(files, options)).toEqual({ verdict: "both fail" });
  });

  it.each<[string, (archive: Uint8Array) => Uint8Array]>([
    ["bytes after its end", (archive) => Buffer.concat([archive, Buffer.from("trailing words")])],
    ["megabytes after its end", (archive) => Buffer.concat([archive, Buffer.alloc(2 ** 21, "x")])],
    ["zeros after its end", (archive) => Buffer.concat([archive, Buffer.alloc(100)])],
    ["a wrong checksum", (archive) => archive.with(-6, ~(archive.at(-6) ?? 0))],
    ["a file name in its header", (archive) => gzipWithName(gunzipSync(archive), { filename: "a.tar" })],
    ["no checksum", (archive) => archive.subarray(0, -8)],
    [
      "two gzip members",
      (archive) =>
        Buffer.concat(
          [gunzipSync(archive).subarray(0, 700), gunzipSync(archive).subarray(700)].map((part) => gzipSync(part)),
        ),
    ],
  ])("an archive with another top folder, a packed subchart and %s renders as in helm", async (_, change) => {
    const packed = await archiveOf(under("x", { "Chart.yaml": chartYaml("db"), ...SHOW_VALUES }));
    const files = {
      "Chart.yaml": chartYaml("shop"),
      ".helmignore": "crds/",
      "crds/b.yaml": "b: 1",
      "crds/a.yaml": "a: 1",
      "charts/db-1.0.0.tgz": packed,
    };
    const archive = change(await archiveOf(under("other", files)));
    // The command and the page unpack it by different means.
    for (const open of [loadChart, () => openChart(archive)]) {
      const agreement = await inFolder({ "a.tgz": archive }, (folder) =>
        compareWithHelm(`${folder}/a.tgz`, () => open(`${folder}/a.tgz`), {}),
      );
      expect(agreement).toEqual({ verdict: "equal" });
    }
  });
});
