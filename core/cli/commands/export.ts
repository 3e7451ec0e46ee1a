import { posix } from "node:path";
import { Argument, Command, InvalidArgumentError } from "commander";
import type { Export, ExportNote, ExportRequest, ExportTarget } from "../../src/export/model.ts";
import { defaultFolder, EXPORT_TARGETS, type ExportTargetName, usesValuesByDefault } from "../../src/export/targets.ts";
import { mergeUserValues } from "../../src/helm/chart/user-values.ts";
import { renamedIn } from "../../src/helm/compare/compare.ts";
import { readRender } from "../../src/helm/compare/read-render.ts";
import { valuesFeedingSecrets } from "../../src/helm-values/plan/secret-values.ts";
import { Refusal } from "../../src/limits.ts";
import { type Run, run as runRules } from "../../src/run/run.ts";
import { inRepositoryOf, type RenderedChart, releaseOf, requireLocalValues } from "../export/chart-source.ts";
import { setValueNotes } from "../export/set-values.ts";
import { requireOutsideTemplates, writeFolder, writeMainFile } from "../export/write.ts";
import { configuredChartOf } from "../helm/open-release.ts";
import {
  proveOnChart,
  resolveValues,
  type ValuesOptions,
  withChartRun,
  withValuesOptions,
} from "../helm/resolve-values.ts";
import { readCluster, readRequest } from "../input.ts";
import { type ClusterOptions, type FailOn, failOnOption, withClusterOptions, withInput } from "../options.ts";
import { notice, print } from "../output.ts";
import { EXIT, reportFindings } from "../status.ts";

interface ExportOptions extends ValuesOptions, ClusterOptions {
  readonly rest?: boolean;
  readonly moveCrds?: boolean;
  readonly output?: string;
  readonly failOn: FailOn;
}

type Prepared = Pick<ExportRequest, "run" | "plan" | "renamed" | "clusterDependencies"> & {
  readonly chart?: RenderedChart;
  /** The run again, with what the options say of the cluster, where the first knew none of it. */
  readonly judged?: Run;
  /** They apply if the export holds the user's values. */
  readonly valuesNotes?: readonly ExportNote[];
};

const YAML_FILE = /\.ya?ml$/i;

const FLAGS = { release: "--release", namespace: "-n" };

export function exportCommand(): Command {
  const targets = new Argument("<TARGET>", "the tool to export for").choices([
    ...Object.keys(EXPORT_TARGETS),
    "chart-patch",
  ]);
  return withClusterOptions(withValuesOptions(withInput(new Command("export").addArgument(targets))))
    .description(
      "write the changes as kustomize patches, for Flux or Argo CD, as a Helm post-renderer, or as a patch to the chart",
    )
    .option("--rest", "only the changes that Helm values miss")
    .option("--move-crds", "for chart-patch: turn the files in crds/ into templates, so that values reach them")
    .option(
      "-o, --output <PATH>",
      "a folder for all files, or a .yaml file for the main one; else it is printed",
      outputPath,
    )
    .addOption(failOnOption())
    .action(exportTo);
}

/** The path ends up in files that other systems read, so a backslash separates folders on every system. */
function outputPath(text: string): string {
  if (text === "-") throw new InvalidArgumentError("To print the main file, leave -o out.");
  if (text === "") throw new InvalidArgumentError("Name a folder or a .yaml file. The current folder is `.`.");
  return text.replaceAll("\\", "/").replace(/(?<=[^/:])\/+$/, "");
}

