import type { Location } from "../../files/files.ts";
import { joinPath } from "../../files/paths.ts";
import type { Finding } from "../../findings/finding.ts";
import { type Chart, chartFileAt } from "../../helm/chart/chart.ts";
import { Refusal } from "../../limits.ts";
import type { ChartIdentity } from "../../manifest/detect-release.ts";
import { isFromCrdsFolder } from "../../manifest/helm-source.ts";
import { formatHunks } from "../../report/diff.ts";
import type { ObjectDiff } from "../../report/report.ts";
import { coloured, plain } from "../../report/terminal.ts";
import { type ReportedObject, summarize } from "../../run/preview.ts";
import type { Run } from "../../run/run.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { isList, isMapping, type Value } from "../../value/value.ts";
import { postRender } from "./post-render.ts";
import { type CommonSettings, type Release, type RenderedRelease, renderRelease } from "./render-release.ts";

export interface CheckSettings extends CommonSettings {
  /** Asks for each changed object's diff. */
  readonly diffs?: { readonly isColoured?: boolean; readonly revealSecrets?: boolean };
}

/** Plain data. Findings point into the repository. */
export interface ReleaseReport {
  readonly chart: ChartIdentity;
  readonly objects: readonly ReportedObject[];
  readonly findings: readonly Finding[];
  readonly assumptions: readonly string[];
  readonly diffs?: readonly ObjectDiff[];
}

/** Rejects with a `Refusal` if the release cannot be rendered. */
export async function checkRelease(chart: Chart, release: Release, settings: CheckSettings): Promise<ReleaseReport> {
  const rendered = await renderRelease(chart, release, settings);
  const run = runRules(rendered, postRender(rendered.text, release.spec.postRendering));
  const { diffs } = settings;
  return {
    ...reportOf(rendered, run, run.findings()),
    diffs:
      diffs &&
      run.outcomes.flatMap((outcome) => {
        const hunks = formatHunks(outcome, diffs.isColoured ? coloured : plain, { ...diffs, mask: run.mask });
        const { index, apiVersion, kind, namespace, name } = outcome.manifest;
        return hunks ? { object: { index, apiVersion, kind, namespace, name }, source: release.info.id, hunks } : [];
      }),
  };
}

/** A render that cannot be read concerns one release. Rules that fail concern the whole run, and stay findings. */
export function runRules(rendered: RenderedRelease, text: string): Run {
  const run = rendered.run(text);
  const unreadable = run.fatal.find(({ introduced }) => !introduced);
  if (unreadable) throw new Refusal(`Its render cannot be read. ${unreadable.message}`);
  return run;
}

export function reportOf(rendered: RenderedRelease, run: Run, findings: readonly Finding[]): ReleaseReport {
  const { name, version } = rendered.chart.metadata;
  return {
    chart: { name, version: rendered.spec.versionMetadata ? version.replace(/\+.*/, "") : version },
    assumptions: rendered.assumptions,
    objects: summarize(run).objects,
    findings: findings
      .filter((finding) => appliesTo(rendered, run, finding))
      .map((finding) => ({ ...finding, ...locate(rendered, finding) })),
  };
}

/** At the value, or at the template of a chart that is in the repository, or else at the release. */
function locate({ info, spec, chart, originOf, options }: RenderedRelease, finding: Finding): Partial<Location> {
  const { file, line, template } = finding;
  if (file !== null && file !== info.id && !options.valuesFiles?.some(({ name }) => name === file)) return {};
  const isFolder = "path" in spec.chart && !spec.chart.path.endsWith(".tgz");
  const inChart = isFolder && template && chartFileAt(chart, template.file)?.pathInTopChart;
  // A dependency that had to be fetched is not in the repository.
  if (inChart && !inChart.startsWith("charts/"))
    return { file: joinPath(spec.chart.path, inChart), line: template.line };
  return (file !== null && line !== null && originOf(file, line)) || { file: info.file, line: info.line };
}

/** False for a finding that the release's own settings make untrue. */
export function appliesTo({ spec }: Release, run: Run, finding: Finding): boolean {
  const { check, object, path, introduced } = finding;
  const outcome = object && run.outcomes[object.index];
  if (!outcome) return true;
  if (check === "ineffective" && path === null) return !(spec.upgradesCrds && isFromCrdsFolder(outcome.manifest));
  const mayHoldVariable = check === "invalid-metadata" && !introduced && spec.mayBeSubstituted;
  return !(mayHoldVariable && holdsVariable(outcome.value, path));
}

/** Flux fills in `${VARIABLE}` before Helm sees it, so a label that holds one cannot be judged here. */
function holdsVariable(object: Value, path: string | null): boolean {
  const holds = (value: Value, at: Path): boolean => {
    if (typeof value === "string") return /\$\{.*\}/.test(`${at.at(-1)}${value}`) && formatPath(at) === path;
    const children = isList(value) ? [...value.entries()] : isMapping(value) ? Object.entries(value) : [];
    return children.some(([step, inner]) => holds(inner, [...at, step]));
  };
  return holds(object, []);
}
