// Prints the coverage table of docs/performance.md: npx tsx e2e/helm/coverage.ts [--values FOLDER] CHART...
// The built-in renderer finds the values, and the helm on PATH checks them. FOLDER/NAME.yaml holds values that a chart needs.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { traceChart } from "#core/helm/configured-chart.ts";
import type { ValuesPlan } from "#core/helm-values/plan/plan.ts";
import { formatSnippet } from "#core/helm-values/plan/snippet.ts";
import { verifyValues } from "#core/helm-values/plan/verify.ts";
import { run } from "#core/run/run.ts";
import { renderOptions } from "../../core/cli/helm/chart-renderer.ts";
import { loadChart } from "../../core/cli/helm/load-chart.ts";
import { countDuplicateKeys, differing, leavesOf, template } from "./independent.ts";

const WITH_PODS = "[Deployment, StatefulSet, DaemonSet, Job, CronJob]";
const JOBS = [
  `[{ labels: { team: payments } }, { match: { kinds: ${WITH_PODS} }, places: [pods], labels: { team: payments } }]`,
  `[{ match: { kinds: [Deployment, StatefulSet] }, annotations: { example.com/reload: "true" } }]`,
  `[{ match: { kinds: ${WITH_PODS} }, places: [pods], annotations: { example.com/scrape: "true" } }]`,
];

interface Row {
  readonly plans: readonly ValuesPlan[];
  /** Those of the first job, which includes the learning. */
  readonly renders: number;
  /** Claims that helm's render contradicts, plus what it changes unasked. */
  readonly falseClaims: number;
}

async function measure(path: string, values: readonly string[]): Promise<Row> {
  const flags = values.flatMap((file) => ["-f", file]);
  const release = {
    chart: await loadChart(path),
    options: await renderOptions({ release: "demo", namespace: "demo", values }),
  };
  const traced = await traceChart(release);
  const helms = template(path, { flags });
  const baseline = leavesOf(helms);
  const random = new Set(differing(baseline, leavesOf(template(path, { flags }))));
  const duplicates = countDuplicateKeys(helms);

  const row = { plans: [] as ValuesPlan[], renders: 0, falseClaims: 0 };
  for (const job of JOBS) {
    const result = run({
      files: [{ name: path, text: traced.text }],
      rules: [`version: 1\nrules: ${job}`],
      namespace: "demo",
    });
    const onProgress = ({ renders }: { renders: number }): void => {
      row.renders = Math.max(row.renders, renders);
    };
    const plan = await verifyValues({ ...release, traced, run: result, onProgress });
    row.plans.push(plan);
    if (plan.reached === 0 && Object.keys(plan.values).length === 0) continue;

    const text = template(path, { flags, values: formatSnippet(plan) });
    const [preview, rendered] = [leavesOf(result.output()), leavesOf(text)];
    const changed = differing(baseline, rendered).filter((leaf) => !random.has(leaf));
    const asked = changed.filter((leaf) => rendered.get(leaf) === preview.get(leaf)).length;
    const announced = new Set(plan.checksums.map(({ path }) => path.join(" > ")));
    const unasked = changed.filter(
      (leaf) => rendered.get(leaf) !== preview.get(leaf) && !announced.has(leaf.replace(/^\d+ > /, "")),
    );
    row.falseClaims += Math.abs(asked - plan.reached) + unasked.length + countDuplicateKeys(text) - duplicates;
  }
  return row;
}

function printRow(name: string, rows: readonly Row[]): void {
  const sum = (of: (row: Row) => number | undefined): number => rows.reduce((total, row) => total + (of(row) ?? 0), 0);
  const jobs = JOBS.map((_, job) => `${sum((row) => row.plans[job]?.reached)}/${sum((row) => row.plans[job]?.wanted)}`);
  console.log(`| ${[name, ...jobs, sum((row) => row.falseClaims), sum((row) => row.renders)].join(" | ")} |`);
}

const { values: options, positionals: charts } = parseArgs({
  options: { values: { type: "string" } },
  allowPositionals: true,
});
console.log("| Chart | Label | Workloads | Pods | False claims | Renders |\n|---|--:|--:|--:|--:|--:|");
const rows: Row[] = [];
for (const path of charts) {
  const name = basename(path, ".tgz");
  rows.push(await measure(path, options.values ? [join(options.values, `${name}.yaml`)].filter(existsSync) : []));
  printRow(name, rows.slice(-1));
}
printRow(`**All ${rows.length}**`, rows);
process.exitCode = rows.some(({ falseClaims }) => falseClaims > 0) ? 1 : 0;
