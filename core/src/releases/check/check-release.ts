import { holdsFluxVariable, restsOnUnknown } from "../../apiserver/fields/unknown-values.ts";
import type { AppRequest, HelmChart, RenderedApp, RenderedChart } from "../../apps/model.ts";
import { isGitOpsObject } from "../../checks/gitops-objects.ts";
import { nameOf } from "../../files/paths.ts";
import { type Finding, plainFinding } from "../../findings/finding.ts";
import type { Chart } from "../../helm/chart/chart.ts";
import { Refusal } from "../../limits.ts";
import type { ChartIdentity } from "../../manifest/detect-release.ts";
import { isFromCrdsFolder } from "../../manifest/helm-source.ts";
import type { Input, Manifest } from "../../manifest/model.ts";
import { lineOf } from "../../manifest/position.ts";
import { formatHunks } from "../../report/diff.ts";
import type { ObjectDiff } from "../../report/report.ts";
import { type ReportedObject, summarize } from "../../run/preview.ts";
import { createRunCache, type Run, type RunCache, type RunRequest, run } from "../../run/run.ts";
import { toJson } from "../../value/json.ts";
import { memoize } from "../../value/memoize.ts";
import { formatPath } from "../../value/path.ts";
import { pathsIn, valueAt } from "../../value/value.ts";
import { assumed, type FolderSpec } from "../discover/model.ts";
import type { ReleaseInfo } from "../model.ts";
import { describePlaceholder, holdsPlaceholder, isIdentifying, placeholdersIn } from "../placeholders.ts";
import { type CommonSettings, type RenderableApp, renderFolder, renderRelease } from "./render-release.ts";

export interface CheckSettings extends CommonSettings {
  /** Asks for each changed object's diff. */
  readonly diffs?: { readonly revealSecrets?: boolean };
  /** Is shown the run of each release, on the thread that checks it. */
  readonly onRun?: (run: Run, id: string) => void;
}

/** Plain data. Findings point into the repository. */
export interface ReleaseReport {
  readonly chart: ChartIdentity | null;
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
  settings.onRun?.(run, release.info.id);
  const findings = [...renderFindings(release.info, rendered), ...run.findings()];
  return { ...reportOf(rendered, run, findings), diffs: diffsOf(run, release.info.id, settings) };
}

/** Where Helm may give another result, such as with a schema that it would download. */
export function renderFindings({ file, line }: RenderableApp["info"], { traced }: RenderedChart): Finding[] {
  const remedy = "Make sure that helm renders the release as you expect.";
  return traced.warnings.map(({ message }) =>
    plainFinding({ check: "assumption", severity: "warning", file, line, message, remedy }),
  );
}

/** Throws a `Refusal` if a secret value leaves the objects unknown. */
export function checkFolder(info: ReleaseInfo, spec: FolderSpec, settings: CheckSettings): ReleaseReport {
  const rendered = renderFolder(info, spec);
  const run = runRules(rendered, settings);
  const report = reportOf(rendered, run, run.findings());
  settings.onRun?.(run, info.id);
  return {
    ...report,
    findings: [...folderFindings(info, spec), ...report.findings],
    diffs: diffsOf(run, info.id, settings),
  };
}

/** What holds for a folder's build, whatever the rules are. */
export function folderFindings(info: ReleaseInfo, { findings, assumptions }: FolderSpec): Finding[] {
  return [...findings, ...assumptions.map((message) => assumed(info, message, "Make sure that this holds."))];
}

function diffsOf({ outcomes, mask }: Run, source: string, { diffs }: CheckSettings): ObjectDiff[] | undefined {
  return (
    diffs &&
    outcomes.flatMap((outcome) => {
      const hunks = formatHunks(outcome, { ...diffs, mask });
      const { index, apiVersion, kind, namespace, name } = outcome.manifest;
      return hunks ? { object: { index, apiVersion, kind, namespace, name }, source, hunks } : [];
    })
  );
}

