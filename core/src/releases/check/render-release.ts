import { utf8ToBytes } from "@noble/hashes/utils.js";
import { DEPLOYERS } from "../../apiserver/deployers.ts";
import type { Location } from "../../files/files.ts";
import { nameOf } from "../../files/paths.ts";
import type { Chart } from "../../helm/chart/chart.ts";
import { filesGlob } from "../../helm/chart/glob.ts";
import { withFiles } from "../../helm/chart/open.ts";
import { mergeUserValues, type ValuesFile } from "../../helm/chart/user-values.ts";
import { type ConfiguredChart, traceRelease } from "../../helm/configured-chart.ts";
import type { ChartRender, RenderedDocument } from "../../helm/render/types.ts";
import { renderDetails } from "../../helm/render-details.ts";
import { orRefusal, Refusal } from "../../limits.ts";
import { decodeText } from "../../manifest/decode.ts";
import type { SourceFile } from "../../manifest/model.ts";
import { createRunCache, type Run, type RunCache, type RunRequest, run } from "../../run/run.ts";
import { memoize } from "../../value/memoize.ts";
import { mappingAt } from "../../value/value.ts";
import { formatYaml } from "../../yaml/format.ts";
import { readYaml } from "../../yaml/read.ts";
import { allowsVersion } from "../charts.ts";
import type { ChartReference, ReleaseInfo, ReleaseSpec, ValuesSource, ValuesText } from "../model.ts";
import { assumptionsOf, BUILT_IN_APIS, withAssumptions } from "./assumptions.ts";
import { requirePatchedObjects } from "./post-render.ts";

/** What is the same for every release. Plain data. */
export interface CommonSettings {
  readonly rules: readonly SourceFile[];
  /** For the releases that state none. */
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly isUpgrade?: boolean;
  readonly firstInstall?: boolean;
}

export interface Release {
  readonly info: ReleaseInfo;
  readonly spec: ReleaseSpec;
}

export interface RenderedRelease extends Release, ConfiguredChart {
  readonly traced: ChartRender;
  readonly assumptions: readonly string[];
  /** What the deployer keeps of the render, before any post-renderer. */
  readonly text: string;
  /** Where a line of one of the options' values files was written, if that is in the repository. */
  originOf(file: string, line: number): Location | undefined;
  /** A run's request for what the release deploys. */
  request(text: string): Omit<RunRequest, "rules">;
  run(text: string): Run;
}

/** Releases of one chart have its CRDs in common, which are most of what there is to read. */
const cacheOf = memoize((_: Chart): RunCache => createRunCache());

/** Rejects with a `Refusal`. */
export async function renderRelease(
  opened: Chart,
  { info, spec }: Release,
  settings: CommonSettings,
): Promise<RenderedRelease> {
  requireAskedChart(opened, spec.chart);
  const sources = [...spec.valuesFiles.flatMap((source) => resolve(opened, source)), spec.inline];
  const valuesFiles = sources.map((source, index) => ({
    name: `${fileOf(source)} (values ${index + 1})`,
    text: source.text,
  }));
  const release: ConfiguredChart = {
    chart: withVersionMetadata(await withDefaults(opened, spec.defaults), spec.versionMetadata),
    options: {
      release: spec.name,
      namespace: spec.namespace,
      valuesFiles,
      set: spec.set,
      setString: spec.setString,
      kubeVersion: spec.kubeVersion ?? settings.kubeVersion,
      apiVersions: spec.apiVersions ?? [...BUILT_IN_APIS, ...(settings.apiVersions ?? [])],
      isUpgrade: settings.isUpgrade,
      skipSchemaValidation: spec.skipSchemaValidation,
    },
  };
  const traced = await traceRelease(release);
  requirePatchedObjects(traced.text, spec.postRendering);
  const assumptions = assumptionsOf(release, traced, spec);
  const request: RenderedRelease["request"] = (text) => ({
    files: [{ name: info.id, text }],
    render: withAssumptions(renderDetails(release, traced, text), assumptions, spec),
    values: mergeUserValues(release.options),
    release: spec.name,
    namespace: spec.namespace,
    isRendered: true,
    deployer: spec.deployer,
  });
  return {
    ...release,
    info,
    spec,
    traced,
    assumptions: assumptions.map(({ message }) => message),
    text: deployedText(traced, spec),
    originOf(file, line) {
      const source = sources[valuesFiles.findIndex(({ name }) => name === file)];
      if (!source || "name" in source) return undefined;
      const { origin } = source;
      return "file" in origin ? { file: origin.file, line: origin.line + line - 1 } : (origin[line - 1] ?? origin[0]);
    },
    request,
    run: (text) =>
      run({ ...request(text), rules: settings.rules, firstInstall: settings.firstInstall }, cacheOf(opened)),
  };
}

