import { spawnSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { hasRemoteSchema } from "#core/helm/chart/schema.ts";
import { type Chart, ChartError, type RenderOptions, renderChart } from "#core/helm.ts";
import { program } from "../programs.ts";
import { inFolder } from "./files.ts";

export interface HelmResult {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** `turn` counts the runs of one case. */
export type RunHelm = (path: string, options: RenderOptions, turn: number) => Promise<HelmResult>;

export const runHelm: RunHelm = async (path, options, turn) => {
  // Two runs in one second would not show that the chart prints the time.
  if (turn === 2) await setTimeout(1000);
  const files = Object.fromEntries((options.valuesFiles ?? []).map(({ text }, index) => [`${index}.yaml`, text]));
  const repeated = (flag: string, values: readonly string[] = []) => values.flatMap((value) => [flag, value]);
  const args = [
    ...["template", options.release ?? "release-name", path, "--include-crds", "-n", options.namespace ?? "default"],
    ...repeated("-f", Object.keys(files)),
    ...repeated("--set", options.set),
    ...repeated("--set-string", options.setString),
    ...repeated("--api-versions", options.apiVersions),
    ...(options.kubeVersion ? ["--kube-version", options.kubeVersion] : []),
    ...(options.isUpgrade ? ["--is-upgrade"] : []),
    ...(options.skipSchemaValidation ? ["--skip-schema-validation"] : []),
  ];
  return inFolder(files, (cwd) => spawnSync(program("helm"), args, { cwd, encoding: "utf8", maxBuffer: 2 ** 30 }));
};

export type Agreement =
  | { readonly verdict: "equal" | "equal but for what helm varies" | "both fail" }
  | { readonly verdict: "different"; readonly detail: string };

/** Helm is run again only after a difference, to learn whether it differs from itself there. */
const MAX_RUNS = 12;

export async function compareWithHelm(
  path: string,
  open: () => Promise<Chart>,
  given: RenderOptions,
  helm = runHelm,
): Promise<Agreement> {
  const opening = open();
  // Helm would fetch a remote schema, and tests stay off the network.
  const options = (await opening.then(hasRemoteSchema, () => true)) ? { ...given, skipSchemaValidation: true } : given;
  // Our render lies between two of helm's, so that one of them has the same date, or the two differ.
  const first = await helm(path, options, 0);
  const ours = await opening
    .then((chart) => renderChart(chart, options))
    .catch((error) => (error instanceof ChartError ? error : Promise.reject(error)));
  if (ours instanceof ChartError) return compareFailures(ours, first);
  if (first.status !== 0) return { verdict: "different", detail: `only helm fails: ${first.stderr}` };
  if (ours.text === first.stdout) return { verdict: "equal" };
  const runs = [first.stdout];
  let detail: string | undefined;
  do {
    runs.push((await helm(path, options, runs.length)).stdout);
    detail = differenceOf(ours.text, runs);
  } while (detail !== undefined && runs.length < MAX_RUNS);
  return detail === undefined ? { verdict: "equal but for what helm varies" } : { verdict: "different", detail };
}

/** Where helm names lines of templates, our error or its chain of includes has the last of them. */
function compareFailures(ours: ChartError, helm: HelmResult): Agreement {
  if (helm.status === 0) return { verdict: "different", detail: `only we fail: ${ours.message}` };
  const [place] = [...helm.stderr.matchAll(/[\w./-]+\/templates\/[\w./-]+:\d+/g)].at(-1) ?? [];
  const places = [ours, ...ours.includeChain].map(({ file, line }) => `${file}:${line}`);
  const agrees =
    (place === undefined || places.includes(place)) &&
    (ours.code !== "chart-failed" || helm.stderr.includes(ours.reason.trim())) &&
    (ours.code === "schema") === helm.stderr.includes("don't meet the specifications") &&
    (ours.code === "invalid-output") === helm.stderr.includes("YAML parse error");
  return agrees
    ? { verdict: "both fail" }
    : { verdict: "different", detail: `we say: ${ours.message}\nhelm says: ${helm.stderr}` };
}

const documentsOf = (text: string): string[] => text.split(/^(?=---\n# Source: )/m);
const sourceOf = (document: string): string => document.split("\n", 2)[1] ?? "";

/** Our first line that no run of helm accounts for. */
export function differenceOf(text: string, runs: readonly string[]): string | undefined {
  // Helm takes the subcharts that Chart.yaml does not list in a random order, which shows in their CRDs.
  const variesOrder = new Set(runs.map((run) => documentsOf(run).map(sourceOf).join())).size > 1;
  const inOrder = (whole: string): string[] =>
    variesOrder ? documentsOf(whole).sort((a, b) => sourceOf(a).localeCompare(sourceOf(b))) : documentsOf(whole);
  const theirs = runs.map(inOrder);
  const ours = inOrder(text);
  for (let index = 0; index < Math.max(ours.length, theirs[0]?.length ?? 0); index++) {
    const lines = (ours[index] ?? "").split("\n");
    const versions = theirs.map((documents) => (documents[index] ?? "").split("\n"));
    const alike = versions.filter((version) => version.length === lines.length);
    const compared = alike.length > 0 ? alike : versions.slice(0, 1);
    const bad = [...lines, undefined].findIndex(
      (line, at) =>
        !fits(
          line,
          compared.map((version) => version[at]),
        ),
    );
    if (bad < 0) continue;
    return `${sourceOf(ours[index] ?? "")}, line ${bad + 1}\nours: ${lines[bad]}\nhelm: ${compared[0]?.[bad]}`;
  }
  return undefined;
}

/** In a line that helm varies, what comes before the first and after the last varying word must still be the same. */
function fits(line: string | undefined, versions: readonly (string | undefined)[]): boolean {
  if (versions.includes(line)) return true;
  if (line === undefined || new Set(versions).size < 2) return false;
  const [ours = [], ...theirs] = [line, ...versions].map((text = "") => text.split(/([ "']+)/));
  const keepsSharedWords = (at: (words: string[], index: number) => string | undefined): boolean => {
    const firstVarying = [...(theirs[0] ?? []), ""].findIndex(
      (_, index) => new Set(theirs.map((words) => at(words, index))).size > 1,
    );
    return Array.from({ length: firstVarying }).every((_, index) => at(ours, index) === at(theirs[0] ?? [], index));
  };
  return keepsSharedWords((words, index) => words[index]) && keepsSharedWords((words, index) => words.at(-1 - index));
}
