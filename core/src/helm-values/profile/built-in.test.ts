import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { hasShared, readShared } from "../../../test/shared.ts";
import { readManifests } from "../../manifest/read.ts";
import { run } from "../../run/run.ts";
import { planValues } from "../plan/plan-values.ts";
import { loadBuiltInProfile } from "./built-in.ts";
import { readProfile } from "./profile.ts";

const PUBLIC = new URL("../../../../public/", import.meta.url);
const read = async (file: string) => readFileSync(new URL(`profiles/${file}`, PUBLIC), "utf8");
const example = (name: string) => readFileSync(new URL(`examples/${name}.yaml`, PUBLIC), "utf8");
const inputOf = (text: string) => readManifests([{ name: "in.yaml", text }]);

async function planFor(text: string, rules: string) {
  const result = run({ files: [{ name: "in.yaml", text }], rules: [`version: 1\nrules: [${rules}]`] });
  return planValues(result, { profile: await loadBuiltInProfile(result.input, read) });
}

describe("built-in profiles", () => {
  it("are all readable, and all in the index", async () => {
    const files = readdirSync(new URL("profiles", PUBLIC)).filter((file) => file !== "index.json");
    const entries = files.sort().map(async (file) => ({ chart: readProfile(await read(file)).chart.name, file }));
    expect(JSON.parse(await read("index.json")).profiles).toEqual(await Promise.all(entries));
  });

  it("are read on demand", async () => {
    const spy = vi.fn(read);
    expect(await loadBuiltInProfile(inputOf("kind: Service"), spy)).toBeUndefined();
    expect((await loadBuiltInProfile(inputOf(example("storefront")), spy))?.chart.name).toBe("storefront");
    expect(spy.mock.calls.flat()).toEqual(["index.json", "storefront.json"]);
  });

  it("do not apply to other templates under the same chart name", async () => {
    const other = example("storefront").replaceAll("/templates/", "/templates/other-");
    expect(await loadBuiltInProfile(inputOf(other), read)).toBeUndefined();
  });

  it("name the index when a host answers with something else", async () => {
    await expect(loadBuiltInProfile(inputOf(example("storefront")), async () => "<html>")).rejects.toThrow(
      "index.json",
    );
  });
});

describe.skipIf(!hasShared())("built-in profiles on public charts", () => {
  const chart = (name: string) => readShared(`corpus/charts/${name}.yaml`);
  const syncOption = (item: string) =>
    `{ match: { kinds: crd }, annotations: { argocd.argoproj.io/sync-options: { append: ${item} } } }`;

  it("annotate argo-cd's workloads by two global keys, and one component by its own, under any release", async () => {
    const rules = `{ match: { kinds: [Deployment, StatefulSet] }, annotations: { reloader.stakater.com/auto: true } },
      { match: { kinds: Deployment, names: "*-repo-server" }, annotations: { a: b } }`;
    const auto = { "reloader.stakater.com/auto": "true" };
    for (const text of [chart("argo-cd"), chart("argo-cd").replaceAll("demo-argocd", "argocd")]) {
      const { confidence, reached, values } = await planFor(text, rules);
      expect([confidence, reached]).toEqual(["learned", 8]);
      expect(values).toEqual({
        global: { deploymentAnnotations: auto, statefulsetAnnotations: auto },
        repoServer: { deploymentAnnotations: { a: "b" } },
      });
    }
  });

  it("export the whole text of argo-cd's sync options", async () => {
    expect((await planFor(chart("argo-cd"), syncOption("Prune=false"))).values).toEqual({
      crds: { annotations: { "argocd.argoproj.io/sync-options": "ServerSideApply=true,Prune=false" } },
    });
  });

  it.each([
    ["actions-runner-controller", 5, "crds-folder"],
    ["cloudnative-pg", 11, "no-key"],
  ])("offer nothing for the CRDs of %s", async (name, crds, reason) => {
    const { confidence, values, unreached } = await planFor(chart(name), syncOption("ServerSideApply=true"));
    expect([confidence, values]).toEqual(["learned", {}]);
    expect(unreached.map((change) => change.reason)).toEqual(Array(crds).fill(reason));
  });

  it("reach testkube's three Job templates through its subchart", async () => {
    const plan = await planFor(chart("testkube"), "{ match: { kinds: Job }, embedded: true, annotations: { a: b } }");
    expect(plan).toMatchObject({ chart: { name: "testkube" }, confidence: "learned", wanted: 3, reached: 3 });
    expect(plan.values).toEqual({ "testkube-api": { jobAnnotations: { a: "b" } } });
  });
});
