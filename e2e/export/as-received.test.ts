import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { caseFolder } from "../../core/test/field-cases/support.ts";
import { hasShared, readShared } from "../../core/test/shared.ts";
import { hasApiServer, here, withServer } from "../apiserver/server.ts";
import { folderWith } from "../cli/folder.ts";
import { kubestamp } from "../cli/run.ts";
import { hasPrograms } from "../programs.ts";
import { documentsIn, replayApplication, replayHelmRelease } from "../releases/replay.ts";

const CHART = join(caseFolder("51"), "chart");

/** Each gives the labels that the chart's ConfigMap must have. Its defaults are `old: x` and `keep: z`. */
const CASES = {
  removal: { rules: "{ old: null }", values: "", labels: { keep: "z" } },
  "own-null": { rules: "{ team: '0123' }", values: "labels: { old: null }", labels: { keep: "z", team: "0123" } },
  lookalikes: {
    rules: "{ 'on': 'no', big: '1e3' }",
    values: "",
    labels: { old: "x", keep: "z", on: "no", big: "1e3" },
  },
};

const APPLY = `set -e
waitForCrds=$1
kubectl create -f "$0/crds.yaml" >&2
"$waitForCrds"
for namespace in argocd shop; do kubectl create namespace $namespace >&2; done
for flag in --server-side=false --server-side=true; do
  kubectl apply $flag -f "$0/exports.yaml" >&2
  kubectl get -f "$0/exports.yaml" -o yaml
  echo ---
  kubectl delete -f "$0/exports.yaml" >&2
done`;

describe.skipIf(!hasShared() || !hasApiServer() || !hasPrograms("helm", "kustomize"))("the GitOps exports", () => {
  it("render what was proven once a real API server has stored them, by either kind of apply", async () => {
    const exports = [];
    for (const [name, { rules, values }] of Object.entries(CASES)) {
      const cwd = folderWith({ "rules.yaml": `version: 1\nrules: [{ labels: ${rules} }]`, "values.yaml": values });
      const flags = ["--chart", CHART, "-f", "values.yaml", "-r", "rules.yaml", "--release", name, "-n", "shop"];
      for (const target of ["flux", "argocd"])
        exports.push((await kubestamp(["export", target, ...flags], { cwd })).stdout);
    }
    const application = readShared("corpus/charts/argo-cd.yaml")
      .split(/^---$/m)
      .find((text) => /^ {2}name: applications\.argoproj\.io$/m.test(text));
    const folder = folderWith({
      "crds.yaml": `${readShared("corpus/crds/flux-helmrelease.yaml")}\n---${application}`,
      "exports.yaml": exports.join("---\n"),
    });

    const found = [];
    for (const { items } of documentsIn(await withServer(["sh", "-c", APPLY, folder, here("wait-for-crds")]))) {
      for (const stored of items.filter(({ kind }) => kind !== "ConfigMap")) {
        const render = await (stored.kind === "Application"
          ? replayApplication(stored, CHART)
          : replayHelmRelease(stored, CHART, items));
        found.push([stored.metadata.name, documentsIn(render)[0].metadata.labels]);
      }
    }
    const expected = Object.entries(CASES).flatMap(([name, { labels }]) => [
      [name, labels],
      [name, labels],
    ]);
    expect(found).toEqual([...expected, ...expected]);
  }, 240_000);
});
