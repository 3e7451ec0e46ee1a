// Prints the table of docs/helm.md: npx tsx e2e/helm/coverage.ts FOLDER [NAME...]
// FOLDER holds one folder per chart, with its dependencies in place, and NAME.values.yaml where a chart needs values.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { learnProfile } from "#core/helm/learn.ts";
import type { ValuesPlan } from "#core/helm/plan.ts";
import { planValues } from "#core/helm/plan-values.ts";
import { proveValues } from "#core/helm/prove.ts";
import { type Render, readRender } from "#core/helm/render.ts";
import { formatSnippet } from "#core/helm/snippet.ts";
import { run } from "#core/run.ts";
import { readChartFiles } from "../../core/cli/helm/chart-files.ts";
import { withChart } from "../../core/cli/helm/render.ts";
import { countDuplicateKeys, differing, leavesOf, template } from "./independent.ts";

const WITH_PODS = "[Deployment, StatefulSet, DaemonSet, Job, CronJob]";
const JOBS = [
  `[{ labels: { team: payments } }, { match: { kinds: ${WITH_PODS} }, places: [pods], labels: { team: payments } }]`,
  `[{ match: { kinds: [Deployment, StatefulSet] }, annotations: { example.com/reload: "true" } }]`,
  `[{ match: { kinds: ${WITH_PODS} }, places: [pods], annotations: { example.com/scrape: "true" } }]`,
];

interface Row {
  readonly plans: readonly ValuesPlan[];
  readonly renders: number;
  /** Claims that a fresh render contradicts, plus what it changes unasked. */
  readonly faults: number;
  /** Jobs for which the profile alone, with no render, gives other values. */
  readonly corrected: number;
}

async function measure(path: string): Promise<Row> {
  const values = existsSync(`${path}.values.yaml`) ? [`${path}.values.yaml`] : [];
  const flags = values.flatMap((file) => ["-f", file]);
  return withChart(path, { release: "demo", namespace: "demo", values }, async (chart) => {
    let renders = 1;
    const render: Render = (further) => {
      renders++;
      return chart.render(further);
    };
    const files = await readChartFiles(path);
    const profile = await learnProfile({ ...chart, render, files, baseline: readRender(chart.file.text) });
    const baseline = leavesOf(chart.file.text);
    const random = new Set(differing(baseline, leavesOf(template(path, { flags }))));
    const duplicates = countDuplicateKeys(chart.file.text);

    const row = { plans: [] as ValuesPlan[], renders, faults: 0, corrected: 0 };
    for (const job of JOBS) {
      const result = run({ files: [chart.file], rules: [`version: 1\nrules: ${job}`], namespace: "demo" });
      const plan = await proveValues({ ...chart, run: result, profile });
      const text = template(path, { flags, values: formatSnippet(plan) });
      const [preview, rendered] = [leavesOf(result.output()), leavesOf(text)];
      const changed = differing(baseline, rendered).filter((leaf) => !random.has(leaf));
      const asked = changed.filter((leaf) => rendered.get(leaf) === preview.get(leaf)).length;
      const unasked = changed.length - asked - plan.checksums.length;
      row.faults += Math.abs(asked - plan.reached) + Math.abs(unasked) + countDuplicateKeys(text) - duplicates;
      row.corrected += Number(JSON.stringify(planValues(result, { profile }).values) !== JSON.stringify(plan.values));
      row.plans.push(plan);
    }
    return row;
  });
}

function printRow(name: string, rows: readonly Row[]): void {
  const sum = (of: (row: Row) => number | undefined): number => rows.reduce((total, row) => total + (of(row) ?? 0), 0);
  const jobs = JOBS.map((_, job) => `${sum((row) => row.plans[job]?.reached)}/${sum((row) => row.plans[job]?.wanted)}`);
  const cells = [name, ...jobs, sum((row) => row.faults), sum((row) => row.corrected), sum((row) => row.renders)];
  console.log(`| ${cells.join(" | ")} |`);
}

const [folder = ".", ...named] = process.argv.slice(2);
const charts =
  named.length > 0 ? named : readdirSync(folder).filter((name) => existsSync(join(folder, name, "Chart.yaml")));
console.log("| Chart | Label | Workloads | Pods | Faults | Corrected | Renders |\n|---|--:|--:|--:|--:|--:|--:|");
const rows: Row[] = [];
for (const name of charts) {
  rows.push(await measure(join(folder, name)));
  printRow(name, rows.slice(-1));
}
printRow(`**All ${rows.length}**`, rows);
process.exitCode = rows.some(({ faults }) => faults > 0) ? 1 : 0;
