import { describe, expect, it } from "vitest";
import { chartYaml, releaseOf } from "../../../test/charts.ts";
import { runOn, SEVEN_CHANGES } from "../../../test/field-values.ts";
import { readRender } from "../../helm/compare/read-render.ts";
import { builtInRender } from "../../helm/configured-chart.ts";
import { remainingChanges } from "../plan/remaining.ts";
import { formatSnippet, mergeSnippet } from "../plan/snippet.ts";
import { verifyValues } from "../plan/verify.ts";

/** `spec` and `container` are further entries, in flow style. */
const pod = (name, spec = "", container = "image: app") =>
  `---\napiVersion: v1\nkind: Pod\nmetadata: { name: ${name} }\nspec: { containers: [{ name: main, ${container} }], ${spec} }\n`;
const json = (expression) => `{{ ${expression} | toJson }}`;

async function solve(template, defaults, rules, { mine = "", allowSpill = false } = {}) {
  const release = await releaseOf({ "values.yaml": defaults, "templates/a.yaml": template }, mine);
  const render = builtInRender(release);
  const run = runOn(await render({}), rules);
  const plan = await verifyValues({ ...release, run, allowSpill });
  return { ...plan, run, rendered: await render(plan.values), reasons: plan.unreached.map(({ reason }) => reason) };
}

const TOLERATION = JSON.parse(SEVEN_CHANGES.tolerations).podSpec.tolerations[0];
const PROXY = { name: "HTTP_PROXY", value: "http://proxy.example.com:3128" };
const COMMENT = "# The chart refuses these values unless security.anyImage is true.";
const withVariable = (item) => `{ podSpec: { containers: [{ name: "*", env: [${item}] }] } }`;
const ENV_FROM_MAP = "env: [{{ range $k, $v := .Values.env }}{ name: {{ $k }}, value: {{ quote $v }} },{{ end }}]";

