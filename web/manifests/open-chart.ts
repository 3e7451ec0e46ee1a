import { enumerate } from "#core/findings/index.ts";
import { Refusal } from "#core/limits.ts";
import type { SourceFile } from "#core/manifest/index.ts";
import type { PackedChart } from "#core/share/index.ts";
import { describeDropped, withValues } from "../chart/open-values.ts";
import {
  type ChartInput,
  type Deployed,
  hasText,
  NO_VALUES,
  type PageInput,
  type ReleaseInput,
  withoutMissing,
  withUniqueNames,
} from "../common/input.ts";
import { areValues, isManifest, isRuleFile } from "../common/recognize.ts";
import { listNames } from "../common/wording.ts";
import { usePreview } from "../engine/preview.ts";
import { openInput } from "../examples/open-input.ts";
import { dismiss, notify } from "../state/notices.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { useView } from "../state/view.ts";
import { inputOf, openRelease, useWorkspace, withDeployed } from "../state/workspace.ts";
import { importRules } from "../storage/rule-sets.ts";
import { carriedOver, describeCarriedOver } from "./carry-over.ts";
import { mainChart, withDependencies } from "./dependencies.ts";
import type { Contents, ReadChart } from "./read-picked.ts";

/** Opens a chart with the values and rules that came with it, or adds a dependency that an open chart lacks. */
export function openCharts({ charts, texts }: Contents, { isOfPaste = false } = {}): void {
  if (addDependencies(charts)) return;
  const chart = mainChart(charts);
  if (!chart) throw new Refusal("This is not a chart. Open a `.tgz` archive, or a folder with a `Chart.yaml`.");
  const stray = texts.find(({ text }) => isManifest(text));
  if (stray) throw new Refusal(`\`${stray.name}\` holds manifests. Open either a chart or manifests.`);

  const open = useWorkspace.getState().input;
  const rules = texts.find(({ text }) => isRuleFile(text, true));
  const given = texts.filter((file) => file !== rules);
  const files = withUniqueNames(given.length > 0 ? given : valuesBeforeChart(open));
  const cameFirst = given.length === 0 && files.length > 0;
  const earlier = earlierVersion(chart, files);
  const input = earlier
    ? { ...(files.length > 0 ? withValues(earlier, { files }) : earlier), chart: chart.packed, pasted: undefined }
    : newChartInput(chart, files, isOfPaste, cameFirst);
  const names = files.length > 0 ? ` with ${listNames(files)}` : "";
  const kept = files.length === 0 && hasText(input.values.files) ? " Your values stay." : "";
  const dropped = earlier ? describeDropped(earlier, input) : "";
  const message = `Opened the chart ${describeChart(chart)}${names}.${kept}${dropped}${describeCarriedOver(open, input)}`;
  const before = usePreview.getState().chart;
  openInput({ input }, message, rules && importRules(rules.name, rules.text));
  useView.setState({ chartTab: "values" });
  if (earlier && before && before.version !== chart.status.version && !earlier.deployed) {
    offerComparison(`${before.name} ${before.version}`, earlier, input.chart);
  }
}

/** The user's values, where they stand in the place of manifests or of an example's values. */
function valuesBeforeChart(open: PageInput): readonly SourceFile[] {
  if (open.type === "manifests") return areValues(open.files) ? open.files : [];
  if (open.type !== "chart" || !open.isExample) return [];
  const linesOf = ({ text }: SourceFile): string[] => text.match(/\S.*/g) ?? [];
  const example = (open.unedited ?? open.values.files).flatMap(linesOf);
  // A file that still has half of the example's lines is an edit of it.
  const isEdit = (lines: string[]): boolean =>
    2 * example.filter((line) => lines.includes(line)).length >= example.length;
  return open.values.files.filter((file) => hasText([file]) && !isEdit(linesOf(file)));
}

/** The open input, if this is another version of its chart. With other values files, it is another release. */
function earlierVersion({ status }: ReadChart, files: readonly SourceFile[]): ChartInput | undefined {
  const open = inputOf("chart");
  if (!open || open.isExample || usePreview.getState().chart?.name !== status.name) return undefined;
  const areOthers = hasText(open.values.files) && files.length > 0 && listNames(files) !== listNames(open.values.files);
  return areOthers ? undefined : open;
}