/** An archive is found by its file name, which anybody may have given it. A registry's path need not be the chart's name. */
function requireAskedChart({ metadata: { name, version } }: Chart, asked: ChartReference): void {
  if ("path" in asked || asked.digest) return;
  if ((name === nameOf(asked.name) || asked.repo?.startsWith("oci:")) && allowsVersion(asked, version)) return;
  throw new Refusal(`It asks for the chart ${asked.name} ${asked.version}, and the archive holds ${name} ${version}.`);
}

const withVersionMetadata = memoize((chart: Chart, suffix: string | undefined): Chart => {
  const version = `${chart.metadata.version.replace(/\+.*/, "")}+${suffix}`;
  return suffix ? { ...chart, metadata: { ...chart.metadata, version } } : chart;
});

export function deployedText({ text, documents }: ChartRender, spec: ReleaseSpec): string {
  const isDeployed = ({ role, text }: RenderedDocument): boolean => {
    if (role !== "hook") return !(role === "crd" && spec.skipCrds);
    const annotations = mappingAt(readYaml(text), ["metadata", "annotations"]) ?? {};
    const events = String(annotations["helm.sh/hook"])
      .split(",")
      .map((event) => event.trim().toLowerCase());
    if (spec.skipTests && events.some((event) => event.startsWith("test"))) return false;
    const isArgoHook = DEPLOYERS[spec.deployer].family === "argocd" && "argocd.argoproj.io/hook" in annotations;
    return isArgoHook || !events.every((event) => spec.ignoredHooks?.includes(event));
  };
  const kept = documents.filter((document) => orRefusal(() => isDeployed(document)));
  if (kept.length === documents.length) return text;
  return kept.map(({ source, text }) => `---\n# Source: ${source}\n${text}\n`).join("");
}

function fileOf(source: ValuesText | ValuesFile): string {
  if ("name" in source) return source.name;
  return ("file" in source.origin ? source.origin : source.origin[0])?.file ?? "";
}

function resolve(chart: Chart, source: ValuesSource): (ValuesText | ValuesFile)[] {
  if ("text" in source) return [source];
  const matches = filesGlob(source.pattern);
  const files = [...chart.files].filter(([path]) => matches?.(path)).sort(([a], [b]) => (a < b ? -1 : 1));
  if (files.length === 0 && !source.isOptional) throw new Refusal(`Its chart has no values file ${source.pattern}.`);
  return files.map(([name, bytes]) => ({ name, text: decodeText(bytes) }));
}

/** Flux repackages the chart, with its `valuesFiles` merged as values.yaml: `mergeFileValues` in source-controller. */
async function withDefaults(chart: Chart, defaults: readonly ValuesSource[]): Promise<Chart> {
  const valuesFiles = defaults
    .flatMap((source) => resolve(chart, source))
    .map((file) => ({ name: fileOf(file), text: file.text }));
  if (valuesFiles.length === 0) return chart;
  return withFiles(chart, [{ path: "values.yaml", bytes: utf8ToBytes(formatYaml(mergeUserValues({ valuesFiles }))) }]);
}
