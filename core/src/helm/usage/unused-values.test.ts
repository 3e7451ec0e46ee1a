import { expect, it } from "vitest";
import { chartYaml, releaseOf } from "../../../test/charts.ts";
import { traceChart } from "../configured-chart.ts";
import { findUnusedValues } from "./unused-values.ts";

const CHART = {
  "Chart.yaml": chartYaml(
    "app",
    "dependencies: [{ name: db, version: 1.0.0, alias: store, condition: store.enabled, tags: [data] }]",
  ),
  "values.yaml":
    "replicas: 1\nimage: { tag: a, digest: b }\nresources: {}\ningress: { enabled: false, annotations: { a: b } }\nspare: 1\n# commented: 1\nhosts: []\nconfig: { jetstream: { enabled: false }, minSize: 1, ipv4: a, http: {} }\nenv: { database: a }",
  "values.schema.json": JSON.stringify({
    properties: { inSchema: { $ref: "#/$defs/a" } },
    $defs: { a: { properties: { inner: {} } } },
  }),
  "templates/t.yaml": `kind: A
spec:
  replicas: {{ .Values.replicas }}
  image: {{ .Values.image.tag }}{{ .Values.undeclared }}{{ tpl (.Values.text | default "") . }}
  resources: {{ toJson .Values.resources }}
  config: {{ toJson .Values.config }}
  env: [{{ range $name, $text := .Values.env }}{{ $name }} {{ $text }} {{ end }}]
  hosts: [{{ range .Values.hosts }}{{ .name }} {{ end }}]
  queues: [{{ range $name, $queue := .Values.queues }}{{ $queue.size }} {{ end }}]
{{- if .Values.ingress.enabled }}
  class: {{ .Values.ingress.className }}
  annotations: {{ toJson .Values.ingress.annotations }}
{{- end }}`,
  "charts/db/Chart.yaml": chartYaml("db"),
  "charts/db/values.yaml": "port: 1",
  "charts/db/templates/t.yaml": "kind: B\nspec: { port: {{ .Values.port }}, zone: '{{ .Values.global.zone }}' }",
};

async function unused(values: string, set: string[] = []) {
  const { chart, options } = await releaseOf(CHART, values);
  const release = { chart, options: { ...options, set } };
  return findUnusedValues(release, await traceChart(release));
}

it.each([
  ["a typo", "\nreplica: 2", 2, "replica", "replicas"],
  ["a typo further in", "image:\n  tag: b\n  tga: c", 3, "image.tga", "image.tag"],
  ["only the outermost key", "imgae:\n  tag: b", 1, "imgae", "image"],
  ["a key that is indented too little", "image: {}\ndigest: b", 2, "digest", "image.digest"],
  ["a key that is indented too far", "image:\n  replicas: 2", 2, "image.replicas", "replicas"],
  ["a typo in a list", "hosts:\n  - name: a\n  - nmae: b", 3, "hosts[1].nmae", "hosts[1].name"],
  ["a typo in a loop", "queues:\n  mail: { sise: 1 }", 2, "queues.mail.sise", "queues.mail.size"],
  ["a typo in a subchart", "store: { prot: 2 }", 1, "store.prot", "store.port"],
  ["a typo in a global", "global: { zoen: a }", 1, "global.zoen", "global.zone"],
  ["a typo in a parent that is printed whole", "config:\n  jetstrem: {}", 2, "config.jetstrem", "config.jetstream"],
  [
    "a typo far down in one",
    "config: { jetstream: { enabeld: a } }",
    1,
    "config.jetstream.enabeld",
    "config.jetstream.enabled",
  ],
  ["the wrong case in one", "config: { jetStream: {} }", 1, "config.jetStream", "config.jetstream"],
  ["a typo in a mapping that is looped over", "env: { databse: a }", 1, "env.databse", "env.database"],
  ["another chart's name for a key", "replicaCount: 2", 1, "replicaCount", "replicas"],
  ["a key like no other", "a: 1\n---\nwhatever: 1\na: null", 3, "whatever", undefined],
])("finds %s", async (_, values, line, key, nearest) => {
  const finding = (await unused(values)).at(-1);
  expect(finding).toMatchObject({ check: "unused-value", location: { file: "mine.yaml", line } });
  expect(finding?.message).toContain(`\`${key}\``);
  expect(finding?.remedy).toContain(nearest ? `\`${nearest}\`` : "Remove it");
});

it("finds a value from --set, which has no line", async () => {
  const [finding] = await unused("", ["replica=2"]);
  expect([finding?.message, finding?.location]).toEqual([expect.stringContaining("`replica`"), undefined]);
});

it.each([
  ["is read", "replicas: 2\nundeclared: a\nstore: { port: 2 }\nglobal: { zone: a }\nqueues: { mail: { size: 1 } }"],
  ["the defaults know", "spare: 2\ncommented: 2"],
  ["the schema knows", "inSchema: { inner: 1 }"],
  ["lies in a parent that is printed whole", "resources: { limits: { cpu: 1 } }"],
  ["is one of a series there", "config: { maxSize: 2, ipv6: a, https: {} }"],
  ["stands there beside the key that it resembles", "env: { database: a, databases: b }"],
  ["a branch that is switched off would read", "ingress: { className: a, annotations: { c: d } }"],
  ["switches a subchart, or belongs to one that is off", "store: { enabled: false, port: 2 }\ntags: { data: false }"],
  ["another value reads through tpl", "text: '{{ .Values.mine }}'\nmine: a"],
  ["holds an anchor", "shared: { limits: &limits { cpu: 1 } }\nresources: { limits: *limits }"],
])("says nothing of a key that %s", async (_, values) => {
  expect(await unused(values)).toEqual([]);
});
