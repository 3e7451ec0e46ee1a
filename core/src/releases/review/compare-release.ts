/** One release against what it was. Settings and results are plain data, so that a worker can do this. */

import type { DeployerName } from "../../apiserver/deployers.ts";
import { withTrackingLabel } from "../../apiserver/tracking.ts";
import type { RenderedApp, RenderedChart } from "../../apps/model.ts";
import { regeneratedRestarts } from "../../apps/uncertain.ts";
import type { Finding, ObjectRef } from "../../findings/finding.ts";
import type { Chart } from "../../helm/chart/chart.ts";
import { withGeneratedOf } from "../../helm/chart/generated.ts";
import { openChart } from "../../helm/chart/open.ts";
import { imagesOf } from "../../kinds/images.ts";
import { kindId } from "../../kinds/kind.ts";
import { asRefusal, Refusal } from "../../limits.ts";
import { refOf } from "../../manifest/describe.ts";
import type { ChartIdentity } from "../../manifest/detect-release.ts";
import type { Manifest } from "../../manifest/model.ts";
import { targetNamespace } from "../../manifest/namespace.ts";
import { writeManifests } from "../../manifest/write.ts";
import type { Hunk } from "../../review/hunks.ts";
import { reviewUpgrade, type UpgradeChange, upgradeChanges } from "../../review/upgrade.ts";
import { type Pairing, pairingOf } from "../../run/preview.ts";
import { type Run, type RunRequest, toFindings } from "../../run/run.ts";
import type { SecretText } from "../../secrets/masker.ts";
import { secretTextsOf, secretValuesIn } from "../../secrets/texts.ts";
import { toJson } from "../../value/json.ts";
import { groupBy } from "../../value/maps.ts";
import { memoize } from "../../value/memoize.ts";
import { setAt } from "../../value/update.ts";
import type { Mapping } from "../../value/value.ts";
import { formatYaml } from "../../yaml/format.ts";
import type { ChartPackage } from "../charts.ts";
import { folderFindings, type ReleaseReport, renderFindings, reportOf, runRules } from "../check/check-release.ts";
import { type CommonSettings, type RenderableApp, renderFolder, renderRelease } from "../check/render-release.ts";
import type { FolderSpec } from "../discover/model.ts";
import type { ReleaseInfo } from "../model.ts";
import { withoutLines } from "./changed-inputs.ts";
import { type ImageChange, pairImages } from "./pair-images.ts";

export interface ReviewSettings extends CommonSettings {
  readonly revealSecrets?: boolean;
}

/** What a merge does to one object. */
export interface ObjectChange {
  /** For one that leaves the release, the deployed object. */
  readonly object: ObjectRef;
  /** The same in every release that deploys it. */
  readonly identity: string;
  readonly status: UpgradeChange["status"];
  /** Masked, and without the changes that many objects share. */
  readonly hunks: readonly Hunk[];
  readonly images: readonly ImageChange[];
  readonly restarts: boolean;
  /** The id of the release that has it afterwards, or that had it before. */
  readonly movedTo?: string;
  readonly movedFrom?: string;
}

export interface DeployedObjects {
  /** Each has its namespace. Undefined for a release that is installed anew. */
  readonly text?: string;
  readonly secrets: readonly SecretText[];
}

/** What the old side of a release gives. */
export interface DeployedRelease extends DeployedObjects {
  /** What wrote each object. */
  readonly origins: readonly Pick<Finding, "file" | "line">[];
  /** As JSON, the objects that have only a `generateName`, and so pair with none. */
  readonly unnamed: readonly string[];
  /** The `signatureOf` each of its findings. */
  readonly findings: readonly string[];
  readonly chart: ChartIdentity | null;
}

type Earlier = { readonly release: RenderableApp; readonly chart?: ChartPackage } & Pick<CommonSettings, "crds">;

export interface CompareSettings extends ReviewSettings, Pick<RunRequest, "keptBecause" | "isUninstall"> {
  readonly deployed?: DeployedRelease;
  /** In place of `deployed`. Both charts are rendered in one job, so that they generate the same passwords. */
  readonly earlier?: Earlier;
  /** Objects that another release has deployed, and that this one has now. */
  readonly inherited?: readonly DeployedObjects[];
}

export interface Comparison extends ReleaseReport {
  readonly changes: readonly ObjectChange[];
  readonly pairing: Pairing;
  readonly previousChart?: ChartIdentity | null;
  /** Why the old side could not be rendered. */
  readonly uncompared?: string;
  /** By identity, the objects that leave it. */
  readonly released: ReadonlyMap<string, DeployedObjects>;
  /** Those of both sides. Its definition holds them too, in another release. */
  readonly secrets: readonly SecretText[];
}