async function exportTo(
  name: ExportTargetName | "chart-patch",
  paths: string[],
  options: ExportOptions,
): Promise<void> {
  const { output, failOn } = options;
  if (name === "chart-patch") {
    const exported = await (await import("../export/chart-patch.ts")).writeChartPatch(paths, options);
    return exported && explain(exported, failOn);
  }
  if (options.moveCrds) throw new Refusal("--move-crds is for `export chart-patch` alone.");
  const target = EXPORT_TARGETS[name];
  const isFolder = output !== undefined && !YAML_FILE.test(output);
  if (output !== undefined) requireOutsideTemplates(output);
  if (target.needsFolder && !isFolder) throw new Refusal(`A ${name} is several files. Name a folder with -o.`);
  const needsRelease = target.holdsValues || (options.chart !== undefined && isFolder);
  if (needsRelease && !target.needsFolder) requireLocalValues(options);

  const { deployer = target.deployer } = options;
  const { chart, judged, valuesNotes = [], ...prepared } = await prepare(target, paths, { ...options, deployer });
  if (reportFindings((judged ?? prepared.run).findings(), failOn) === EXIT.refused)
    return notice("kubestamp: Nothing was exported.");

  const folder = output === undefined ? defaultFolder(name) : isFolder ? output : posix.dirname(output);
  const built = target.build({
    ...prepared,
    release: needsRelease || target.needsFolder ? releaseOf(prepared.run, chart, options, folder) : {},
    folder,
    folderInRepository: inRepositoryOf(folder, folder),
  });
  const exported = needsRelease ? { ...built, notes: [...built.notes, ...valuesNotes] } : built;

  if (isFolder) {
    const inputs = [options.chart ?? [], options.rules ?? [], options.values ?? []].flat();
    for (const path of writeFolder(folder, name, exported, inputs))
      notice(`note: You edited ${path}, so it stays as it is.`);
  } else if (output === undefined) print(exported.files[0].text);
  else writeMainFile(output, exported.files[0].text);
  explain(isFolder ? exported : mainFileOnly(exported, output === undefined && !target.holdsValues), failOn);
}

/** Finds Helm values only for an export that uses them, since that takes several renders. */
async function prepare(target: ExportTarget, paths: string[], options: ExportOptions): Promise<Prepared> {
  const needsValues = options.rest || target.holdsValues;
  if (options.chart !== undefined && paths.length === 0) {
    return withChartRun(options.chart, options, async (run, release) => {
      const renamed = run.fatal.length > 0 ? [] : renamedIn(run.input, readRender(await release.render(), run.input));
      // A post-renderer holds no values, and objects with random names make any two renders differ.
      const comparesValues = !target.needsFolder && run.fatal.length === 0 && renamed.length === 0;
      const { chart } = configuredChartOf(release);
      return {
        run,
        renamed,
        judged: runRules({ ...run.request, ...(await readCluster(options, run.request.files)) }),
        plan: needsValues ? await proveOnChart(run, release, options) : undefined,
        clusterDependencies: run.request.render?.dependencies,
        chart: {
          values: mergeUserValues(release.options),
          secretValues: target.needsFolder ? [] : await valuesFeedingSecrets(release.options, chart),
          files: chart.files,
        },
        valuesNotes: comparesValues ? await setValueNotes(release) : [],
      };
    });
  }
  if (!needsValues) return { run: runRules(await readRequest(paths, options)) };
  const resolved = await resolveValues(paths, options);
  return options.rest || usesValuesByDefault(target, resolved.plan) ? resolved : { run: resolved.run };
}

/** The steps apply only if the files that they name were written. */
function mainFileOnly(exported: Export, isUnsaved: boolean): Export {
  const { files, notes } = exported;
  if (files.length === 1) return isUnsaved ? { ...exported, steps: [] } : exported;
  const message = `This is only \`${files[0].path}\`. To get every change, name a folder with -o.`;
  return { files, steps: [], notes: [...notes, { severity: "warning", message }] };
}

function explain({ notes, steps }: Export, failOn: FailOn): void {
  for (const { severity, message, settings } of notes) {
    const remedy = settings ? ` Say which with ${settings.map((setting) => FLAGS[setting]).join(" and ")}.` : "";
    notice(`${severity}: ${message}${remedy}`);
  }
  if (steps.length > 0) notice("");
  for (const { title, command } of steps) notice(...(command ? [`${title}:`, `  ${command}`] : [`${title}.`]));
  if (failOn === "warning" && notes.some(({ severity }) => severity === "warning")) process.exitCode = EXIT.findings;
}