/** What a run takes from a release. Rules pass over Flux's and Argo CD's own objects, and what `flux bootstrap` installs. */
export function requestOf(rendered: RenderedApp | RenderedChart, text?: string): AppRequest {
  const request = rendered.request(text);
  const build = request.files[0]?.build;
  const isSpared = memoize(
    (manifest: Manifest): boolean =>
      isGitOpsObject(manifest) ||
      nameOf(build?.originOf(lineOf(manifest), ["kind"])?.file ?? "") === "gotk-components.yaml",
  );
  return { ...request, isSpared, releaseId: request.files[0]?.name };
}

/** A render that cannot be read concerns one release. Rules that fail concern the whole run, and stay findings. */
export function runRules(
  rendered: RenderedApp | RenderedChart,
  { rules, firstInstall, kubeVersion, crds }: CommonSettings,
  text?: string,
  more?: Partial<RunRequest>,
): Run {
  const cache = "chart" in rendered ? cacheOf(rendered.chart.generated) : undefined;
  const result = run({ kubeVersion, crds, ...requestOf(rendered, text), rules, firstInstall, ...more }, cache);
  const unreadable = result.fatal.find(({ introduced }) => !introduced);
  if (unreadable) throw new Refusal(`Its render cannot be read. ${unreadable.message}`);
  requireKnownIdentities(result.input);
  return result;
}

/** Throws a `Refusal` if a placeholder stands in a name, a label or a selector. */
function requireKnownIdentities({ objects }: Input): void {
  for (const manifest of objects) {
    if (!holdsPlaceholder(manifest.section.text) || isGitOpsObject(manifest)) continue;
    const path = placeholdersIn(manifest.value).find(isIdentifying);
    if (path) throw new Refusal(describePlaceholder(formatPath(path), `a ${manifest.kind}`));
  }
}

export function reportOf(rendered: RenderedApp | RenderedChart, run: Run, findings: readonly Finding[]): ReleaseReport {
  const source = "chart" in rendered ? rendered.app.source : undefined;
  const chart = "chart" in rendered ? rendered.chart.metadata : undefined;
  return {
    chart: chart
      ? { name: chart.name, version: source?.versionMetadata ? chart.version.replace(/\+.*/, "") : chart.version }
      : null,
    assumptions: rendered.assumptions,
    objects: summarize(run).objects,
    findings: findings
      .filter((finding) => appliesTo(source, run, finding))
      .map((finding) => ({ ...finding, ...rendered.originOf(finding) })),
  };
}

/** False for a finding that the release's own settings make untrue. */
export function appliesTo(source: HelmChart | undefined, run: Run, finding: Finding): boolean {
  const { check, object, path, introduced } = finding;
  const outcome = object && run.outcomes[object.index];
  if (!outcome) return true;
  const restsOn = (isUnknown: (text: string) => boolean): boolean =>
    !introduced &&
    path !== null &&
    isUnknown(outcome.manifest.section.text) &&
    restsOnUnknown(outcome.value, path, isUnknown, check === "invalid-field");
  if (restsOn(holdsPlaceholder)) return false;
  if (check === "ineffective" && path === null)
    return !(source?.upgradesCrds === "CreateReplace" && isFromCrdsFolder(outcome.manifest));
  if (introduced || (check !== "invalid-metadata" && check !== "invalid-field")) return true;
  // Flux fills in `${VARIABLE}` before Helm sees it.
  if (source?.mayBeSubstituted && restsOn(holdsFluxVariable)) return false;
  // A template's `int` makes 0 of either.
  const isZero = pathsIn(outcome.value).some((each) => valueAt(outcome.value, each) === 0 && formatPath(each) === path);
  const values = isZero ? toJson(run.request.values ?? null) : "";
  return !(holdsPlaceholder(values) || (source?.mayBeSubstituted && holdsFluxVariable(values)));
}