describe("values for any field", () => {
  it.each([
    [
      "a scalar",
      pod("a", "priority: {{ .Values.rank }}"),
      "{ rank: 1, other: 1 }",
      "{ podSpec: { priority: 3 } }",
      { rank: 3 },
    ],
    [
      "a switch",
      pod("a", "hostNetwork: {{ .Values.hostNetwork }}"),
      "hostNetwork: false",
      "{ podSpec: { hostNetwork: true } }",
      { hostNetwork: true },
    ],
    [
      "a list with items of its own",
      pod("a", `tolerations: ${json(".Values.tolerations")}`),
      "tolerations: [{ key: own }]",
      SEVEN_CHANGES.tolerations,
      { tolerations: [{ key: "own" }, TOLERATION] },
    ],
    [
      "a list that replaces the template's default",
      pod("a", `tolerations: ${json('.Values.tolerations | default (list (dict "key" "own"))')}`),
      "tolerations: []",
      SEVEN_CHANGES.tolerations,
      { tolerations: [{ key: "own" }, TOLERATION] },
    ],
    [
      "a map that switches a preset off",
      pod("a", "", `image: app, resources: ${json('.Values.resources | default (dict "limits" (dict "cpu" "1"))')}`),
      "resources: {}",
      SEVEN_CHANGES.memory,
      { resources: { limits: { cpu: "1", memory: "777Mi" } } },
    ],
    [
      "pull secrets as names",
      pod("a", "imagePullSecrets: [{{ range .Values.pullSecrets }}{ name: {{ quote . }} },{{ end }}]"),
      "pullSecrets: []",
      SEVEN_CHANGES.pullSecrets,
      { pullSecrets: ["mirror"] },
    ],
    [
      "variables as a map",
      pod("a", "", `image: app, ${ENV_FROM_MAP}`),
      "env: { A: b }",
      SEVEN_CHANGES.env,
      { env: { HTTP_PROXY: PROXY.value } },
    ],
    [
      "YAML given as text",
      pod("a", `nodeSelector: ${json("tpl .Values.nodeSelector . | fromYaml")}`),
      'nodeSelector: "os: linux"',
      SEVEN_CHANGES.nodeSelector,
      { nodeSelector: "os: linux\npool: platform\n" },
    ],
    [
      "an image in one key",
      pod("a", "", "image: {{ quote .Values.image }}"),
      "image: nginx:1",
      SEVEN_CHANGES.registry,
      { image: "mirror.example.com/library/nginx:1" },
    ],
    [
      "an image in three keys",
      pod(
        "a",
        "",
        '{{ with .Values.image }}image: "{{ .registry }}/{{ .repository }}:{{ .tag | default "1" }}"{{ end }}',
      ),
      'image: { registry: quay.io, repository: a/b, tag: "" }',
      '{ images: [{ name: "*", newRegistry: m.io, newTag: "2" }] }',
      { image: { registry: "m.io", tag: "2" } },
    ],
    [
      "an image whose tag stays the chart's",
      pod("a", "", '{{ with .Values.image }}image: "{{ .repository }}:{{ .tag | default "1" }}"{{ end }}'),
      'image: { repository: quay.io/a/b, tag: "" }',
      SEVEN_CHANGES.registry,
      { image: { repository: "mirror.example.com/a/b" } },
    ],
    [
      "a global key, and a key for the pod that it misses",
      ["a", "b"]
        .map((name) =>
          pod(name, `tolerations: ${json(`.Values.${name}.tolerations | default .Values.global.tolerations`)}`),
        )
        .join("") + pod("hook", `tolerations: ${json(".Values.hook.tolerations")}`),
      "{ global: { tolerations: [] }, a: { tolerations: [] }, b: { tolerations: [] }, hook: { tolerations: [] } }",
      SEVEN_CHANGES.tolerations,
      { global: { tolerations: [TOLERATION] }, hook: { tolerations: [TOLERATION] } },
    ],
  ])("%s", async (_, template, defaults, rules, values) => {
    const plan = await solve(template, defaults, rules);
    expect([plan.values, plan.reasons, plan.confidence]).toEqual([values, [], "verified"]);
  });

  const DIGEST = `{ images: [{ name: "*", digest: "sha256:ab" }] }`;
  const VERSION = '{{ with .Values.image.digest }}@{{ . }}{{ else }}:{{ .Values.image.tag | default "1" }}{{ end }}';
  const blockPod = (container, image = "app") =>
    `apiVersion: v1\nkind: Pod\nmetadata: { name: a }\nspec:\n  containers:\n    - name: main\n      image: ${image}\n${container}\n`;
  const inMain = (fields) => `{ podSpec: { containers: [{ name: main, ${fields} }] } }`;

  it.each([
    [
      "a digest, without the registry that the image has anyway",
      blockPod("", `"{{ .Values.global.imageRegistry | default .Values.image.registry }}/a${VERSION}"`),
      '{ global: { imageRegistry: "" }, image: { registry: quay.io, tag: "", digest: "" } }',
      DIGEST,
      { image: { digest: "sha256:ab" } },
    ],
    [
      "a map of variables that has no default, whatever its name",
      blockPod(
        "      env:\n{{- range $k, $v := .Values.vars.open }}\n        - { name: {{ quote $k }}, value: {{ quote $v }} }\n{{- end }}",
      ),
      "vars: { open: null }",
      SEVEN_CHANGES.env,
      { vars: { open: { HTTP_PROXY: PROXY.value } } },
    ],
    [
      "a number that 0 leaves out",
      pod("a", "{{ with .Values.priority }}priority: {{ . }}{{ end }}"),
      "priority: 0",
      "{ podSpec: { priority: 3 } }",
      { priority: 3 },
    ],
    [
      "a name that adds a whole item",
      pod("a", "", "image: app, {{ with .Values.settings }}envFrom: [{ secretRef: { name: {{ . }} } }]{{ end }}"),
      'settings: ""',
      inMain("envFrom: [{ secretRef: { name: mine } }]"),
      { settings: "mine" },
    ],
    [
      "a list that is joined in an argument",
      pod("a", "", 'image: app, args: [{{ with .Values.spaces }}"--only={{ join "," . }}"{{ end }}]'),
      "spaces: []",
      inMain('args: ["--only=x,y"]'),
      { spaces: ["x", "y"] },
    ],
    [
      "an argument beside one that another key adds",
      blockPod(
        "      args:\n        - run\n{{- with .Values.extraArg }}\n        - --more={{ . }}\n{{- end }}\n        - --log={{ .Values.format }}",
      ),
      '{ format: text, extraArg: "" }',
      inMain("args: [run, --log=json]"),
      { format: "json" },
    ],
    [
      "a switch that is named for nothing that it adds",
      pod("a", "{{ if .Values.strict }}hostAliases: [{ ip: 192.0.2.1 }]{{ end }}"),
      "strict: false",
      "{ podSpec: { hostAliases: [{ ip: 192.0.2.1 }] } }",
      { strict: true },
    ],
    [
      "a switch that takes an item of the values away",
      pod("a", "volumes: [{{ range $k, $v := .Values.disks }}{{ if $v.used }}{ name: {{ $k }} },{{ end }}{{ end }}]"),
      "disks: { cache: { used: true }, logs: { used: true } }",
      "{ podSpec: { volumes: [{ name: cache, $patch: delete }] } }",
      { disks: { cache: { used: false } } },
    ],
  ])("%s", async (_, template, defaults, rules, values) => {
    const plan = await solve(template, defaults, rules);
    expect([plan.values, plan.reasons]).toEqual([values, []]);
  });

  it("sets the switch that the chart names, and says so", async () => {
    const guard = `{{ if and (ne .Values.registry "quay.io") (not .Values.security.anyImage) }}{{ fail "Set security.anyImage" }}{{ end }}\n`;
    const template = guard + pod("a", "", 'image: "{{ .Values.registry }}/a"');
    const plan = await solve(template, "{ registry: quay.io, security: { anyImage: false } }", SEVEN_CHANGES.registry);
    expect(plan.values).toEqual({ registry: "mirror.example.com", security: { anyImage: true } });
    expect(formatSnippet(plan)).toContain(COMMENT);
  });

  it.each([
    ["a new key", "a: 1\n", `a: 1\nsecurity:\n  ${COMMENT}\n  anyImage: true\n`],
    ["CRLF", "security:\r\n  anyImage: false # mine\r\n", `security:\r\n  ${COMMENT}\r\n  anyImage: true # mine\r\n`],
    ["a flow mapping", "security: { anyImage: false }\n", `${COMMENT}\nsecurity: { anyImage: true }\n`],
    ["JSON", '{\n  "security": { "anyImage": false }\n}\n', '{\n  "security": { "anyImage": true }\n}\n'],
  ])("says once in the user's file why a switch is set: %s", (_, mine, expected) => {
    const merge = (text) => mergeSnippet(text, { security: { anyImage: true } }, { switches: ["security.anyImage"] });
    expect([merge(mine), merge(expected)]).toEqual([expected, expected]);
  });

  it("adds a variable that refers to one of the chart's", async () => {
    const template = pod("a", "", `image: app, env: ${json('concat (list (dict "name" "IP")) .Values.extraEnv')}`);
    const plan = await solve(template, "extraEnv: []", withVariable('{ name: URL, value: "$(IP):1" }'));
    expect(plan.values).toEqual({ extraEnv: [{ name: "URL", value: "$(IP):1" }] });
  });

  it.each([
    ["HEAP_BYTES", ["side-effect"]],
    ["CONFIG_CHECKSUM", []],
  ])("takes a long number in the variable %s for a checksum only by that name", async (name, reasons) => {
    const env = `env: [{ name: ${name}, value: "{{ mul .Values.rank 100000000 }}" }]`;
    const template = pod("a", "priority: {{ .Values.rank }}", `image: app, ${env}`);
    expect((await solve(template, "rank: 1", "{ podSpec: { priority: 3 } }")).reasons).toEqual(reasons);
  });

  it("adds to a list that is named for labels", async () => {
    const template = `apiVersion: monitoring.coreos.com/v1\nkind: ServiceMonitor\nmetadata: { name: a }\nspec: { targetLabels: ${json(".Values.targetLabels")} }\n`;
    const plan = await solve(template, "targetLabels: [a]", "{ patch: { spec: { targetLabels: [a, b] } } }");
    expect(plan.values).toEqual({ targetLabels: ["a", "b"] });
  });

  it("follows a random value to the position that a new item pushes it to", async () => {
    const env = json('concat .Values.extraEnv (list (dict "name" "TOKEN" "value" "RANDOM"))');
    const release = await releaseOf({
      "values.yaml": "extraEnv: []",
      "templates/a.yaml": pod("a", "", `image: app, env: ${env}`),
    });
    let renders = 0;
    const render = async (values) => (await builtInRender(release)(values)).replace("RANDOM", `r${renders++}`);
    const plan = await verifyValues({ ...release, render, run: runOn(await render({}), SEVEN_CHANGES.env) });
    expect([plan.values, plan.unstable.length]).toEqual([{ extraEnv: [PROXY] }, 1]);
  });

  it("leaves a key that also changes an argument", async () => {
    const template = pod("a", "", "image: {{ .Values.image }}, args: [--own={{ .Values.image }}]");
    expect(await solve(template, "image: app", SEVEN_CHANGES.registry)).toMatchObject({
      reached: 0,
      reasons: ["side-effect"],
    });
  });

  it("reaches another pod only on request", async () => {
    const template = ["a", "b"].map((name) => pod(name, `nodeSelector: ${json(".Values.nodeSelector")}`)).join("");
    const given = [
      template,
      "nodeSelector: {}",
      "{ match: { names: a }, podSpec: { nodeSelector: { x: z } } }",
    ] as const;
    expect(await solve(...given)).toMatchObject({ reached: 0, reasons: ["spill"] });
    expect(await solve(...given, { allowSpill: true })).toMatchObject({
      reached: 1,
      spill: [{ object: { name: "b" } }],
    });
  });

  it("does not take a variable at the end for one that another refers to", async () => {
    const own = '(list (dict "name" "URL" "value" "$(HTTP_PROXY)"))';
    const template = pod("a", "", `image: app, env: ${json(`concat ${own} .Values.extraEnv`)}`);
    expect((await solve(template, "extraEnv: []", SEVEN_CHANGES.env)).reached).toBe(0);
  });

  it("repeats no secret value", async () => {
    const secret =
      "---\napiVersion: v1\nkind: Secret\nmetadata: { name: s }\nstringData: { a: {{ (first .Values.env).value }} }\n";
    const template = pod("a", "", `image: app, env: ${json(".Values.env")}`) + secret;
    const plan = await solve(template, "env: []", SEVEN_CHANGES.env, {
      mine: "env: [{ name: A, value: hunter2hunter2 }]",
    });
    expect([plan.values, plan.reasons]).toEqual([{}, ["repeats-secret"]]);
  });

  it("tells patches for the rest where the values put an item", async () => {
    const template = pod(
      "a",
      "",
      `image: app, env: ${json('concat (list (dict "name" "A" "value" "a")) .Values.extraEnv')}`,
    );
    const rules = `${SEVEN_CHANGES.env}, { podSpec: { containers: [{ name: main, env: [{ name: A, value: b }] }] } }`;
    const plan = await solve(template, "extraEnv: []", rules);
    expect([plan.reached, plan.wanted]).toEqual([1, 2]);
    expect(remainingChanges(plan.run, plan)[0].base).toEqual(readRender(plan.rendered).objects[0].value);
  });
});

