import { Refusal } from "../src/limits.ts";
import type { SourceFile } from "../src/manifest/model.ts";
import type { RunRequest } from "../src/run.ts";
import { readManifestFiles, STANDARD_INPUT } from "./files.ts";
import type { ClusterOptions, InputOptions } from "./options.ts";
import { readRules } from "./rules.ts";

/** Everything that `run` needs, from the arguments of `withInput` and `withClusterOptions`. Throws a `Refusal`. */
export async function readRequest(
  paths: readonly string[],
  options: InputOptions & ClusterOptions,
): Promise<RunRequest> {
  const { namespace, firstInstall, serverSide } = options;
  const rules = await readRules(options);
  const against = options.against && (await readManifestFiles(options.against));
  return { files: await readInput(paths, options), rules, namespace, against, firstInstall, serverSide };
}

/** The manifests: the chart's render, or the files, or else standard input. */
export async function readInput(paths: readonly string[], options: InputOptions): Promise<SourceFile[]> {
  checkSources(paths, options);
  if (options.chart === undefined) return readManifestFiles(paths.length > 0 ? paths : [STANDARD_INPUT]);
  const { renderInput } = await import("./helm/render.ts");
  return [await renderInput(options.chart, options)];
}

/** Refuses arguments that would otherwise be passed over in silence. */
export function checkSources(paths: readonly string[], { chart, values }: InputOptions): void {
  if (chart !== undefined && paths.length > 0) {
    throw new Refusal(`Give either --chart or files (${paths.join(", ")}), not both.`);
  }
  if (chart === undefined && values) {
    throw new Refusal("-f names a values file for --chart. Give manifests as plain arguments, with no -f.");
  }
}
