/** One offline render is not what every cluster gets. This holds the findings against the other renders that it may get. */
import { encodeStringData } from "../apiserver/defaults.ts";
import { rolloutCauses } from "../apiserver/rollout.ts";
import type { CheckContext } from "../checks/check.ts";
import { mayBeHelm } from "../checks/deployed/fate.ts";
import type { SubmittedOutcome } from "../checks/submissions.ts";
import { type Finding, type ObjectRef, plainFinding, type RawFinding } from "../findings/finding.ts";
import { code, enumerate } from "../findings/words.ts";
import { type Chart, chartFileAt } from "../helm/chart/chart.ts";
import type { ConfiguredChart } from "../helm/configured-chart.ts";
import { renderIfPossible } from "../helm/render/render.ts";
import type { ChartRender, RenderOptions } from "../helm/render/types.ts";
import { GoObject } from "../helm/template/value.ts";
import { decodeText } from "../manifest/decode.ts";
import { describeObject } from "../manifest/describe.ts";
import type { Manifest } from "../manifest/model.ts";
import { readManifests } from "../manifest/read.ts";
import { diffValues, type ValueDifference } from "../value/diff.ts";
import { groupBy } from "../value/maps.ts";
import { once } from "../value/memoize.ts";
import { formatPath, liesUnder } from "../value/path.ts";
import { setAt } from "../value/update.ts";
import { valueAt } from "../value/value.ts";
import type { RenderedChart } from "./model.ts";

const MAX_NAMED = 3;
/** A day, an hour, a minute and a second, so that a date in any layout changes. */
const LATER = 90_061n * 10n ** 9n;

/** The options of the upgrade that follows a render. */
export function upgradeOptions(options: RenderOptions, deployed: readonly Manifest[]): RenderOptions {
  const existing = deployed.map(({ kind, value }) => (kind === "Secret" ? encodeStringData(value) : value));
  return { ...options, isUpgrade: true, revision: (options.revision ?? 1) + 1, existing };
}

