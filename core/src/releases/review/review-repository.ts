import { hasPath } from "../../files/files.ts";
import { isInside } from "../../files/paths.ts";
import { Refusal } from "../../limits.ts";
import { getOrCreate } from "../../value/maps.ts";
import { type ChartPackage, chartId, readChart } from "../charts.ts";
import { crdsFor } from "../discover/crds.ts";
import { type DiscoveredApp, isChartSpec } from "../discover/model.ts";
import { metadataOf } from "../discover/resource.ts";
import { searchRepository } from "../discover/search.ts";
import { asFailure, type Failure } from "../jobs.ts";
import type { DeployedSide } from "../open-repository.ts";
import { brokenRules } from "../report.ts";
import { type ReleaseBatch, runReleases, withoutSkipped } from "../run-releases.ts";
import { inputComparer, type Searched } from "./changed-inputs.ts";
import { type CompareSettings, compareWithNothing, type ReviewSettings, signatureOf } from "./compare-release.ts";
import { whyNotPruned, whyNotUninstalled, whySetKeeps } from "./deletion.ts";
import type { ComparedPair, Review } from "./model.ts";
import { findMoves, withMoves } from "./moves.ts";
import { clusterMatcher, pairReleases, type ReleasePair } from "./pair-releases.ts";
import { toReview } from "./to-review.ts";

/** What merging the new side does to a cluster that runs the other. Only releases whose inputs differ are rendered, unless `rendersAll`. */
export async function reviewRepository(
  deployedSide: Searched & DeployedSide,
  newSide: ReleaseBatch,
  settings: ReviewSettings,
  rendersAll = false,
): Promise<Review> {
  const broken = brokenRules(settings.rules);
  if (broken) return { ...broken, unchanged: [], shared: [] };
  const moved = Object.entries(deployedSide.earlierPaths ?? {}).flat();
  const before = await withRootsOf(newSide, deployedSide, moved);
  const after = await withRootsOf(deployedSide, newSide, moved);
  // A pull request must not hide its own change by adding to the settings' `skip`.
  const wanted = new Set([before, after].flatMap(({ releases, skip }) => withoutSkipped(releases, skip)));
  const all = pairReleases(before.releases, after.releases);
  const isWanted = ({ old, now }: ReleasePair): boolean => [old, now].some((release) => release && wanted.has(release));
  const [kept, skipped] = [all.filter(isWanted), all.filter((pair) => !isWanted(pair))];
  const inputsDiffer = inputComparer(before, after);
  const successors = new Map(all.map(({ old, now, isRenamed }) => [old, isRenamed ? undefined : now]));
  const hasMoved = ({ old, now }: ReleasePair): boolean =>
    Boolean(old?.parent && now?.parent && successors.get(old.parent) !== now.parent);
  const pairs: ComparedPair[] = kept
    .map((pair) => ({ ...pair, hasMoved: hasMoved(pair) }))
    .filter(
      ({ old, now, isRenamed, hasMoved }) =>
        !old || !now || isRenamed || hasMoved || rendersAll || inputsDiffer(old, now),
    );

  const settingsFor = await readOldSides(before, after, pairs, settings);
  const compare = async (
    some: readonly ComparedPair[],
    more: (pair: ComparedPair) => Partial<CompareSettings>,
  ): Promise<void> => {
    const byNew = new Map(some.flatMap((pair) => (pair.now ? [[pair.now, pair]] : [])));
    const answers = await runReleases(
      { ...after, only: new Set(byNew.keys()) },
      "review",
      settings,
      (release, custom) => {
        const pair = byNew.get(release) as ComparedPair;
        const { earlier, ...own } = settingsFor.get(pair) ?? {};
        const crds = crdsFor(custom, pair.old?.clusterCrds);
        return { ...own, earlier: earlier && { ...earlier, crds }, keptBecause: whyNotPruned(release), ...more(pair) };
      },
    );
    for (const [release, pair] of byNew) pair.answer = answers.get(release);
  };
  await compare(pairs, () => ({}));

  const pairOf = new Map(pairs.flatMap((pair) => [pair.old, pair.now].map((release) => [release, pair])));
  const visible = pairs.filter((pair) => {
    const cause = pair.hiddenBy && whyUnknown(pair.hiddenBy, pairOf.get(pair.hiddenBy));
    if (cause && pair.now)
      pair.uncompared = `It may be deployed by ${pair.hiddenBy?.info.id}, which was not checked. ${cause}`;
    // The error on what hides it says enough.
    return !cause || pair.now;
  });
  // A parent's fate decides that of its children.
  for (const old of before.releases) {
    const pair = pairOf.get(old);
    if (!pair || (pair.now && !pair.isRenamed)) continue;
    pair.keptBecause = whyLeftInPlace(old, old.parent && pairOf.get(old.parent));
    const { deployed, keptBecause } = pair;
    pair.removal = deployed && compareWithNothing(old.info, { ...settings, deployed, keptBecause, isUninstall: true });
  }

  const moves = findMoves(visible, clusterMatcher(before.releases, after.releases));
  await compare([...new Set(moves.map(({ to }) => to))], (pair) => ({
    inherited: moves.flatMap(({ to, object }) => (to === pair ? object : [])),
  }));
  const known = new Set(before.notes.map(signatureOf));
  const rendered = new Set(pairs.map(({ now }) => now));
  return {
    ...toReview(
      withMoves(visible, moves),
      [...(deployedSide.warnings ?? []), ...after.notes.filter((note) => !known.has(signatureOf(note)))],
      settings.revealSecrets,
      skipped,
    ),
    skipped: skipped.flatMap(({ now }) => now?.info.id ?? []),
    unchanged: kept.flatMap(({ now }) => (now && !now.isBootstrap && !rendered.has(now) ? now.info.id : [])),
  };
}

