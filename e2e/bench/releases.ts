import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "../../core/src/findings/words.ts";
import { formatYaml } from "../../core/src/yaml/format.ts";
import { configMap } from "../../core/test/manifests.ts";
import { SHARED } from "../../core/test/shared.ts";
import { locate } from "../programs.ts";
import { labelRules, usesCorpus } from "./inputs.ts";
import { type Cost, formatCost, kubestamp, measure, printTable } from "./measure.ts";

const CHARTS = [
  ...[
    "alertmanager",
    "argo-cd",
    "argo-rollouts",
    "argo-workflows",
    "bitnami-kafka",
    "bitnami-postgresql",
    "bitnami-redis",
  ],
  ...["cloudnative-pg", "external-secrets", "fluent-bit", "grafana", "ingress-nginx", "keda", "kube-prometheus-stack"],
  ...["kube-state-metrics", "podinfo", "prometheus", "reloader", "traefik", "velero"],
];

/** Half are HelmReleases and half are Applications. Each has its own name, namespace and values. */
function release(chart: string, index: number): string {
  const [name, values] = [`app${index}`, { nameOverride: `${chart}-${index % 7}` }];
  const flux = {
    apiVersion: "helm.toolkit.fluxcd.io/v2",
    kind: "HelmRelease",
    metadata: { name, namespace: name },
    spec: { chart: { spec: { chart, version: "1.0.0", sourceRef: { kind: "HelmRepository", name: "all" } } }, values },
  };
  const argo = {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata: { name },
    spec: {
      destination: { namespace: name },
      source: { repoURL: "https://charts.example.com", chart, targetRevision: "1.0.0", helm: { valuesObject: values } },
    },
  };
  return formatYaml(Math.floor(index / CHARTS.length) % 2 === 0 ? flux : argo);
}

/** Writes the releases, and a script that renders each with helm. */
export function writeRepository(folder: string, count: number, helm = "helm"): void {
  for (const name of ["apps", "charts"]) mkdirSync(join(folder, name), { recursive: true });
  for (const chart of CHARTS) {
    copyFileSync(join(SHARED, `corpus/chart-sources/${chart}.tgz`), join(folder, `charts/${chart}-1.0.0.tgz`));
  }
  const lines = Array.from({ length: count }, (_, index) => {
    const chart = CHARTS[index % CHARTS.length] ?? "";
    writeFileSync(join(folder, `apps/app${index}.yaml`), release(chart, index));
    return `${shellQuote(helm)} template app${index} charts/${chart}-1.0.0.tgz -n app${index} --include-crds --set nameOverride=${chart}-${index % 7}`;
  });
  writeFileSync(join(folder, "loop.sh"), `set -e\n${lines.join("\n")}\n`);
  writeFileSync(join(folder, "rules.yaml"), labelRules(1));
}

/** A repository against a loop of `helm template` over its releases, and ten times the releases. */
export function benchReleases(scratch: string): void {
  const helm = locate("helm");
  if (!helm || !usesCorpus) {
    console.log("The repository's figures need helm and the public charts.");
    return;
  }
  const options = ["--releases", "apps", "--charts", "charts", "-r", "rules.yaml", "--fail-on", "never"];
  const costOf = (command: string[], count: number): Cost => {
    const folder = join(scratch, "repository");
    rmSync(folder, { recursive: true, force: true });
    writeRepository(folder, count, helm);
    return measure([command], folder, 1)[0] as Cost;
  };
  const loop = costOf(["sh", "loop.sh"], 100);
  const row = (name: string, command: string[]): string[] => {
    const [base, tenfold] = [costOf(command, 100), costOf(command, 1000)];
    const ratios = [base.seconds / loop.seconds, tenfold.seconds / base.seconds].map((ratio) => ratio.toFixed(2));
    return [name, formatCost(base), ratios[0] ?? "", formatCost(tenfold), ratios[1] ?? ""];
  };
  printTable(
    ["20 charts", "100 releases", "Against the loop", "1,000 releases", "Time ratio"],
    [
      ["A loop of `helm template`", formatCost(loop), "", "", ""],
      row("`check --releases`", kubestamp("check", ...options)),
      row("`values --releases --write`", kubestamp("values", ...options, "--write")),
    ],
  );
  console.log("\nMemory is that of the largest process. The command starts one worker for each core, up to four.");
}

/** One name in many namespaces, of which the rule picks by name, so that each needs a patch of its own. */
export function benchExport(scratch: string): void {
  const commands = [2_000, 20_000].map((count) => {
    const objects = Array.from({ length: count }, (_, index) => configMap("settings", `namespace: n${index}`));
    writeFileSync(join(scratch, `${count}.yaml`), objects.join(""));
    return kubestamp("export", "kustomize", `${count}.yaml`, "-r", "by-name.yaml");
  });
  writeFileSync(join(scratch, "by-name.yaml"), "rules: [{ match: { names: settings }, labels: { team: x } }]\n");
  const [base, tenfold] = measure(commands, scratch, 3) as [Cost, Cost];
  printTable(
    ["`export kustomize`", "2,000 namespaces", "20,000 namespaces", "Time ratio"],
    [["One name in each", formatCost(base), formatCost(tenfold), (tenfold.seconds / base.seconds).toFixed(1)]],
  );
}
