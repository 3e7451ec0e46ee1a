import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Render, RenderFailure } from "../../src/helm/render.ts";
import { mergeValues, readValues } from "../../src/helm/values-tree.ts";
import { Refusal } from "../../src/limits.ts";
import type { SourceFile } from "../../src/manifest/model.ts";
import type { Mapping } from "../../src/value/value.ts";
import { formatYaml } from "../../src/yaml/format.ts";
import { readTextFile } from "../files.ts";
import type { ChartOptions } from "../options.ts";
import { helm } from "./program.ts";
import { withScratchFolder } from "./scratch.ts";

/** A chart that is ready to be rendered, any number of times, as one release with the user's values. */
export interface OpenChart {
  /** A folder or an archive. */
  readonly path: string;
  readonly release: string;
  readonly userValues: Mapping;
  /** The render with no further values. */
  readonly file: SourceFile;
  readonly render: Render;
}

/** What `helm template` itself takes when it is given none. */
export const DEFAULT_RELEASE = "release-name";

/** The output of `helm template RELEASE CHART --include-crds`. */
export function renderInput(chart: string, options: ChartOptions): Promise<SourceFile> {
  return withChart(chart, options, async ({ file }) => file);
}

export function withChart<T>(
  reference: string,
  options: ChartOptions,
  use: (chart: OpenChart) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (scratch) => {
    const { release = DEFAULT_RELEASE, namespace, kubeVersion, apiVersions = [] } = options;
    const kubeconfig = join(scratch, "no-cluster");
    const { files, userValues } = await copyValues(options.values ?? [], scratch);
    const path = await locate(reference, options, scratch, kubeconfig);
    const flags = [
      "--include-crds",
      ...flag("namespace", namespace),
      ...flag("kube-version", kubeVersion),
      ...apiVersions.flatMap((version) => flag("api-versions", version)),
      // helm reads this flag as a line of comma-separated values.
      ...[...files, "-"].flatMap((file) => flag("values", `"${file.replaceAll('"', '""')}"`)),
    ];
    const render: Render = async (values) => {
      const input = formatYaml(values, { quoteAll: true });
      const { ok, stdout, error } = await helm(["template", ...flags, "--", release, path], kubeconfig, input);
      if (!ok) throw new RenderFailure(`helm cannot render ${reference}: ${error}`);
      return stdout;
    };
    return use({ path, release, userValues, render, file: { name: reference, text: await render({}) } });
  });
}

function flag(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [`--${name}=${value}`];
}

/** Copies, because a pipe can be read only once and every render needs the same values. A URL is left to helm. */
async function copyValues(
  paths: readonly string[],
  scratch: string,
): Promise<{ files: string[]; userValues: Mapping }> {
  const files: string[] = [];
  let userValues: Mapping = {};
  for (const path of paths) {
    if (/^[a-z][\w+.-]+:\/\//i.test(path)) {
      files.push(path);
      continue;
    }
    const { name, text } = await readTextFile(path);
    userValues = mergeValues(userValues, readValues(text, name));
    const copy = join(scratch, `values-${files.length}.yaml`);
    writeFileSync(copy, text);
    files.push(copy);
  }
  return { files, userValues };
}

/** A chart from a repository or a registry is fetched once, not for every render. */
async function locate(reference: string, options: ChartOptions, scratch: string, kubeconfig: string): Promise<string> {
  if (options.repo === undefined && existsSync(reference)) return resolve(reference);
  if (/^(\.|\/|$)/.test(reference)) throw new Refusal(`There is no chart at ${reference || '""'}.`);
  const folder = join(scratch, "chart");
  mkdirSync(folder);
  const flags = [
    ...flag("destination", folder),
    ...flag("version", options.chartVersion),
    ...flag("repo", options.repo),
  ];
  const { ok, error } = await helm(["pull", ...flags, "--", reference], kubeconfig);
  const [archive] = readdirSync(folder);
  if (ok && archive) return join(folder, archive);
  throw new Refusal(`${reference} is no folder or archive here, and helm cannot fetch it: ${error}`);
}