/** To list a root in the settings, or to take it out, changes nothing in the cluster. So both sides are searched from it. */
async function withRootsOf<Side extends Searched>(
  other: Searched,
  side: Side,
  moved: readonly string[],
): Promise<Side> {
  const more = other.roots.filter(
    ({ path, values = [] }) =>
      !moved.some((each) => isInside(`${path}/`, each)) &&
      !side.roots.some((own) => isInside(`${path}/`, own.path)) &&
      [path, ...values].every((each) => hasPath(side.repository, each)),
  );
  if (more.length === 0) return side;
  const own = side.roots.filter(({ path, values }) => values || !more.some((wider) => isInside(path, wider.path)));
  const request = { ...side, roots: [...own, ...more] };
  return { ...request, ...(await searchRepository(request)) };
}

/** Renders the old side of each pair, or leaves that to the job that renders the new side's chart. */
async function readOldSides(
  before: Searched,
  after: ReleaseBatch,
  pairs: readonly ComparedPair[],
  settings: ReviewSettings,
): Promise<Map<ComparedPair, Partial<CompareSettings>>> {
  const found = new Map<ComparedPair, Partial<CompareSettings>>();
  const charts = new Map<string, Promise<ChartPackage | Failure>>();
  const apart = new Map<DiscoveredApp, ComparedPair>();
  for (const pair of pairs) {
    const { old, now, isRenamed } = pair;
    if (!old) continue;
    const { info, spec } = old;
    if (!now || isRenamed || !isChartSpec(spec) || !isChartSpec(now.spec)) {
      apart.set(old, pair);
      continue;
    }
    const id = chartId(before.charts, spec.chart);
    if (!("path" in spec.chart) && id === chartId(after.charts, now.spec.chart)) {
      found.set(pair, { earlier: { release: { info, spec } } });
      continue;
    }
    const chart = await getOrCreate(charts, id, () =>
      readChart(before.repository, before.charts, spec.chart).catch(asFailure),
    );
    if ("failure" in chart) pair.uncompared = chart.failure;
    else found.set(pair, { earlier: { release: { info, spec }, chart } });
  }
  const batch = { ...after, ...before, skip: [], only: new Set(apart.keys()) };
  for (const [old, answer] of await runReleases(batch, "deployed", settings)) {
    const pair = apart.get(old) as ComparedPair;
    if ("failure" in answer) pair.uncompared = answer.failure;
    else {
      pair.deployed = answer;
      found.set(pair, { deployed: pair.isRenamed ? { ...answer, text: undefined } : answer });
    }
  }
  return found;
}

/** Why it is not known what a release deploys. */
function whyUnknown(release: DiscoveredApp, pair: ComparedPair | undefined): string | undefined {
  if (release.spec instanceof Refusal) return release.spec.message;
  const answer = pair?.answer;
  if (release === pair?.now) return answer && "failure" in answer ? answer.failure : undefined;
  return pair?.uncompared ?? (answer && "changes" in answer ? answer.uncompared : undefined);
}

/** Why the objects of a release that goes stay in the cluster. */
function whyLeftInPlace({ definition }: DiscoveredApp, parent: ComparedPair | undefined): string | undefined {
  if (!definition) return undefined;
  const { resource } = definition;
  const set = resource.generatedBy;
  const written = set ?? resource;
  const fate = [parent?.removal, parent?.answer]
    .flatMap((answer) => (answer && "changes" in answer ? answer.changes : []))
    .find(({ object }) => object.kind === written.value.kind && object.name === metadataOf(written).name);
  if (fate?.status === "kept") return `its ${written.value.kind} is not pruned`;
  return (set && fate?.status !== "removed" ? whySetKeeps(set) : undefined) ?? whyNotUninstalled(resource);
}
