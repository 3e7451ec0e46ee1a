import { posix } from "node:path";
import { Argument, Command, InvalidArgumentError } from "commander";
import {
  buildExport,
  chartIn,
  defaultFolder,
  EXPORT_TARGETS,
  type Export,
  type ExportTargetName,
} from "../../src/export/index.ts";
import { Refusal } from "../../src/limits.ts";
import { type Run, run as runRules } from "../../src/run/index.ts";
import type { ExportOptions } from "../export/chart-patch.ts";
import { chartSourceOf, inRepositoryOf, requireLocalValues } from "../export/chart-source.ts";
import { requireOutsideTemplates, writeFolder, writeMainFile } from "../export/write.ts";
import { type ChartRenderer, configuredChartOf } from "../helm/chart-renderer.ts";
import { planFromProfile, proveOnChart, withChartRun, withValuesOptions } from "../helm/resolve-values.ts";
import { readCluster, readRequest } from "../input.ts";
import { type FailOn, failOnOption, withClusterOptions, withInput } from "../options.ts";
import { notice, print } from "../output.ts";
import { EXIT, reportFindings } from "../status.ts";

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

  const folder = output === undefined ? defaultFolder(name) : isFolder ? output : posix.dirname(output);
  const settings = { ...options, deployer: options.deployer ?? target.deployer };
  const build = async (run: Run, opened?: ChartRenderer): Promise<Export | undefined> => {
    // The run on a chart knows nothing of the cluster yet.
    const checked = opened ? runRules({ ...run.request, ...(await readCluster(settings, run.request.files)) }) : run;
    if (reportFindings(checked.findings(), failOn) === EXIT.refused) return undefined;
    const chart = opened && { ...configuredChartOf(opened), render: opened.render };
    const source = chart ? chartSourceOf(chart.chart, options, folder) : chartIn(run);
    return buildExport(target, {
      run,
      chart,
      folder,
      folderInRepository: inRepositoryOf(folder, folder),
      scope: options.rest ? "rest" : undefined,
      release: needsRelease || target.needsFolder ? { source } : undefined,
      findValues: () => (opened ? proveOnChart(run, opened, settings) : planFromProfile(run, settings)),
    });
  };
  // Given both a chart and paths, `readRequest` refuses.
  const exported = await (options.chart !== undefined && paths.length === 0
    ? withChartRun(options.chart, settings, build)
    : build(runRules(await readRequest(paths, settings))));
  if (!exported) return notice("kubestamp: Nothing was exported.");

  const inputs = [options.chart ?? [], options.rules ?? [], options.values ?? []].flat();
  if (isFolder) writeFolder(folder, name, exported, inputs);
  else if (output === undefined) print(exported.files[0].text);
  else writeMainFile(output, exported.files[0].text);
  explain(isFolder ? exported : mainFileOnly(exported, output === undefined && !target.holdsValues), failOn);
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
