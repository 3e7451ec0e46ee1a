import { describeChartPatch, type Export, exportChartPatch, zipExport } from "#core/export/index.ts";
import { type ChartPatch, planChartPatch } from "#core/helm-values/index.ts";
import type { Run } from "#core/run/index.ts";
import { diffOf, type FileDiff } from "../file-diff.ts";
import { runLongTask } from "../long-task.ts";
import { renderedOf } from "../source.ts";
import { type CoverageAnswer, coverageOf } from "./coverage.ts";
import { keptWithRun, type PlanOptions, planOf } from "./plan.ts";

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

function patchOf(run: Run, planOptions: PatchOptions): Promise<ChartPatch> {
  const { allowSpill, moveCrds } = planOptions;
  return keptWithRun(run, ["patch", allowSpill, moveCrds], async () => {
    const { chart, options } = renderedOf(run);
    const { plan } = await planOf(run, planOptions);
    return runLongTask((task) => planChartPatch({ chart, options, run, plan, moveCrds, ...task }));
  });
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
