import { enumerate } from "#core/findings/words.ts";
import { Refusal } from "#core/limits.ts";
import { areValues, isManifest, isRuleFile } from "../common/recognize.ts";
import { listNames } from "../common/wording.ts";
import { hasDeployedState, type Inputs, withUniqueNames } from "../common/workspace.ts";
import { usePreview } from "../engine/preview.ts";
import { notify } from "../state/notices.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { useView } from "../state/view.ts";
import { clearedInput, NO_DEPLOYED_STATE, useWorkspace } from "../state/workspace.ts";
import { importRules, openRules } from "../storage/rule-sets.ts";
import { mainChart, withDependencies } from "./dependencies.ts";
import type { Contents, ReadChart } from "./read-picked.ts";

/** Opens a chart with the values and rules that came with it, or adds a dependency that an open chart lacks. */
export function openCharts({ charts, texts }: Contents, { isOfPaste = false } = {}): void {
  if (addDependencies(charts)) return;
  const chart = mainChart(charts);
  if (!chart) throw new Refusal("This is not a chart. Open a `.tgz` archive, or a folder with a `Chart.yaml`.");
  const stray = texts.find(({ text }) => isManifest(text));
  if (stray) throw new Refusal(`\`${stray.name}\` holds manifests. Open either a chart or manifests.`);

  const workspace = useWorkspace.getState();
  const { chart: open, inventory } = usePreview.getState();
  const rules = texts.find(({ text }) => isRuleFile(text, true));
  const given = texts.filter((file) => file !== rules);
  const cameFirst = given.length === 0 && areValues(workspace.files);
  const values = withUniqueNames(cameFirst ? workspace.files : given);
  const isKnown = !workspace.isExample && (open ?? inventory?.chart)?.name === chart.status.name;
  // Another version of the open chart takes the same values.
  const isOtherVersion = isKnown && open !== undefined;
  const parts = {
    ...(isOtherVersion ? { files: [] } : clearedInput()),
    ...((isOfPaste || (isKnown && !open && !workspace.repository)) && keptOfPaste()),
    ...(values.length > 0 && { values, unedited: undefined }),
    chart: chart.packed,
  };
  const withValues = values.length > 0 ? ` with ${listNames(values)}` : "";
  const kept = isOtherVersion && values.length === 0 && workspace.values.length > 0 ? " Your values stay." : "";
  const message = `Opened the chart ${describeChart(chart)}${withValues}.${kept}`;
  if (rules) openRules(importRules(rules.name, rules.text), message, parts);
  else replaceWorkspace(parts, message);
  useView.setState({ chartTab: "values" });
  if (isOtherVersion && open.version !== chart.status.version && !hasDeployedState(workspace)) {
    const run = (): void => {
      useWorkspace.setState({ againstChart: workspace.chart, firstInstall: false });
      useView.setState({ showsUpgrade: true });
    };
    notify({
      message: `Is \`${open.name} ${open.version}\` what runs now?`,
      action: { label: "Compare with it", run },
    });
  }
}

/** A pasted render gives its chart the release, and stays to be compared with the chart's own render. */
function keptOfPaste(): Partial<Inputs> {
  const { name = "", namespace = "" } = usePreview.getState().release;
  return { files: useWorkspace.getState().files, release: name, namespace };
}

/** Opens manifests, a chart or a chart's values as the deployed state. */
export function openDeployed({ charts, texts }: Contents): void {
  if (addDependencies(charts, ["againstChart"])) return;
  const { chart: input, againstChart } = useWorkspace.getState();
  const chart = mainChart(charts);
  const isRendered = Boolean(chart ?? input ?? againstChart) && !texts.some(({ text }) => isManifest(text));
  if (chart && !isRendered) throw new Refusal("The deployed state is either a chart or manifests.");
  const parts = isRendered
    ? { againstChart: chart?.packed ?? againstChart, againstValues: texts.length > 0 ? texts : undefined }
    : { against: texts };
  const what = chart ? describeChart(chart) : listNames(texts);
  const role = isRendered && !chart ? "values" : "state";
  replaceWorkspace({ ...NO_DEPLOYED_STATE, ...parts, firstInstall: false }, `Opened ${what} as the deployed ${role}.`);
  if (chart) useView.setState({ showsUpgrade: true });
}

function addDependencies(
  charts: readonly ReadChart[],
  sides: readonly ("chart" | "againstChart")[] = ["chart", "againstChart"],
): boolean {
  const preview = usePreview.getState();
  for (const side of sides) {
    const packed = useWorkspace.getState()[side];
    const status = side === "chart" ? preview.chart : preview.deployedChart;
    const completed = packed && status && withDependencies({ packed, status }, charts);
    if (!completed) continue;
    replaceWorkspace({ [side]: completed }, `Added ${enumerate(charts.map(describeChart))} to \`${status.name}\`.`);
    return true;
  }
  return false;
}

function describeChart({ status: { name, version } }: ReadChart): string {
  return `\`${name} ${version}\``;
}