/** A pasted render gives its chart the release and the values, and stays to be compared with the chart's own render. */
function newChartInput(
  chart: ReadChart,
  files: readonly SourceFile[],
  isOfPaste: boolean,
  cameFirst: boolean,
): ChartInput {
  const { inventory, release } = usePreview.getState();
  const open = inputOf("manifests");
  const paste = isOfPaste || (!open?.isExample && inventory?.chart?.name === chart.status.name) ? open : undefined;
  const input: ChartInput = {
    ...carriedOver(useWorkspace.getState().input, paste !== undefined || cameFirst),
    ...(paste && { release: release.name ?? "", namespace: release.namespace ?? "" }),
    type: "chart",
    chart: chart.packed,
    values: { files: files.length === 0 && paste?.ownValues ? [paste.ownValues] : files },
    pasted: paste?.files,
    exportOptions: paste?.exportOptions,
  };
  return files.length > 0 ? withoutMissing(input, ["values"]) : input;
}

/** The offer ends with the chart that it was made for. */
function offerComparison(name: string, { chart, values }: ChartInput, opened: PackedChart): void {
  const message = `Is \`${name}\` what runs now?`;
  const run = (): void => {
    useWorkspace.setState(withDeployed({ type: "chart", chart, values }));
    useView.setState({ showsUpgrade: true });
  };
  notify({ message, action: { label: "Compare with it", run } });
  const stop = useWorkspace.subscribe(() => {
    if (inputOf("chart")?.chart === opened) return;
    dismiss(message);
    stop();
  });
}

/** Opens manifests, a chart or a chart's values as the deployed state. */
export function openDeployed({ charts, texts }: Contents): void {
  const input = openRelease();
  if (!input || addDependencies(charts, { toInput: false })) return;
  const given = mainChart(charts);
  const own = input.type === "chart" ? input : undefined;
  const chart = given?.packed ?? deployedChartOf(input) ?? own?.chart;
  const files = withUniqueNames(texts);
  const isRendered = chart !== undefined && !files.some(({ text }) => isManifest(text));
  if (given && !isRendered) throw new Refusal("The deployed state is either a chart or manifests.");
  const values = files.length > 0 ? { files } : own && !own.isExample ? own.values : NO_VALUES;
  const deployed: Deployed = isRendered ? { type: "chart", chart, values } : { type: "manifests", files };
  const what = given ? describeChart(given) : listNames(files);
  const role = isRendered && !given ? "values" : "state";
  replaceWorkspace(withDeployed(deployed), `Opened ${what} as the deployed ${role}.`);
  if (given) useView.setState({ showsUpgrade: true });
}

function deployedChartOf({ deployed }: ReleaseInput): PackedChart | undefined {
  return deployed?.type === "chart" ? deployed.chart : undefined;
}

/** To the input's chart, or else to the deployed one. Where those are one and the same, to both. */
function addDependencies(charts: readonly ReadChart[], { toInput = true } = {}): boolean {
  const input = openRelease();
  if (!input) return false;
  const preview = usePreview.getState();
  const sides = [
    { packed: toInput ? inputOf("chart")?.chart : undefined, status: preview.chart },
    { packed: deployedChartOf(input), status: preview.deployedChart },
  ];
  for (const { packed, status } of sides) {
    const chart = packed && status && withDependencies({ packed, status }, charts);
    if (!chart) continue;
    const complete = <Side extends ReleaseInput | Deployed | undefined>(side: Side): Side =>
      side?.type === "chart" && side.chart === packed ? { ...side, chart } : side;
    const message = `Added ${enumerate(charts.map(describeChart))} to \`${status.name}\`.`;
    replaceWorkspace({ input: { ...complete(input), deployed: complete(input.deployed) } }, message);
    return true;
  }
  return false;
}

function describeChart({ status: { name, version } }: ReadChart): string {
  return `\`${name} ${version}\``;
}
