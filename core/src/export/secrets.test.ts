import { describe, expect, it } from "vitest";
import { type Files, releaseOf } from "../../test/charts.ts";
import { named } from "../../test/manifests.ts";
import { mergeUserValues } from "../helm/chart/user-values.ts";
import { renderChart } from "../helm/render/render.ts";
import { valuesFeedingSecrets } from "../helm-values/plan/secret-values.ts";
import { verifyValues } from "../helm-values/plan/verify.ts";
import { run } from "../run/run.ts";
import { valuesOf } from "./secrets.ts";
import { EXPORT_TARGETS } from "./targets.ts";

const RULES = "rules: [{ labels: { team: shop } }]";

async function requestFor(files: Files, text: string) {
  const { chart, options } = await releaseOf(files, text);
  const values = mergeUserValues(options);
  const result = run({
    files: [{ name: "app", text: (await renderChart(chart, options)).text }],
    rules: [RULES],
    values,
  });
  const release = { chart: { name: "app" }, values, secretValues: await valuesFeedingSecrets(options, chart) };
  return { run: result, release, folder: "out", plan: await verifyValues({ chart, options, run: result }) };
}

describe("the values that an export leaves out", () => {
  it.each([
    ["a hash", "{{ .Values.a | sha256sum }}", "a: word", ["a"]],
    ["a short word in a longer text", "x{{ .Values.a }}x", "a: pin", ["a"]],
    ["entries as text", "x\n  {{ .Values.a }}", 'a: "b: pin"', ["a"]],
    ["a number", '"{{ .Values.a }}x"', "a: 4711", ["a"]],
    ["a whole list, for one item", "{{ (first .Values.a).b }}", "a: [{ b: word }, { c: d }]", ["a"]],
    [
      "a word that the chart insists on",
      '{{ if ne .Values.a "pin" }}{{ fail "no" }}{{ end }}x{{ .Values.a }}',
      "a: pin",
      ["a"],
    ],
    ["a password that this render does not use", "x", "a: { adminPassword: word }", ["a.adminPassword"]],
    ["an address with credentials", "x", "a: https://u:word@host", ["a"]],
    ["a variable that is called a password", "x", "a: [{ name: DB_PASSWORD, value: word }]", ["a"]],
    ["a secret key", "x", "a: { secret_key: word }", ["a.secret_key"]],
    ["no variable that refers to another", "x", "a: [{ name: DB_PASSWORD, value: $(OTHER) }]", []],
    ["no entry of a Secret", "x", "a: { secretKey: admin-password, existingSecretKey: pw-1 }", []],
    ["no switch", "{{ .Values.a | quote }}", "a: true", []],
    ["nothing for a generated value", "{{ randAlphaNum 9 }}", "a: word", []],
    ["no name", "{{ .Values.name }}:80", "name: db-1.eu", []],
    ["no reference to a Secret", "x", "a: { existingSecret: mine, passwordKey: pw }", []],
  ])("are %s", async (_, template, text, expected) => {
    const secret = `${named("Secret", '{{ .Values.name | default "s" }}')}stringData:\n  k: ${template}\n`;
    const { values, toSupply } = valuesOf(await requestFor({ "templates/s.yaml": secret }, `${text}\nimage: web-1\n`));
    expect(toSupply).toEqual(expected);
    expect(Object.keys(values)).toEqual(expected.length > 0 ? ["image"] : [text.split(":")[0], "image"]);
  });

  it("are not repeated for the sake of a label in the same list", async () => {
    const template = `{{ range .Values.users }}\n${named("Secret", "{{ .name }}")}  labels: {{ toJson .labels }}\nstringData:\n  k: {{ .pin | sha256sum }}\n{{ end }}`;
    const request = await requestFor(
      { "templates/s.yaml": template },
      "users: [{ name: a, labels: {}, pin: hunter2 }]",
    );
    expect(request.plan.unreached.map(({ reason }) => reason)).toEqual(["repeats-secret"]);
    const [{ text }] = EXPORT_TARGETS.flux.build(request).files;
    expect(text).toContain("team");
    expect(text).not.toContain("hunter2");
  });
});

it("copies only what a render needs of a chart, and no file with a secret value", () => {
  const needed = {
    "Chart.yaml": "",
    "templates/a.yaml": "{{ .Files.Get .Values.file }}",
    "mine.json": "",
    "files/a.conf": "",
  };
  const others = { ".env": "", "values-prod.yaml": "", "values-prod.json": "", "files/db.conf": "pw hunter2" };
  const files = new Map(Object.entries({ ...needed, ...others }).map(([path, text]) => [path, Buffer.from(text)]));
  const { chartCopy, notes } = EXPORT_TARGETS.kustomize.build({
    run: run({ files: [{ name: "in", text: named("Service", "s") }], rules: [RULES] }),
    release: { chart: { name: "app", files }, values: { password: "hunter2", file: "mine.json" } },
    folder: "out",
  });
  expect([...(chartCopy?.files.keys() ?? [])]).toEqual(Object.keys(needed));
  expect(notes[0]).toMatchObject({ severity: "warning", message: expect.stringContaining("files/db.conf") });
});

describe.each(["kustomize", "flux", "argocd"] as const)("%s", (name) => {
  const build = (text: string, rules: string, repo?: string) =>
    EXPORT_TARGETS[name].build({
      run: run({ files: [{ name: "in", text }], rules: [rules] }),
      release: { chart: { name: "app", repo } },
      folder: "out",
    });

  it("makes no patch that repeats a Secret, and says so", () => {
    const inner = `${named("Secret", "s")}stringData:\n  k: hunter2\n`;
    const text = `${named("ConfigMap", "c")}data:\n  s.yaml: |\n${inner.replace(/^(?=.)/gm, "    ")}`;
    const { files, notes } = build(text, "rules: [{ match: { kinds: Secret }, embedded: true, labels: { a: b } }]");
    expect(JSON.stringify(files)).not.toContain("hunter2");
    expect(notes[0]).toMatchObject({ severity: "warning", message: expect.stringContaining("ConfigMap c") });
  });

  it("keeps what a rule writes into a Secret, and says so", () => {
    const { files, notes } = build(named("Secret", "s"), "rules: [{ patch: { stringData: { k: hunter2 } } }]");
    expect(JSON.stringify(files)).toContain("hunter2");
    expect(notes[0]).toMatchObject({
      severity: "warning",
      message: expect.stringContaining("A rule writes a Secret's data"),
    });
  });

  it("names the chart's repository without its credentials", () => {
    expect(JSON.stringify(build(named("Service", "s"), RULES, "https://u:hunter2@host"))).not.toContain("hunter2");
  });
});
