import { basename, dirname } from "node:path";
import { Argument, Command } from "commander";
import { carriesValues, defaultFolder, EXPORTERS, leansOnValues } from "../../src/export/export.ts";
import { WRAPPER } from "../../src/export/kustomize.ts";
import { type Export, type ExportRequest, type Release, ROUTES, type Route } from "../../src/export/model.ts";
import { renamedIn } from "../../src/helm/compare/compare.ts";
import { readRender } from "../../src/helm/render.ts";
import { Refusal } from "../../src/limits.ts";
import { run } from "../../src/run.ts";
import { releaseOf, unpackIfArchive } from "../export/release.ts";
import { writeFiles } from "../export/write.ts";
import {
  proveOnChart,
  resolveValues,
  type ValuesOptions,
  withChartRun,
  withValuesOptions,
} from "../helm/resolve-values.ts";
import { readRequest } from "../input.ts";
import { type FailOn, failOnOption, withInput } from "../options.ts";
import { notice, print } from "../output.ts";
import { EXIT, reportFindings } from "../status.ts";

interface ExportOptions extends ValuesOptions {
  readonly rest?: boolean;
  readonly output?: string;
  readonly failOn: FailOn;
}

const YAML_FILE = /\.ya?ml$/i;

export function exportCommand(): Command {
  const command = new Command("export").addArgument(new Argument("<ROUTE>", "the tool to export for").choices(ROUTES));
  return withValuesOptions(withInput(command))
    .description("write the changes as kustomize patches, for Flux or Argo CD, or as a Helm post-renderer")
    .option("--rest", "only the changes that Helm values miss")
    .option("-o, --output <PATH>", "a folder for all files, or a .yaml file for the main one; else it is printed")
    .addOption(failOnOption())
    .action(exportRoute);
}

async function exportRoute(route: Route, paths: string[], options: ExportOptions): Promise<void> {
  const { chart, output, failOn } = options;
  const isFolder = output !== undefined && !YAML_FILE.test(output);
  if (route === "post-renderer" && !isFolder)
    throw new Refusal("A post-renderer is several files. Name a folder with -o.");

  const { run: result, plan, renamed } = await prepare(route, paths, options);
  if (reportFindings(result.findings(), failOn) === EXIT.refused) return notice("kubestamp: Nothing was exported.");

  const folder = output === undefined ? defaultFolder(route) : isFolder ? output : dirname(output);
  const needsRelease = route !== "kustomize" || (chart !== undefined && isFolder);
  const values = route === "post-renderer" ? [] : options.values;
  const release: Release = needsRelease ? await releaseOf(result, { ...options, values }, folder) : {};
  const exported = EXPORTERS[route]({ run: result, plan, renamed, folder, release });

  const [main, ...others] = exported.files;
  if (output === undefined) print(main.text);
  else writeFiles(folder, isFolder ? exported.files : [{ ...main, path: basename(output) }]);
  if (isFolder && chart && others.some(({ path }) => path.startsWith(`${WRAPPER}/`)))
    await unpackIfArchive(chart, folder, release.chart);
  explain(isFolder ? exported : mainFileOnly(exported, output !== undefined), failOn);
}

/** Finds Helm values only for an export that uses them, since that takes several renders. */
async function prepare(
  route: Route,
  paths: string[],
  options: ExportOptions,
): Promise<Pick<ExportRequest, "run" | "plan" | "renamed">> {
  const needsValues = options.rest || carriesValues(route);
  if (options.chart !== undefined && paths.length === 0) {
    return withChartRun(options.chart, options, async (run, chart) => ({
      run,
      plan: needsValues ? await proveOnChart(run, chart, options) : undefined,
      renamed: run.fatal.length > 0 ? [] : renamedIn(run.input, readRender(await chart.render({}))),
    }));
  }
  if (!needsValues) return { run: run(await readRequest(paths, options)) };
  const resolved = await resolveValues(paths, options);
  return options.rest || leansOnValues(route, resolved.plan) ? resolved : { run: resolved.run };
}

/** Steps name files, so they apply only if all of those were written. */
function mainFileOnly({ files, notes, steps }: Export, isWritten: boolean): Export {
  if (files.length === 1) return { files, notes, steps: isWritten ? steps : [] };
  const message = `This is only \`${files[0].path}\`. To get every change, name a folder with -o.`;
  return { files, steps: [], notes: [...notes, { severity: "warning", message }] };
}

function explain({ notes, steps }: Export, failOn: FailOn): void {
  for (const { severity, message } of notes) notice(`${severity}: ${message}`);
  if (steps.length > 0) notice("");
  for (const { title, command } of steps) notice(command ? `${title}:\n  ${command}` : `${title}.`);
  if (failOn === "warning" && notes.some(({ severity }) => severity === "warning")) process.exitCode = EXIT.findings;
}