/** Helm 3 reads only the first document of a values file. */
function helm3Options(options: RenderOptions): RenderOptions {
  const valuesFiles = options.valuesFiles?.map(({ name, text }) => ({
    name,
    text: text.split(/^---(?=\s)/m).find((document) => /^\s*[^#\s]/m.test(document)) ?? "",
  }));
  return { ...options, valuesFiles, asHelm3: true };
}

/** With new random texts, new certificates and a later time. Private keys stay, because they are slow to make and never in a name. */
function later(chart: Chart): Chart {
  const kept = [...chart.generated].flatMap(([id, value]): [string, unknown][] => {
    if (/^\d+:now\n/.test(id)) return [[id, (value as bigint) + LATER]];
    return typeof value === "object" && !(value instanceof GoObject) ? [[id, value]] : [];
  });
  return { ...chart, generated: new Map(kept) };
}

const idOf = ({ kind, namespace, name }: ObjectRef): string => `${kind} ${namespace} ${name}`;

/** An object that another render writes otherwise. */
interface Differing {
  readonly ours?: Manifest;
  readonly theirs?: Manifest;
  /** An empty path stands for the whole object. */
  readonly differences: readonly ValueDifference[];
}

/** By object. Most documents are the same in both, and are not read. */
function compare(own: ChartRender, other: ChartRender | undefined): Map<string, Differing> {
  const [ourTexts, theirTexts] = [own, other ?? own].map(({ text }) => new Set(text.split(/^---\n/m)));
  const objectsOnlyIn = (these = new Set<string>(), those = new Set<string>()): Map<string, Manifest> => {
    const text = [...these].filter((each) => !those.has(each)).join("---\n");
    return new Map(readManifests([{ name: "", text }]).objects.map((object) => [idOf(object), object]));
  };
  const [ourObjects, theirObjects] = [objectsOnlyIn(ourTexts, theirTexts), objectsOnlyIn(theirTexts, ourTexts)];
  const all = [...new Set([...ourObjects.keys(), ...theirObjects.keys()])].map((id): [string, Differing] => {
    const [ours, theirs] = [ourObjects.get(id), theirObjects.get(id)];
    // A null counts as no value, except in the maps where the server makes it an empty text.
    const differences = diffValues(ours?.value, theirs?.value).filter(
      ({ path, before, after }) => (before ?? after) !== null || /labels|selector/i.test(`${path.at(-2)}`),
    );
    return [id, { ours, theirs, differences }];
  });
  return new Map(all.filter(([, { differences }]) => differences.length > 0));
}

/** The workloads that restart at every upgrade, because their pod template holds a random value or the time. */
export function regeneratedRestarts(
  { chart, options, traced }: RenderedChart,
  paired: readonly SubmittedOutcome[],
): RawFinding[] {
  const next = once(() => compare(traced, renderIfPossible(later(chart), options)));
  return (traced.generates ? paired : []).flatMap(({ outcome: { manifest }, submission }) => {
    // A rule or a post-renderer may have replaced it.
    const value = (next().get(idOf(manifest))?.differences ?? [])
      .filter(({ path, before }) => valueAt(submission.value, path) === before)
      .reduce((result, { path, after = null }) => setAt(result, path, after), submission.value);
    const [cause] = value === submission.value ? [] : rolloutCauses({ ...submission, value });
    if (!cause) return [];
    const message = `This ${manifest.kind} will replace its pods, because each render generates ${code(formatPath(cause.path))} anew.`;
    const remedy = "Deploy this when a rollout is welcome.";
    return { check: "restart", message, remedy, object: manifest, path: cause.path };
  });
}

/** `migrate-*` for `migrate-x7k2p` and `migrate-b4n9q`. A word that differs goes whole, since its ends may agree by chance. */
function globFor(one: string, other: string): string {
  const [ours, theirs] = [one, other].map((name) => name.split(/([-.])/)) as [string[], string[]];
  const start = ours.findIndex((word, at) => word !== theirs[at]);
  const end = ours.findLastIndex((word, at) => word !== theirs[at + theirs.length - ours.length]);
  return `${ours.slice(0, Math.max(start, 0)).join("")}*${ours.slice(Math.max(start, end) + 1).join("")}`;
}

/** For each object whose name is random, or holds the time or the revision, by its kind and name: a glob for all its names. */
export function generatedNames({ chart, options, traced }: RenderedChart): Map<string, string> {
  const mayDiffer = traced.generates || traced.trace?.asked.isUpgrade.length;
  const next = mayDiffer ? renderIfPossible(later(chart), upgradeOptions(options, [])) : undefined;
  const differing = [...compare(traced, next).values()];
  const originOf = ({ kind, source }: Manifest): string => `${kind} ${source}`;
  const renamed = groupBy(
    differing.flatMap(({ ours, theirs }) => (!ours && theirs) || []),
    originOf,
  );
  return new Map(
    differing.flatMap(({ ours, theirs }) => {
      const twin = ours && !theirs ? renamed.get(originOf(ours))?.shift() : undefined;
      return ours?.name && twin?.name ? [[`${ours.kind} ${ours.name}`, globFor(ours.name, twin.name)] as const] : [];
    }),
  );
}

function overlap(one: string, other: string): boolean {
  return one === "" || other === "" || liesUnder(one, other) || liesUnder(other, one);
}

function inDoubt(finding: Finding, cause: string): Finding {
  const message = `${finding.message} This is not certain, because ${cause}.`;
  return { ...finding, message, severity: finding.severity === "error" ? "warning" : finding.severity };
}

export function qualifyFindings(
  { chart, options }: ConfiguredChart,
  traced: ChartRender,
  findings: readonly Finding[],
  { deployer, deployed, against, outcomes }: CheckContext,
): Finding[] {
  // The other deployers are given the output of `helm template`, which never has a cluster or a second revision.
  const isInCluster = mayBeHelm(deployer);
  const next = once(() => {
    const asks = isInCluster && traced.trace?.asked.isUpgrade.length;
    if (!asks && !traced.generates) return undefined;
    return compare(traced, renderIfPossible(later(chart), asks ? upgradeOptions(options, deployed) : options));
  });
  const isHelm3 = deployer.family === "helm" && deployer.method === "three-way";
  const mayBeHelm3 = isHelm3 || deployer.family !== "helm";
  const ofHelm3 = once(() =>
    mayBeHelm3 ? compare(traced, renderIfPossible(chart, helm3Options(options))) : undefined,
  );
  const lookingUp = (isInCluster && traced.trace?.lookingUp) || [];

  const dependsOnLookup = ({ check, introduced, severity, object, deployedObject, template }: Finding): boolean => {
    const manifest = object ? outcomes[object.index]?.manifest : deployedObject && deployed[deployedObject.index];
    if (introduced || !lookingUp.includes(manifest?.source ?? "")) return false;
    if (["immutable", "removed", "restart"].includes(check)) return true;
    const bytes = severity === "error" && template && chartFileAt(chart, template.file)?.bytes;
    return Boolean(bytes && decodeText(bytes).split("\n")[template.line - 1]?.includes("{{"));
  };

  const qualified = findings.flatMap((finding): Finding | [] => {
    const { check, severity, object, path } = finding;
    const id = object && idOf(outcomes[object.index]?.manifest ?? object);
    // An object that gets a new name at each upgrade is created, and never updated.
    const inNext = id && check === "immutable" && next()?.get(id);
    if (inNext && !inNext.theirs) return [];
    if (dependsOnLookup(finding)) return inDoubt(finding, "its template asks the cluster with `lookup`");
    const inHelm3 = id && (severity === "error" || isHelm3) ? ofHelm3()?.get(id) : undefined;
    const paths = inHelm3?.differences.map((each) => formatPath(each.path));
    const differs = paths?.some((each) => each === "" || (path !== null && overlap(each, path)));
    return differs ? inDoubt(finding, "Helm 3 renders this otherwise than Helm 4") : finding;
  });

  const notChecked = (message: string, remedy: string): Finding =>
    plainFinding({ check: "not-checked", severity: "note", message, remedy });
  const differing = [...((isHelm3 && ofHelm3()?.values()) || [])].map(({ ours, theirs, differences }) => {
    const path = formatPath(differences[0]?.path ?? []);
    return `${path ? `${code(path)} of ` : ""}${describeObject((ours ?? theirs) as Manifest)}`;
  });
  if (differing.length > 0) {
    const message = `The chart was rendered as Helm 4 does it, and Helm 3 differs in ${enumerate(differing, MAX_NAMED)}.`;
    qualified.push(notChecked(message, "Check the output of Helm 3's `helm template`."));
  }
  if (against && lookingUp.length > 0) {
    qualified.push({
      ...notChecked(
        `A \`lookup\` in ${enumerate(lookingUp.map(code), MAX_NAMED)} was taken to find nothing, so a cluster may get other objects.`,
        "Compare with the output of `helm upgrade --dry-run=server`.",
      ),
      check: "assumption",
    });
  }
  return qualified;
}
