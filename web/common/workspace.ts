import type { SourceFile } from "#core/manifest/model.ts";
import type { PackedChart, PackedRepository } from "#core/share/inputs.ts";
import { withoutValuesFiles } from "./chart-values.ts";

/** All that the user gave us. Everything else in the page is derived from it, or is a way to look at it. */
export interface Workspace extends Inputs {
  /** The rule file's text. Change it through `rule-history.ts`, so that it can be undone. */
  readonly rules: string;
}

/** What the rules are applied to. It is replaced, saved and brought back as a whole. */
export interface Inputs extends Settings {
  /** The manifests. Beside a chart, they are a pasted render that the chart's own is compared with. */
  readonly files: readonly SourceFile[];
  readonly chart: PackedChart | undefined;
  /** The user's values files, and what `--set` and `--set-string` gave. Later ones win. */
  readonly values: readonly SourceFile[];
  readonly set: readonly string[];
  readonly setString: readonly string[];
  /** Values can hold passwords, so they are stored only if the user ticks this. */
  readonly savesValues: boolean;
  /** A repository of releases, and the id of the one under review. Where that is empty, it is the first. */
  readonly repository: PackedRepository | undefined;
  readonly shownRelease: string;

  /** What runs now, as manifests. With no deployed state, the input counts as deployed. */
  readonly against: readonly SourceFile[];
  /** What runs now, as a chart and its values. Where one of the two is absent, the new one is used. */
  readonly againstChart: PackedChart | undefined;
  readonly againstValues: readonly SourceFile[] | undefined;
  /** The manifests, or a chart's values, before the user edited them. Empty where there is nothing to compare with. */
  readonly unedited: readonly SourceFile[] | undefined;

  /** The text of a chart profile that the user brought. */
  readonly profile: string | undefined;
  /** The input started as a built-in example. */
  readonly isExample: boolean;
}

export interface Settings {
  /** The release name and namespace. Where one is empty, it is detected in the manifests. */
  readonly release: string;
  readonly namespace: string;
  readonly firstInstall: boolean;
  /** The name of a deployer, or empty. */
  readonly deployer: string;
  /** Counts only while no deployer is named. */
  readonly serverSide: boolean;
  /** What a chart is told about the cluster, and whether it is told that this is an upgrade. */
  readonly kubeVersion: string;
  readonly apiVersions: readonly string[];
  readonly upgrade: boolean;
}

export function settingsOf(settings: Settings): Settings {
  const { release, namespace, firstInstall, deployer, serverSide, kubeVersion, apiVersions, upgrade } = settings;
  return { release, namespace, firstInstall, deployer, serverSide, kubeVersion, apiVersions, upgrade };
}

export function inputsOf({ rules: _rules, ...inputs }: Workspace): Inputs {
  return inputs;
}

export function hasText(files: readonly SourceFile[] | undefined): boolean {
  return files?.some((file) => /\S/.test(file.text)) ?? false;
}

export function hasInput({ files, chart, repository }: Inputs): boolean {
  return chart !== undefined || repository !== undefined || hasText(files);
}

export function hasValues(inputs: Inputs): boolean {
  const { values, set, setString, againstValues, chart, againstChart } = inputs;
  const bare = bareCharts(inputs);
  const areInChart = bare.chart !== chart || bare.againstChart !== againstChart;
  return hasText(values) || hasText(againstValues) || set.length + setString.length > 0 || areInChart;
}

/** The charts as they are stored and shared without the user's values. */
export function bareCharts({ chart, againstChart }: Inputs): Pick<Inputs, "chart" | "againstChart"> {
  return { chart: chart && withoutValuesFiles(chart), againstChart: againstChart && withoutValuesFiles(againstChart) };
}

export function hasDeployedState({ against, againstChart, againstValues }: Inputs): boolean {
  return against.length > 0 || againstChart !== undefined || againstValues !== undefined;
}

/** Nothing in an example that was not edited is the user's work. */
export function isUneditedExample({ isExample, unedited }: Inputs): boolean {
  return isExample && unedited === undefined;
}

/** Whether edits by hand count as deployed, so that no check can object to them. */
export function hasUncomparedEdits(inputs: Inputs): boolean {
  return Boolean(inputs.unedited?.length) && !inputs.firstInstall && !hasDeployedState(inputs);
}

/** The name of values that came from no file. */
export const VALUES_FILE = "values.yaml";

/** Findings name a values file, and files from different folders often share a name. The second becomes `values-2.yaml`. */
export function withUniqueNames(files: readonly SourceFile[]): SourceFile[] {
  const taken = new Set<string>();
  return files.map((file) => {
    let { name } = file;
    for (let number = 2; taken.has(name); number++) name = file.name.replace(/(\.\w+)?$/, `-${number}$1`);
    taken.add(name);
    return { ...file, name };
  });
}
