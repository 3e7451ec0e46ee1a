import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { CHART_PATCH, describeChartPatch, type Export, exportChartPatch } from "../../src/export/index.ts";
import { type ConfiguredChart, describeDifferences, renderChart, withValues } from "../../src/helm/index.ts";
import { applyChartPatch, type ChartPatch, planChartPatch } from "../../src/helm-values/index.ts";
import { Refusal } from "../../src/limits.ts";
import { decodeBytes } from "../../src/manifest/index.ts";
import { run as runRules } from "../../src/run/index.ts";
import { pathInside } from "../git-root.ts";
import { configuredChartOf } from "../helm/chart-renderer.ts";
import { withHelm } from "../helm/helm-binary.ts";
import { helmTemplate, writeChart } from "../helm/helm-commands.ts";
import { showProgress } from "../helm/learn-profile.ts";
import { formatPlanText } from "../helm/plan-report.ts";
import { proveOnChart, type ValuesOptions, withChartRun } from "../helm/resolve-values.ts";
import { readCluster } from "../input.ts";
import type { ClusterOptions, FailOn } from "../options.ts";
import { notice } from "../output.ts";
import { EXIT, reportFindings } from "../status.ts";
import { writeFolder } from "./write.ts";

export interface ExportOptions extends ValuesOptions, ClusterOptions {
  readonly rest?: boolean;
  readonly output?: string;
  readonly moveCrds?: boolean;
  readonly failOn: FailOn;
}

/** Writes the patch and its values into a folder. Undefined if the findings forbid that. */
export async function writeChartPatch(paths: readonly string[], options: ExportOptions): Promise<Export | undefined> {
  const { chart: reference, output, moveCrds, failOn } = options;
  if (reference === undefined || paths.length > 0) {
    throw new Refusal("A chart patch is made from the chart itself, not from its manifests. Name it with --chart.");
  }
  if (output === undefined || /\.ya?ml$/i.test(output))
    throw new Refusal("A chart patch is two files. Name a folder with -o.");
  const chartFolder = existsSync(reference) && statSync(reference).isDirectory() ? reference : undefined;
  if (chartFolder !== undefined && pathInside(chartFolder, output) !== undefined) {
    throw new Refusal(`${output} lies in the chart, which is never edited in place. Name another folder with -o.`);
  }

  // Values take effect only through Helm.
  const { deployer = "helm4" } = options;
  const patch = await withChartRun(reference, options, async (run, opened) => {
    const checked = runRules({ ...run.request, ...(await readCluster({ ...options, deployer }, run.request.files)) });
    // What the chart's own render does wrong is for `check` to say, unless the user asks about an upgrade.
    const isUpgrade = checked.request.against !== undefined;
    const shown = checked
      .findings()
      .filter(({ introduced, severity }) => (introduced || isUpgrade) && severity !== "note");
    if (reportFindings(checked.fatal.length > 0 ? checked.fatal : shown, failOn) === EXIT.refused) return undefined;
    const release = configuredChartOf(opened);
    if (!opened.builtIn)
      throw new Refusal("A chart patch rests on the built-in renderer, which does not render this chart as helm does.");
    const plan = await proveOnChart(run, opened, options);
    showProgress("Editing the templates");
    const planned = await planChartPatch({ ...release, run, plan, moveCrds, testValues: readTestValues(chartFolder) });
    if (opened.renderer === "helm" && planned.files.length > 0) await confirmWithHelm(release, planned);
    return planned;
  });
  if (!patch) return void notice("kubestamp: Nothing was exported.");

  const exported = exportChartPatch(patch, resolve(output));
  writeFolder(output, CHART_PATCH, exported);
  notice(...describe(patch, moveCrds));
  if (failOn === "warning" && patch.plan.unreached.length > 0) process.exitCode = EXIT.findings;
  return exported;
}

/** `.helmignore` often leaves out `ci/`, which still shows how the chart is used. */
function readTestValues(chartFolder: string | undefined): string[] {
  const folder = chartFolder && join(chartFolder, "ci");
  if (!folder || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.ya?ml$/.test(entry.name))
    .map(({ name }) => decodeBytes(readFileSync(join(folder, name))));
}

/** helm must render the patched chart as the built-in renderer did in both proofs. */
async function confirmWithHelm({ chart, options }: ConfiguredChart, patch: ChartPatch): Promise<void> {
  const patched = await applyChartPatch(chart, patch);
  await withHelm(async (helm) => {
    const folder = writeChart(helm, patched);
    const compare = async (values: ChartPatch["plan"]["values"]) => {
      const changed = withValues(options, values);
      const render = () => helmTemplate(helm, folder, "the patched chart", changed);
      const [helms, ours] = await Promise.all([render(), renderChart(patched, changed)]);
      const difference = helms === ours.text ? undefined : await describeDifferences(helms, ours.text, render);
      if (difference)
        throw new Refusal(
          `helm and the built-in renderer disagree on the patched chart, so nothing was written. ${difference}`,
        );
    };
    await Promise.all([compare({}), compare(patch.plan.values)]);
  });
}

function describe(patch: ChartPatch, moveCrds: boolean | undefined): string[] {
  const { summary, plan } = describeChartPatch(patch);
  const rest = `Export the rest as patches${patch.files.length > 0 ? ", from the patched chart" : ""}: \`kubestamp export kustomize --rest\`.`;
  const remedy = (reason: string) => (reason === "crds-folder" && !moveCrds ? "Add --move-crds." : rest);
  return [summary, ...formatPlanText(plan, remedy)];
}
