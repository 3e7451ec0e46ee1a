import type { HelmChart, RenderedChart } from "../../apps/model.ts";
import type { Finding } from "../../findings/finding.ts";
import type { Chart } from "../../helm/chart/chart.ts";
import { Refusal } from "../../limits.ts";
import type { ChartIdentity } from "../../manifest/detect-release.ts";
import { isFromCrdsFolder } from "../../manifest/helm-source.ts";
import { formatHunks } from "../../report/diff.ts";
import type { ObjectDiff } from "../../report/report.ts";
import { type ReportedObject, summarize } from "../../run/preview.ts";
import { createRunCache, type Run, type RunCache, run } from "../../run/run.ts";
import { memoize } from "../../value/memoize.ts";
import { formatPath } from "../../value/path.ts";
import { pathsIn, textAt, type Value } from "../../value/value.ts";
import { type CommonSettings, type RenderableApp, renderRelease } from "./render-release.ts";

export interface CheckSettings extends CommonSettings {
  /** Asks for each changed object's diff. */
  readonly diffs?: { readonly revealSecrets?: boolean };
}

/** Plain data. Findings point into the repository. */
export interface ReleaseReport {
  readonly chart: ChartIdentity;
  readonly objects: readonly ReportedObject[];
  readonly findings: readonly Finding[];
  readonly assumptions: readonly string[];
  readonly diffs?: readonly ObjectDiff[];
}

/** Releases of one chart have its CRDs in common, which are most of what there is to read. Its copies share this key. */
const cacheOf = memoize((_: Chart["generated"]): RunCache => createRunCache());

/** Rejects with a `Refusal` if the release cannot be rendered. */
export async function checkRelease(
  chart: Chart,
  release: RenderableApp,
  settings: CheckSettings,
): Promise<ReleaseReport> {
  const rendered = await renderRelease(chart, release, settings);
  const run = runRules(rendered, settings);
  const { diffs } = settings;
  return {
    ...reportOf(rendered, run, run.findings()),
    diffs:
      diffs &&
      run.outcomes.flatMap((outcome) => {
        const hunks = formatHunks(outcome, { ...diffs, mask: run.mask });
        const { index, apiVersion, kind, namespace, name } = outcome.manifest;
        return hunks ? { object: { index, apiVersion, kind, namespace, name }, source: release.info.id, hunks } : [];
      }),
  };
}

/** A render that cannot be read concerns one release. Rules that fail concern the whole run, and stay findings. */
export function runRules(rendered: RenderedChart, { rules, firstInstall }: CommonSettings, text?: string): Run {
  const result = run({ ...rendered.request(text), rules, firstInstall }, cacheOf(rendered.chart.generated));
  const unreadable = result.fatal.find(({ introduced }) => !introduced);
  if (unreadable) throw new Refusal(`Its render cannot be read. ${unreadable.message}`);
  return result;
}

export function reportOf(rendered: RenderedChart, run: Run, findings: readonly Finding[]): ReleaseReport {
  const { name, version } = rendered.chart.metadata;
  return {
    chart: { name, version: rendered.app.source.versionMetadata ? version.replace(/\+.*/, "") : version },
    assumptions: rendered.assumptions,
    objects: summarize(run).objects,
    findings: findings
      .filter((finding) => appliesTo(rendered.app.source, run, finding))
      .map((finding) => ({ ...finding, ...rendered.originOf(finding) })),
  };
}

/** False for a finding that the release's own settings make untrue. */
export function appliesTo(source: HelmChart, run: Run, finding: Finding): boolean {
  const { check, object, path, introduced } = finding;
  const outcome = object && run.outcomes[object.index];
  if (!outcome) return true;
  if (check === "ineffective" && path === null) return !(source.upgradesCrds && isFromCrdsFolder(outcome.manifest));
  const mayHoldVariable = check === "invalid-metadata" && !introduced && source.mayBeSubstituted;
  return !(mayHoldVariable && holdsVariable(outcome.value, path));
}

/** Flux fills in `${VARIABLE}` before Helm sees it, so a label that holds one cannot be judged here. */
function holdsVariable(object: Value, path: string | null): boolean {
  const at = pathsIn(object).find((each) => formatPath(each) === path);
  const text = at && textAt(object, at);
  return text !== undefined && /\$\{.*\}/.test(`${at?.at(-1)}${text}`);
}