/** A rendered side, what was noticed on the way to it, and how the rules run on it. */
export interface Side {
  readonly rendered: RenderedApp | RenderedChart;
  readonly findings: readonly Finding[];
  run(more?: Partial<RunRequest>): Run;
}

export function chartSide({ info }: RenderableApp, rendered: RenderedChart, settings: CommonSettings): Side {
  return sideOf(rendered, renderFindings(info, rendered), settings);
}

export function folderSide(info: ReleaseInfo, spec: FolderSpec, settings: CommonSettings): Side {
  return sideOf(renderFolder(info, spec), folderFindings(info, spec), settings);
}

function sideOf(rendered: Side["rendered"], findings: Side["findings"], settings: CommonSettings): Side {
  return { rendered, findings, run: (more) => runRules(rendered, settings, undefined, more) };
}

const openEarlier = memoize((chart: ChartPackage) => openChart(chart));

export async function compareChart(
  chart: Chart,
  release: RenderableApp,
  settings: CompareSettings,
): Promise<Comparison> {
  const rendered = await renderRelease(chart, release, settings);
  const { earlier } = settings;
  const old = earlier && (await renderEarlier(earlier, chart, settings).catch(asRefusal));
  const deployed = !old || old instanceof Refusal ? settings.deployed : old;
  const upgrade = await asUpgrade(rendered, deployed);
  const comparison = compareSides(chartSide(release, upgrade, settings), { ...settings, deployed });
  return old instanceof Refusal ? { ...comparison, uncompared: old.message } : comparison;
}

async function renderEarlier(
  { release, chart, crds }: Earlier,
  now: Chart,
  settings: CommonSettings,
): Promise<DeployedRelease> {
  const own = chart ? withGeneratedOf(await openEarlier(chart), now) : now;
  return deployedState(chartSide(release, await renderRelease(own, release, settings), { ...settings, crds }));
}

export async function asUpgrade(
  rendered: RenderedChart,
  deployed: DeployedRelease | undefined,
  deployer?: DeployerName,
): Promise<RenderedChart> {
  return deployed?.text === undefined
    ? rendered
    : rendered.upgradeFrom([{ name: DEPLOYED, text: deployed.text }], deployer);
}

const DEPLOYED = "the deployed state";

/** The rules do not change it. They run on it only for their requirements, which it may have missed too. */
export function deployedState({ rendered, findings, run }: Side): DeployedRelease {
  const result = run();
  const { input, request } = result;
  const report = reportOf(rendered, result, [...findings, ...result.findings()]);
  const objects = input.objects.map((manifest) => {
    const value = withTrackingLabel(manifest.value, request.trackingLabel);
    const namespace = result.context.namespace && namespaceIn(result, manifest);
    return { manifest, value: namespace ? setAt(value, ["metadata", "namespace"], namespace) : value };
  });
  const located = toFindings(
    result,
    input.objects.map((object) => ({ check: "removed", message: "", remedy: "", object })),
  );
  return {
    text: writeManifests(input, objects),
    origins: located.map((finding) => rendered.originOf(finding) ?? { file: finding.file, line: finding.line }),
    unnamed: input.objects.flatMap(({ name, value }) => (name ? [] : toJson(value))),
    secrets: secretsIn(result),
    findings: report.findings.filter(({ introduced, check }) => !introduced || check === "required").map(signatureOf),
    chart: report.chart,
  };
}

