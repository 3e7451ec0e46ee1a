import { describe, expect, it } from "vitest";
import { renderChart } from "../../src/helm/render/render.ts";
import { releaseOf } from "../charts.ts";
import { applyFix, findingsOf, stamp, valuesOf } from "../support.ts";
import { caseFile, runCase } from "./support.ts";

async function runChartCase(number: string, options = {}) {
  const { chart } = await releaseOf({ "templates/t.yaml": caseFile(number, "chart/templates/t.yaml") });
  const { findings } = stamp((await renderChart(chart, {})).text, caseFile(number, "rules.yaml"), options);
  return findings.filter(({ check }) => check !== "restart");
}

describe("45: Helm overwrites managed-by", () => {
  const rules = caseFile("45", "rules.yaml");

  it.each([undefined, "helm3", "helm4", "flux-helm"] as const)("warns under %s", (deployer) => {
    expect(runCase("45", rules, { deployer }).found).toEqual(["ineffective ConfigMap"]);
  });

  it.each(["argocd", "kubectl", "flux-kustomize"] as const)("is silent under %s", (deployer) => {
    expect(runCase("45", rules, { deployer }).found).toEqual([]);
  });

  it("warns of a removal too", () => {
    const removal = "rules: [{ labels: { app.kubernetes.io/managed-by: null } }]";
    expect(runCase("45", removal, { deployer: "helm4" }).found).toContain("ineffective ConfigMap");
  });
});

describe("46: Helm does not take over a live object", () => {
  const options = { against: caseFile("46", "deployed.yaml"), namespace: "shop", serverSide: true };

  it("names the object, and gives the commands and the rule", () => {
    const [finding, ...others] = runCase("46", "", options).findings;
    expect(others).toEqual([]);
    expect(finding).toMatchObject({ check: "ownership", severity: "warning", object: { name: "shop-flags" } });
    expect(finding.commands).toEqual([
      "kubectl label configmap/shop-flags -n shop app.kubernetes.io/managed-by=Helm --overwrite",
      "kubectl annotate configmap/shop-flags -n shop meta.helm.sh/release-name=shop meta.helm.sh/release-namespace=shop --overwrite",
    ]);
    const fixed = runCase("46", applyFix("", finding), options);
    expect(fixed.found).toEqual(["ownership ConfigMap"]);
    expect(valuesOf(fixed.output)[1].metadata).toMatchObject({ annotations: { "meta.helm.sh/release-name": "shop" } });
  });

  it("is silent where nothing shows Helm, unless Helm is named", () => {
    const against = options.against.split("---")[1];
    expect(findingsOf(runCase("46", "", { ...options, against }), "ownership")).toEqual([]);
    expect(findingsOf(runCase("46", "", { ...options, against, deployer: "helm3" }), "ownership")).toHaveLength(1);
  });

  it.each(["argocd", "flux-helm"] as const)("is silent under %s", (deployer) => {
    expect(runCase("46", "", { ...options, deployer }).found).toEqual([]);
  });

  it("names the release that owns it", () => {
    const [finding] = findingsOf(runCase("46", "", { ...options, release: "store" }), "ownership");
    expect(finding.message).toContain("belongs to the release `shop` in `shop`");
  });
});

describe.each([
  ["47", "a hook under kubectl", ["kubectl", "kubectl-server-side", "flux-kustomize"]],
  ["49", "the force of another tool", ["kubectl", "kubectl-server-side", "helm3", "helm4", "argocd", "flux-helm"]],
  ["50", "a null label under Helm 3", ["helm3"]],
])("%s: %s", (number, _, refusing) => {
  const all = ["kubectl", "kubectl-server-side", "helm3", "helm4", "argocd", "flux-helm", "flux-kustomize"];

  it.each(all)("has the verdict of %s", async (deployer) => {
    const errors = (await runChartCase(number, { deployer })).filter(({ severity }) => severity === "error");
    expect(errors.map(({ check }) => check)).toEqual(refusing.includes(deployer) ? ["immutable"] : []);
  });

  it("gets a note where no deployer is named", async () => {
    const findings = await runChartCase(number, { serverSide: true });
    expect(findings).toMatchObject([{ check: "deployer-dependent", severity: "note" }]);
  });
});

describe("48: a hook that is not deleted", () => {
  it.each([
    ["helm3", "this Deployment exists already"],
    ["helm4", "`spec.selector` is immutable"],
    ["argocd", "`spec.selector` is immutable"],
    [undefined, "`spec.selector` is immutable"],
  ])("is refused under %s", async (deployer, verdict) => {
    const findings = await runChartCase("48", { deployer, serverSide: true });
    expect(findings).toMatchObject([{ check: "immutable", message: expect.stringContaining(verdict) }]);
  });
});
