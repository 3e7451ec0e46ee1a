import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadChart } from "../../core/cli/helm/load-chart.ts";
import { renderChart } from "../../core/src/helm.ts";
import { SHARED } from "../../core/test/shared.ts";
import { locate } from "../programs.ts";
import { usesCorpus } from "./inputs.ts";
import { COMMAND, type Cost, formatCost, measure, printTable } from "./measure.ts";

const RUNS = 7;
const RENDERS_AGAIN = 21;
const PUBLIC_CHARTS = ["argo-cd", "kube-prometheus-stack", "bitnami-redis"];

/** The built-in renderer against helm: as a whole process, and on a chart that is open. */
export async function benchRender(folder: string): Promise<void> {
  const helm = locate("helm");
  if (!helm) {
    console.log("helm is not on PATH, so `render` is left out.");
    return;
  }
  const charts = usesCorpus
    ? PUBLIC_CHARTS.map((name) => [name, join(SHARED, `corpus/chart-sources/${name}.tgz`)] as const)
    : [["shop", fileURLToPath(new URL("../charts/shop", import.meta.url))] as const];
  const rows: string[][] = [];
  for (const [name, path] of charts) {
    const commands = [
      [helm, "template", path, "--include-crds"],
      [process.execPath, COMMAND, "render", path, "--renderer", "built-in"],
    ];
    const [theirs, ours] = measure(commands, folder, RUNS) as [Cost, Cost];
    const again = await secondsToRenderAgain(path);
    const toHelm = (seconds: number): string => (seconds / theirs.seconds).toFixed(2);
    rows.push([
      name,
      formatCost(theirs),
      formatCost(ours),
      toHelm(ours.seconds),
      `${Math.round(again * 1000)} ms`,
      toHelm(again),
    ]);
  }
  printTable(["Chart", "helm template", "kubestamp render", "Ratio", "Rendering again", "Ratio"], rows);
}

/** The median. Each render has another label on nearly every object, so that little of the last one can be reused. */
async function secondsToRenderAgain(path: string): Promise<number> {
  const chart = await loadChart(path);
  await renderChart(chart);
  const times: number[] = [];
  for (let turn = 0; turn < RENDERS_AGAIN; turn++) {
    const labels = { turn: `t${turn}` };
    const values = { commonLabels: labels, global: { additionalLabels: labels }, crds: { additionalLabels: labels } };
    const start = performance.now();
    const { text } = await renderChart(chart, { values });
    // Searching the text also makes V8 join its parts.
    if (!text.includes(`t${turn}`)) throw new Error(`${path} did not take the label`);
    times.push((performance.now() - start) / 1000);
  }
  return times.toSorted((a, b) => a - b)[RENDERS_AGAIN >> 1] ?? Number.NaN;
}
