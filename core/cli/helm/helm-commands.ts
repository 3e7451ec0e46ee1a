import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import {
  type Chart,
  maskerOfFailure,
  mergeUserValues,
  RenderFailure,
  type RenderOptions,
  readableUserValues,
  type ValuesFile,
} from "../../src/helm/index.ts";
import { Refusal } from "../../src/limits.ts";
import { HELM_DEFAULTS } from "../../src/manifest/index.ts";
import { formatYaml } from "../../src/yaml/index.ts";
import type { ChartOptions } from "../options.ts";
import { type Helm, isHelmOnPath } from "./helm-binary.ts";
import { isUrl } from "./values-files.ts";

/** The folder or archive that a reference names. A chart from a repository or a registry is fetched first. */
export async function locateChart(
  helm: Helm,
  reference: string,
  { repo, chartVersion }: Pick<ChartOptions, "repo" | "chartVersion">,
): Promise<string> {
  if (repo === undefined && existsSync(reference)) return resolve(reference);
  if (/^(\.|\/|$)/.test(reference)) throw new Refusal(`There is no chart at ${reference || '""'}.`);
  if (!isHelmOnPath()) {
    throw new Refusal(
      `${reference} is no folder or archive here, and helm is not on your PATH to fetch it. Download the chart, and name that file.`,
    );
  }
  const folder = mkdtempSync(join(helm.folder(), "chart-"));
  const flags = [...flag("destination", folder), ...flag("version", chartVersion), ...flag("repo", repo)];
  const { ok, error } = await helm.run(["pull", ...flags, "--", reference]);
  const [archive] = readdirSync(folder);
  if (ok && archive) return join(folder, archive);
  throw new Refusal(`${reference} is no folder or archive here, and helm cannot fetch it: ${error}`);
}

/** A copy of an open chart for helm to read, where no folder of the user's holds it as it is. */
export function writeChart(helm: Helm, { files }: Chart): string {
  const folder = mkdtempSync(join(helm.folder(), "chart-"));
  for (const [path, bytes] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** The output of `helm template --include-crds` for the chart at `path`. `name` is for the `RenderFailure`. */
export async function helmTemplate(helm: Helm, path: string, name: string, options: RenderOptions): Promise<string> {
  const { release = HELM_DEFAULTS.name, valuesFiles = [], values } = options;
  // Copies, because a pipe can be read only once and every render needs the same values.
  const originals = new Map<string, string>();
  const copy = ({ name, text }: ValuesFile): string => {
    const file = join(helm.folder(), `${randomUUID()}.yaml`);
    writeFileSync(file, text);
    originals.set(file, name);
    return file;
  };
  const files = [
    ...valuesFiles.map((file) => (isUrl(file.name) ? file.name : copy(file))),
    ...(values ? [copy({ name: "the values to try", text: formatYaml(values, { quoteAll: true }) })] : []),
  ];
  const flags = [
    "--include-crds",
    ...(options.isUpgrade ? ["--is-upgrade"] : []),
    ...flag("namespace", options.namespace),
    ...flag("kube-version", options.kubeVersion),
    ...flag("api-versions", options.apiVersions),
    // helm reads this flag as a line of comma-separated values.
    ...files.flatMap((file) => flag("values", `"${file.replaceAll('"', '""')}"`)),
    ...flag("set", options.set),
    ...flag("set-string", options.setString),
  ];
  const { ok, stdout, error } = await helm.run(["template", ...flags, "--", release, path]);
  if (ok) return stdout;
  const reason = [...originals].reduce((text, [file, original]) => text.split(file).join(original), error);
  // helm would quote a part of a bad `--set`. Reading the values throws a safer error.
  const given = reason.startsWith("failed parsing --set") ? mergeUserValues(options) : readableUserValues(options);
  throw new RenderFailure(`helm cannot render ${name}: ${maskerOfFailure(given)(reason)}`);
}

function flag(name: string, value: string | readonly string[] = []): string[] {
  return [value].flat().map((each) => `--${name}=${each}`);
}
