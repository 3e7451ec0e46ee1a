import { utf8ToBytes } from "@noble/hashes/utils.js";
import type { Chart } from "../../helm/chart/chart.ts";
import { filesGlob } from "../../helm/chart/glob.ts";
import { withFiles } from "../../helm/chart/open.ts";
import { mergeUserValues, type ValuesFile } from "../../helm/chart/user-values.ts";
import { type ChartRelease, traceRelease } from "../../helm/release/chart-release.ts";
import { renderDetails } from "../../helm/release/render-details.ts";
import type { ChartRender } from "../../helm/render/types.ts";
import { Refusal } from "../../limits.ts";
import { decodeText } from "../../manifest/decode.ts";
import type { SourceFile } from "../../manifest/model.ts";
import { createRunCache, type Run, type RunCache, type RunRequest, run } from "../../run/run.ts";
import { memoize } from "../../value/memoize.ts";
import { formatYaml } from "../../yaml/format.ts";
import type { ReleaseInfo, ReleaseSpec, ValuesSource, ValuesText } from "../release.ts";
import type { Location } from "../repository.ts";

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

export interface RenderedRelease extends Release, ChartRelease {
  readonly traced: ChartRender;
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
  const sources = [...spec.valuesFiles.flatMap((source) => resolve(opened, source)), spec.inline];
  const valuesFiles = sources.map((source, index) => ({
    name: `${fileOf(source)} (values ${index + 1})`,
    text: source.text,
  }));
  const release: ChartRelease = {
    chart: await withDefaults(opened, spec.defaults),
    options: {
      release: spec.name,
      namespace: spec.namespace,
      valuesFiles,
      set: spec.set,
      setString: spec.setString,
      kubeVersion: spec.kubeVersion ?? settings.kubeVersion,
      apiVersions: spec.apiVersions ?? settings.apiVersions,
      isUpgrade: settings.isUpgrade,
      skipSchemaValidation: spec.skipSchemaValidation,
    },
  };
  const traced = await traceRelease(release);
  const request: RenderedRelease["request"] = (text) => ({
    files: [{ name: info.id, text }],
    render: renderDetails(release, traced, text),
    values: mergeUserValues(release.options),
    release: spec.name,
    namespace: spec.namespace,
    isRendered: true,
    deployer: spec.deployer,
    serverSide: spec.serverSide,
  });
  return {
    ...release,
    info,
    spec,
    traced,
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

const TEST_HOOK = /^\s+["']?helm\.sh\/hook["']?:.*\btest\b/m;

export function deployedText({ text, documents }: ChartRender, { skipCrds, skipTests }: ReleaseSpec): string {
  if (!skipCrds && !skipTests) return text;
  return documents
    .filter(
      ({ role, text }) => !(role === "crd" && skipCrds) && !(role === "hook" && skipTests && TEST_HOOK.test(text)),
    )
    .map(({ source, text }) => `---\n# Source: ${source}\n${text}\n`)
    .join("");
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
