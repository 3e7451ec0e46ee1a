import { describe, expect, it } from "vitest";
import type { Files } from "../../test/charts.ts";
import { rules } from "../../test/objects.ts";
import { application, fluxKustomization, helmRelease, write } from "../../test/releases.ts";

const TEAM = rules("labels: { team: shop }");
const WITH_SERVICE = helmRelease("web", "values: { service: true }");

/** The files that change, after a check that a second run changes nothing. */
async function changed(files: Files, ruleFile = TEAM, path = ""): Promise<Record<string, string>> {
  const plan = await write(files, ruleFile, path);
  expect((await write(plan.after, ruleFile, path)).files).toEqual([]);
  return Object.fromEntries(plan.files.map(({ path, after }) => [path, after]));
}

describe("planRepository", () => {
  it("only adds lines, in the field that Argo CD reads", async () => {
    const text = `${application("a", "path: charts/app, helm: { skipCrds: true }")}      values: |\n        # Mine\n        a: 'b'\n`;
    expect(await changed({ "a.yaml": text })).toEqual({ "a.yaml": `${text}        labels:\n          team: shop\n` });
  });

  it("lists what values miss in Argo CD, and patches that by kind in Flux", async () => {
    const source = "path: charts/app, helm: { valuesObject: { service: true } }";
    const { releases, files } = await write({ "a.yaml": application("a", source), "b.yaml": WITH_SERVICE }, TEAM);
    expect(releases.map(({ changes }) => changes)).toEqual([
      { byValues: 1, byPatches: 0, unreached: 1 },
      { byValues: 1, byPatches: 1, unreached: 0 },
    ]);
    expect(files[1]?.after).toMatch(/target:\n +kind: \.\*\n +patch/);
  });

  it("replaces its own patch when the label changes, and takes it out when the label goes", async () => {
    const first = await changed({ "a.yaml": WITH_SERVICE });
    const second = await changed(first, rules("labels: { team: other }"));
    expect(second["a.yaml"]).toBe(first["a.yaml"]?.replaceAll("shop", "other"));
    const third = await changed(second, rules("labels: { team: null }"));
    expect(third["a.yaml"]).not.toMatch(/team|postRenderers/);
  });

  it("leaves its patch alone once the user has added to it", async () => {
    const written = (await changed({ "a.yaml": WITH_SERVICE }))["a.yaml"] ?? "";
    const mine = `${written}        images: []\n`;
    const next = (await changed({ "a.yaml": mine }, rules("match: { kinds: Service }, labels: { team: other }")))[
      "a.yaml"
    ];
    expect(next?.startsWith(mine)).toBe(true);
  });

  it("writes no file that SOPS has signed, and goes on with the others", async () => {
    const { files, releases } = await write(
      { "a.yaml": `${helmRelease("a")}sops: { mac: x }\n`, "b.yaml": helmRelease("b") },
      TEAM,
    );
    expect(files).toMatchObject([{ path: "b.yaml" }]);
    expect(releases[0]?.obstacle).toContain("SOPS");
  });

  it("does not write over values of the wrong type", async () => {
    expect(await changed({ "a.yaml": helmRelease("a", "values: 'a: b'") })).toEqual({});
  });
});

describe("a file that several releases read", () => {
  const overlay = (name: string, values: string): Files => ({
    [`${name}/kustomization.yaml`]: `namespace: ${name}\nresources: [../base]\npatches: [{ path: web.yaml }]\n`,
    [`${name}/web.yaml`]: helmRelease("web", "", `values: { ${values} }`),
  });
  const base = { "base/kustomization.yaml": "resources: [web.yaml]\n", "base/web.yaml": helmRelease("web") };

  it("stays as it is where each has an overlay", async () => {
    const files = { ...base, ...overlay("one", "a: b"), ...overlay("two", "a: b") };
    expect(Object.keys(await changed(files))).toEqual(["one/web.yaml", "two/web.yaml"]);
    expect(Object.keys(await changed(files, TEAM, "two"))).toEqual(["two/web.yaml"]);
  });

  it("is edited only if the edit is right for each", async () => {
    const clusters = ["one", "two"].map((name) => fluxKustomization(name, `path: base, targetNamespace: ${name}`));
    const files = { ...base, "clusters.yaml": clusters.join("") };
    expect(Object.keys(await changed(files))).toEqual(["base/web.yaml"]);
    const plan = await write(files, rules("match: { namespaces: one }, labels: { a: b }"));
    expect(plan.files).toEqual([]);
    expect(plan.releases[0]?.obstacle).toContain("no one edit is right for each");
  });

  it("takes one patch for releases that render different kinds", async () => {
    const patch = `{ target: { kind: HelmRelease }, patch: "[{ op: add, path: /spec/values/job, value: true }]" }`;
    const files = {
      "base/web.yaml": WITH_SERVICE,
      "charts/app/templates/job.yaml":
        "{{ if .Values.job }}\napiVersion: batch/v1\nkind: Job\nmetadata:\n  name: a\n{{ end }}",
      "clusters.yaml":
        fluxKustomization("one", "path: base, targetNamespace: one") +
        fluxKustomization("two", `path: base, targetNamespace: two, patches: [${patch}]`),
    };
    expect(Object.keys(await changed(files))).toEqual(["base/web.yaml"]);
  });

  it("is proven for the releases outside the given folder too", async () => {
    expect(Object.keys(await changed({ ...base, ...overlay("one", "a: b") }, TEAM, "base"))).toEqual(["base/web.yaml"]);
    const forDefault = rules("match: { namespaces: default }, labels: { a: b }");
    const plan = await write({ ...base, ...overlay("one", "a: b") }, forDefault, "base");
    expect(plan.files).toEqual([]);
    expect(plan.releases[0]?.obstacle).toContain("They would also change web in one/kustomization.yaml");
  });
});
