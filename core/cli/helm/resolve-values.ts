import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Command, Option } from "commander";
import {
  type ChartProfile,
  loadBuiltInProfile,
  planValues,
  readProfile,
  type ValuesPlan,
  verifyValues,
} from "../../src/helm-values/index.ts";
import { orRefusal, Refusal } from "../../src/limits.ts";
import { type Run, run as runRules } from "../../src/run/index.ts";
import { readTextFile } from "../files.ts";
import { readRequest } from "../input.ts";
import { PAGE_FOLDER } from "../installation.ts";
import type { ClusterOptions, InputOptions } from "../options.ts";
import { readRules } from "../rules.ts";
import { tryTo } from "../system-error.ts";
import { type ChartRenderer, configuredChartOf, withChartRenderer } from "./chart-renderer.ts";
import { helmRender, showProgress } from "./learn-profile.ts";

export interface ValuesOptions extends InputOptions, Pick<ClusterOptions, "deployer"> {
  readonly profile?: string;
  readonly allowSpill?: boolean;
}

export interface ResolvedValues {
  readonly run: Run;
  /** Of no use if the run has a fatal finding. */
  readonly plan: ValuesPlan;
}

export function withValuesOptions(command: Command): Command {
  return command
    .addOption(new Option("--profile <FILE>", "a chart profile, as `kubestamp learn` prints it").conflicts("chart"))
    .option("--allow-spill", "also use keys that reach further than the rules ask, and list the cost");
}

/** Values from the best source at hand: the chart itself, the given profile, a built-in one, or conventions. */
export async function resolveValues(paths: readonly string[], options: ValuesOptions): Promise<ResolvedValues> {
  // Given both, `readRequest` refuses.
  if (options.chart !== undefined && paths.length === 0) {
    return withChartRun(options.chart, options, async (run, chart) => ({
      run,
      plan: await proveOnChart(run, chart, options),
    }));
  }
  const run = runRules(await readRequest(paths, options));
  return { run, plan: await planFromProfile(run, options) };
}

export async function planFromProfile(run: Run, { profile: path, allowSpill }: ValuesOptions): Promise<ValuesPlan> {
  const profile = await (path === undefined ? loadBuiltInProfile(run.input, readBuiltIn) : readProfileFile(path));
  return planValues(run, { profile, allowSpill });
}

/** Runs the rules on the chart's render, and keeps the chart open for further renders. */
export async function withChartRun<T>(
  reference: string,
  options: ValuesOptions,
  use: (run: Run, release: ChartRenderer) => Promise<T>,
): Promise<T> {
  const rules = await readRules(options);
  showProgress(`Rendering ${reference}`);
  return withChartRenderer(reference, { ...options, trace: true }, (release) =>
    use(runRules({ ...release.request(), rules, deployer: options.deployer }), release),
  );
}

export async function proveOnChart(run: Run, release: ChartRenderer, options: ValuesOptions): Promise<ValuesPlan> {
  if (run.fatal.length > 0) return planValues(run);
  let shown = "";
  return verifyValues({
    ...configuredChartOf(release),
    ...(release.renderer === "helm" && { renderer: "helm", render: helmRender(release) }),
    run,
    traced: release.builtIn ?? null,
    probeWithRender: options.renderer === "helm",
    allowSpill: options.allowSpill,
    onProgress({ step }) {
      if (step !== shown) showProgress(step);
      shown = step;
    },
  });
}

async function readProfileFile(path: string): Promise<ChartProfile> {
  const { name, text } = await readTextFile(path);
  const profile = orRefusal(() => readProfile(text));
  if (profile instanceof Refusal) throw new Refusal(`${name}: ${profile.message}`);
  return profile;
}

async function readBuiltIn(fileName: string): Promise<string> {
  const path = join(PAGE_FOLDER, "profiles", fileName);
  return tryTo(`read the built-in profile ${path}`, () => readFileSync(path, "utf8"));
}