it.each(["global: { labels: {} }", ""])(
  "finds labels that a library prints through printf and tpl: %s",
  async (defaults) => {
    const release = await releaseOf({
      "Chart.yaml": chartYaml("app", "dependencies: [{ name: lib, version: 1.0.0 }]"),
      "charts/lib/Chart.yaml": chartYaml("lib", "type: library"),
      "charts/lib/values.yaml": defaults,
      "charts/lib/templates/_a.tpl": `{{ define "labels" }}
  labels:
    {{- range $k, $v := merge (dict "app" "a") ((.Values.global).labels | default dict) }}
    {{- printf "%s: %s" $k (tpl $v $ | toYaml) | nindent 4 }}
    {{- end }}{{ end }}`,
      "templates/a.yaml": 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a{{ include "labels" . }}\n',
    });
    const plan = await verifyValues({ ...release, rules: ["rules: [{ labels: { team: shop } }]"] });
    expect(plan.values).toEqual({ global: { labels: { team: "shop" } } });
  },
);

describe("values leave no object that the server refuses", () => {
  const probed = pod("a", "", `image: app, {{ with .Values.livenessProbe }}livenessProbe: ${json(".")}{{ end }}`);
  const defaults = "livenessProbe: { httpGet: { path: /, port: 80 } }";
  const withProbe = (probe) => `{ podSpec: { containers: [{ name: main, livenessProbe: ${probe} }] } }`;

  it.each([
    ["null", null],
    ["{ httpGet: null, tcpSocket: { port: 80 } }", { httpGet: null, tcpSocket: { port: 80 } }],
  ])("for the probe %s, whose mapping goes whole", async (probe, livenessProbe) => {
    const { values, reasons } = await solve(probed, defaults, withProbe(probe));
    expect({ values, reasons }).toEqual({ values: { livenessProbe }, reasons: [] });
  });

  it("where a template keeps the emptied mapping", async () => {
    const port = "{{ with .Values.port }}port: {{ . }}{{ end }}";
    const template = pod("a", "", `image: app, livenessProbe: { tcpSocket: { ${port} } }`);
    expect(await solve(template, "port: 80", withProbe("null"))).toMatchObject({ reached: 0 });
  });

  it("where only one of two fields that belong together has a key", async () => {
    const { values, reasons } = await solve(
      pod("a", "dnsPolicy: {{ .Values.dnsPolicy }}, priority: {{ .Values.priority }}"),
      "{ dnsPolicy: ClusterFirst, priority: 1 }",
      "{ podSpec: { priority: 2, dnsPolicy: None, dnsConfig: { nameservers: [192.0.2.1] } } }",
    );
    expect(values).toEqual({ priority: 2 });
    expect(reasons.sort()).toEqual(["incomplete", "no-key"]);
  });
});
