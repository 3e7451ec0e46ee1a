import { utf8ToBytes } from "@noble/hashes/utils.js";
import { DEPLOYERS } from "../apiserver/deployers.ts";
import { mayBeHelm } from "../checks/deployed/fate.ts";
import type { Location } from "../files/files.ts";
import { joinPath } from "../files/paths.ts";
import type { RawFinding } from "../findings/finding.ts";
import { type Chart, chartFileAt } from "../helm/chart/chart.ts";
import { ChartError } from "../helm/chart/error.ts";
import { filesGlob } from "../helm/chart/glob.ts";
import { withFiles } from "../helm/chart/open.ts";
import { mergeUserValues, type ValuesFile } from "../helm/chart/user-values.ts";
import { renderChart } from "../helm/render/render.ts";
import type { RenderOptions } from "../helm/render/types.ts";
import { renderDetails } from "../helm/render-details.ts";
import { Refusal } from "../limits.ts";
import { decodeText } from "../manifest/decode.ts";
import type { Manifest } from "../manifest/model.ts";
import { readManifests } from "../manifest/read.ts";
import { memoize, once } from "../value/memoize.ts";
import { formatYaml } from "../yaml/format.ts";
import { assumptionsOf, withAssumptions } from "./assumptions.ts";
import { deployedText } from "./deployed-text.ts";
import type { App, HelmChart, RenderedChart, ValuesSource, ValuesText } from "./model.ts";
import { generatedNames, qualifyFindings, upgradeOptions } from "./uncertain.ts";

export async function renderHelmChart(
  app: App<HelmChart>,
  opened: Chart,
  trace: boolean,
  upgraded?: readonly Manifest[],
): Promise<RenderedChart> {
  const { key, label = key, source, release, namespace, deployer, definedAt } = app;
  const { valuesFiles, valuesOrigin } = namedValues(source, opened, definedAt);
  const { values, set, setString, kubeVersion, apiVersions, isUpgrade, skipSchemaValidation } = source;
  const settings = { values, set, setString, kubeVersion, apiVersions, isUpgrade, skipSchemaValidation };
  const offline: RenderOptions = { release, namespace, valuesFiles, ...settings };
  const options = upgraded ? upgradeOptions(offline, upgraded) : offline;
  const chart = withVersionMetadata(await withDefaults(opened, source.defaults ?? []), source.versionMetadata);
  const traced = await renderChart(chart, { ...options, trace });
  const assumptions = definedAt ? assumptionsOf({ chart, options }, traced, app) : [];
  const text = deployedText(traced, app);
  // Only Flux needs the code of kustomize.
  const flux = source.postRendering && (await import("./post-render.ts"));

  const names = once(() => generatedNames(rendered));
  const rendered: RenderedChart = {
    app,
    chart,
    options,
    traced,
    text,
    assumptions: assumptions.map(({ message }) => message),
    request: (deployed = flux?.postRender(text, source.postRendering) ?? text) => ({
      files: [{ name: label, text: deployed }],
      render: trace
        ? withAssumptions(renderDetails({ chart, options }, traced, deployed), assumptions, source)
        : undefined,
      qualify: trace
        ? (findings, context) => qualifyFindings({ chart, options }, traced, findings, context)
        : undefined,
      generatedNames: names,
      upgradesCrds: source.upgradesCrds,
      values: mergeUserValues(options),
      secrets: source.secrets,
      trackingLabel: source.trackingLabel,
      isRendered: true,
      kubeVersion,
      release,
      namespace,
      deployer,
    }),
    originOf({ file, line, template }) {
      if (file !== null && valuesFiles.some(({ name }) => name === file))
        return valuesOrigin({ file, line: line ?? 1 });
      if (file !== null && file !== label) return undefined;
      const isFolder = "path" in source.chart && !source.chart.path.endsWith(".tgz");
      const inChart = isFolder && template && chartFileAt(chart, template.file)?.pathInTopChart;
      return inChart ? { file: joinPath(source.chart.path, inChart), line: template.line } : definedAt;
    },
    async upgradeFrom(files, name = deployer) {
      const { lookup = [], isUpgrade = [] } = traced.trace?.asked ?? {};
      if (lookup.length + isUpgrade.length === 0 || (name && !mayBeHelm(DEPLOYERS[name]))) return rendered;
      try {
        return await renderHelmChart(app, opened, trace, readManifests(files, undefined, true).objects);
      } catch (error) {
        if (!(error instanceof ChartError)) throw error;
        return withFailedUpgrade(rendered, error);
      }
    },
  };
  return rendered;
}

/** The deployed state may lack what the chart looks up, so a cluster need not fail in the same way. */
function withFailedUpgrade(rendered: RenderedChart, { message }: ChartError): RenderedChart {
  const failure: RawFinding = {
    check: "not-checked",
    asWarning: true,
    message: `The chart was checked as a first install, because it does not render as an upgrade of the deployed state. ${message}`,
    remedy: "Try the upgrade with `helm upgrade --dry-run=server`.",
  };
  return {
    ...rendered,
    request(text) {
      const { render, ...request } = rendered.request(text);
      return { ...request, render: render && { ...render, findings: () => [...render.findings(), failure] } };
    },
  };
}

/** The values files as Helm gets them, and where in the repository one of their lines was written. */
export function namedValues(
  { valuesFiles: given = [], inline }: Pick<HelmChart, "valuesFiles" | "inline">,
  chart: Chart,
  definedAt: Location | undefined,
): { valuesFiles: ValuesFile[]; valuesOrigin(place: Location): Location | undefined } {
  const sources = [...given, ...(inline ? [inline] : [])].flatMap((each) => resolve(chart, each));
  // One file of a repository can hold the values of several releases, so its name alone would not tell them apart.
  const valuesFiles = sources.map((each, index) =>
    definedAt || !("name" in each) ? { name: `${fileOf(each)} (values ${index + 1})`, text: each.text } : each,
  );
  const valuesOrigin = ({ file, line }: Location): Location | undefined => {
    const found = sources[valuesFiles.findIndex(({ name }) => name === file)];
    if (!found || "name" in found) return definedAt;
    const { origin } = found;
    return "file" in origin ? { file: origin.file, line: origin.line + line - 1 } : (origin[line - 1] ?? origin[0]);
  };
  return { valuesFiles, valuesOrigin };
}

const withVersionMetadata = memoize((chart: Chart, suffix: string | undefined): Chart => {
  const version = `${chart.metadata.version.replace(/\+.*/, "")}+${suffix}`;
  return suffix ? { ...chart, metadata: { ...chart.metadata, version } } : chart;
});

function fileOf(source: ValuesText | ValuesFile): string {
  if ("name" in source) return source.name;
  return ("file" in source.origin ? source.origin : source.origin[0])?.file ?? "";
}

function resolve(chart: Chart, source: ValuesSource): (ValuesText | ValuesFile)[] {
  if (!("pattern" in source)) return [source];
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
