import { describeChartPatch, exportChartPatch } from "#core/export/chart-patch.ts";
import type { Export } from "#core/export/model.ts";
import { zipExport } from "#core/export/zip.ts";
import { planChartPatch } from "#core/helm-values/chart-patch/chart-patch.ts";
import type { ChartPatch } from "#core/helm-values/chart-patch/model.ts";
import type { Run } from "#core/run/run.ts";
import { getOrCreate } from "#core/value/maps.ts";
import { memoize } from "#core/value/memoize.ts";
import { diffOf, type FileDiff } from "../file-diff.ts";
import { runLongTask } from "../long-task.ts";
import { renderedOf } from "../source.ts";
import { type CoverageAnswer, coverageOf } from "./coverage.ts";
import { type PlanOptions, planOf } from "./plan.ts";

const FOLDER = "kubestamp-chart-patch";

interface PatchOptions extends PlanOptions {
  readonly moveCrds: boolean;
}

interface ChartPatchAnswer extends Pick<Export, "notes" | "steps"> {
  readonly summary: string;
  readonly diffs: readonly FileDiff[];
  readonly values: string;
  readonly coverage: CoverageAnswer;
  /** Whether the rules change something in a `crds/` folder. */
  readonly changesCrdsFolder: boolean;
  readonly zipName: string;
}

const patchesOf = memoize((_run: Run) => new Map<string, Promise<ChartPatch>>());

/** The view, the clipboard and the download need the same patch, so it is kept for as long as the run is. */
function patchOf(run: Run, options: PatchOptions): Promise<ChartPatch> {
  const patches = patchesOf(run);
  const key = JSON.stringify([options.allowSpill, options.moveCrds]);
  return getOrCreate(patches, key, () => {
    const patch = findPatch(run, options);
    patch.catch(() => patches.delete(key));
    return patch;
  });
}

async function findPatch(run: Run, options: PatchOptions): Promise<ChartPatch> {
  const release = renderedOf(run);
  const { plan } = await planOf(run, options);
  return runLongTask((task) =>
    planChartPatch({ chart: release.chart, options: release.options, run, plan, moveCrds: options.moveCrds, ...task }),
  );
}

const exportOf = (patch: ChartPatch): Export => exportChartPatch(patch, `../${FOLDER}`);

function textOf({ files }: Export, path: string): string {
  return files.find((file) => file.path === path)?.text ?? "";
}

export async function view(run: Run, options: PatchOptions): Promise<ChartPatchAnswer> {
  const patch = await patchOf(run, options);
  const exported = exportOf(patch);
  const { summary, plan } = describeChartPatch(patch);
  const unzip = { title: "Unzip the download next to the chart's folder" };
  return {
    summary,
    diffs: patch.files.map(diffOf),
    values: textOf(exported, "values.yaml"),
    coverage: coverageOf(plan),
    changesCrdsFolder: patch.movedCrds > 0 || plan.unreached.some(({ reason }) => reason === "crds-folder"),
    notes: exported.notes,
    steps: exported.steps.length > 0 ? [unzip, ...exported.steps] : [],
    zipName: `${FOLDER}.zip`,
  };
}

export async function patchText(run: Run, options: PatchOptions): Promise<string> {
  return textOf(exportOf(await patchOf(run, options)), "chart.patch");
}

export async function zip(run: Run, options: PatchOptions): Promise<Uint8Array> {
  return zipExport(FOLDER, exportOf(await patchOf(run, options)));
}