export function compareSides({ rendered, findings, run }: Side, settings: CompareSettings): Comparison {
  const { deployed, inherited = [], keptBecause, isUninstall, revealSecrets } = settings;
  const states = [deployed ?? [], inherited].flat();
  const against = states.flatMap(({ text }) => (text === undefined ? [] : { name: DEPLOYED, text }));
  const own = "chart" in rendered ? rendered.app.source : rendered.request();
  const secrets = [own, ...states].flatMap((each) => each.secrets ?? []);
  const result = run({
    against,
    firstInstall: against.length === 0,
    isSameRelease: true,
    secrets,
    keptBecause,
    isUninstall,
  });
  const all = upgradeChanges(result) ?? (result.fatal.length > 0 ? [] : result.outcomes.map(asAdded));
  const isUpgraded = (chart: Chart): boolean =>
    all.some(({ object, status }) => object.name && status !== "unchanged") ||
    chart.metadata.version.split("+")[0] !== deployed?.chart?.version?.split("+")[0];
  // Both sides have the same generated values, which a real upgrade has not.
  const restartsIn = (some: readonly Finding[]) =>
    new Set(some.flatMap(({ check, object }) => (check === "restart" ? object?.index : [])));
  const known = restartsIn(result.findings());
  const resting = result.pairs()?.paired.filter(({ outcome }) => !known.has(outcome.manifest.index)) ?? [];
  const regenerated = "chart" in rendered && isUpgraded(rendered.chart) ? regeneratedRestarts(rendered, resting) : [];
  const more = toFindings(result, regenerated).map((finding) => ({ ...finding, introduced: false }));
  const report = reportOf(rendered, result, [...findings, ...result.findings(), ...more]);
  const restarting = restartsIn(report.findings);
  const released = new Map<string, DeployedObjects>();

  const changes = all.flatMap((change): ObjectChange | [] => {
    const { object, whole, edit } = change;
    const restarts = whole === undefined && restarting.has(object.index);
    const status = restarts && change.status === "unchanged" ? "changed" : change.status;
    const identity = `${kindId(object)} ${namespaceIn(result, object) ?? ""}/${object.name}`;
    // What it inherits follows its own in the deployed state.
    const isOwn = deployed?.text !== undefined && edit.manifest.index < deployed.origins.length;
    if (object.name ? status === "unchanged" && isOwn : deployed?.unnamed.includes(toJson(edit.value))) return [];
    if (whole === "removed") released.set(identity, { text: formatYaml(object.value), secrets });
    const images = (value: Mapping): string[] =>
      imagesOf({ ...object, value }, result.catalog).map(({ image }) => result.mask(image));
    return {
      object: refOf(object),
      identity,
      // A first install applies `crds/`.
      status: status === "skipped" && deployed?.text === undefined ? "added" : status,
      hunks: reviewUpgrade(change, { mask: result.mask, revealSecrets, withPaths: true }).hunks,
      images: whole === "removed" ? [] : pairImages(whole ? [] : images(edit.manifest.value), images(edit.value)),
      restarts,
    };
  });
  const located = report.findings.map((finding) =>
    finding.inDeployedState ? { ...finding, ...deployed?.origins[finding.deployedObject?.index ?? -1] } : finding,
  );
  const pairing = pairingOf(result) ?? { ...NO_PAIRS, added: all.length, created: all.length };
  return {
    ...report,
    findings: markPreexisting(located, deployed?.findings ?? []),
    changes,
    released,
    secrets: secretsIn(result),
    pairing,
    previousChart: deployed?.chart,
  };
}

function secretsIn({ request, input }: Run): SecretText[] {
  return [...(request.secrets ?? []), ...secretTextsOf(input), ...secretValuesIn(request.values ?? {}, input)];
}

export const NO_PAIRS: Pairing = {
  paired: 0,
  added: 0,
  removed: 0,
  created: 0,
  hooks: 0,
  skipped: 0,
  deleted: 0,
  kept: 0,
};

/** For a release that goes. */
export function compareWithNothing(info: ReleaseInfo, settings: CompareSettings): Comparison {
  const empty = { folder: "", resources: [], files: new Set<string>(), assumptions: [], findings: [] };
  return compareSides(folderSide(info, empty, { rules: [] }), settings);
}

function asAdded(edit: Run["outcomes"][number]): UpgradeChange {
  return { status: "added", whole: "added", object: edit.manifest, edit };
}

function namespaceIn({ catalog, context }: Run, { group, kind, value }: Manifest): string | undefined {
  return catalog.isNamespaced(group, kind) ? targetNamespace(value, context.namespace) : undefined;
}

/** It holds no position, since an edit elsewhere moves lines and list items. */
export function signatureOf({ check, severity, object, path, message }: Finding): string {
  const parts = [check, severity, object?.kind, object?.namespace, object?.name, path, withoutLines(message)];
  return parts.join("\n").replace(/\[\d+\]/g, "[]");
}

/** Each finding of the old side excuses one of the new. What was not checked may be what has changed. */
function markPreexisting(findings: readonly Finding[], known: readonly string[]): Finding[] {
  const left = groupBy(known, (signature) => signature);
  return findings.map((finding) =>
    finding.check !== "not-checked" && left.get(signatureOf(finding))?.pop()
      ? { ...finding, preexisting: true }
      : finding,
  );
}
