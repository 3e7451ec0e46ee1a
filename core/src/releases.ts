// The library's `kubestamp/releases`. Whatever is exported here keeps working in every later release.

import { filesOf } from "./files/files.ts";
import { joinPath } from "./files/paths.ts";
import type { CheckName } from "./findings/catalog.ts";
import type { Finding } from "./findings/finding.ts";
import { forbidsWriting } from "./findings/writing.ts";
import type { ChartFile } from "./helm/chart/chart.ts";
import type { Inventory } from "./inventory/inventory.ts";
import { reportKeys } from "./inventory/keys.ts";
import { Refusal } from "./limits.ts";
import type { SourceFile } from "./manifest/model.ts";
import { missingChart } from "./releases/charts.ts";
import type { SearchRequest } from "./releases/discover/model.ts";
import { searchRepository } from "./releases/discover/search.ts";
import { repositoryMetadata } from "./releases/inventory.ts";
import { createJobRunner } from "./releases/jobs.ts";
import type { ClusterSettings } from "./releases/model.ts";
import { openDeployed, openRepository } from "./releases/open-repository.ts";
import { planRepository } from "./releases/plan-repository.ts";
import { type RepositoryRender, renderRepository } from "./releases/render-repository.ts";
import { type CheckSummary, checkRepository, type RepositoryReport } from "./releases/report.ts";
import { addressOf } from "./releases/repository.ts";
import type { Review } from "./releases/review/model.ts";
import { reviewRepository } from "./releases/review/review-repository.ts";
import { type Verdict, verdictOf } from "./releases/review/summary.ts";
import type { ReleaseBatch } from "./releases/run-releases.ts";
import { withoutIgnored } from "./report/group.ts";
import type { ReportedObject } from "./run/preview.ts";
import { namedRules } from "./run/run.ts";

export type { Missing } from "./findings/finding.ts";
export type { RenderedRelease, RepositoryRender } from "./releases/render-repository.ts";

export interface ReleasesRequest extends ClusterSettings {
  /** The repository's files, by their paths from its root. */
  readonly files: readonly ChartFile[];
  /** The file, folder or chart that holds the releases. By default, the root. */
  readonly path?: string;
  /** Paths among `files`. */
  readonly values?: readonly string[];
  readonly outside?: readonly string[];
  /** The URLs of this repository. */
  readonly remotes?: readonly string[];
  /** The files of other git repositories, by URL. */
  readonly sources?: Readonly<Record<string, readonly ChartFile[]>>;
  /** Remote charts, each named `NAME-VERSION.tgz`. */
  readonly charts?: readonly ChartFile[];
  readonly skip?: readonly string[];
  readonly ignore?: readonly CheckName[];
  readonly rules?: readonly (string | SourceFile)[];
}

export interface ReleasesReport {
  readonly releases: readonly CheckSummary[];
  readonly skipped: readonly string[];
  readonly objects: readonly ReportedObject[];
  readonly findings: readonly Finding[];
}

export interface ReleasesReview
  extends Omit<ReleasesReport, "releases">,
    Pick<Review, "releases" | "unchanged" | "shared"> {
  readonly verdict: Verdict;
}

/** Applies the rules to all that a repository deploys, and checks the result. */
export async function checkReleases(request: ReleasesRequest): Promise<ReleasesReport> {
  const batch = await search(request);
  return reportOf(await checkRepository(batch, { ...batch.cluster, rules: namedRules(request.rules) }), batch);
}

/** The same, with the new text of each file that must change for the rules to hold. There is none if they cause an error. */
export async function editReleases(
  request: ReleasesRequest,
): Promise<ReleasesReport & { readonly files: readonly { readonly path: string; readonly text: string }[] }> {
  const batch = await search(request);
  const plan = await planRepository(batch, { ...batch.cluster, rules: namedRules(request.rules) });
  const files = forbidsWriting(plan.findings, "error") ? [] : plan.files;
  return { ...reportOf(plan, batch), files: files.map(({ path, after }) => ({ path, text: after })) };
}

/** What a change to a repository does to the cluster. `against` has the repository's files as they are deployed. */
export async function reviewReleases({
  against,
  ...request
}: ReleasesRequest & { readonly against: readonly ChartFile[] }): Promise<ReleasesReview> {
  const [before, after] = [await search(request, true, against), await search(request, true)];
  if (before.releases.length + after.releases.length === 0) throw nothingFound(request.path);
  const found = await reviewRepository(before, after, { ...after.cluster, rules: namedRules(request.rules) });
  const review = { ...found, findings: withoutIgnored(found.findings, after.ignore) };
  const { releases, skipped = [], unchanged, shared, objects, findings } = review;
  return { verdict: verdictOf(review), releases, skipped, unchanged, shared, objects, findings };
}

export async function renderReleases(request: Omit<ReleasesRequest, "rules">): Promise<RepositoryRender> {
  const batch = await search(request);
  const { releases, findings } = await renderRepository(batch, batch.cluster ?? {});
  return { releases, findings: withoutIgnored(findings, batch.ignore) };
}

/** The labels and annotations of all that a repository deploys, or with rules those of the result. */
export async function inventoryReleases(request: ReleasesRequest): Promise<Inventory> {
  const batch = await search(request);
  const { metadata, findings } = await repositoryMetadata(batch, {
    ...batch.cluster,
    rules: namedRules(request.rules),
  });
  return { version: 1, keys: reportKeys(metadata), findings: withoutIgnored(findings, batch.ignore) };
}

type Batch = ReleaseBatch & Pick<ReleasesRequest, "ignore">;

async function search(
  { files, path = "", remotes = [], sources = {}, charts = [], ...rest }: ReleasesRequest,
  mayBeEmpty = false,
  deployed?: readonly ChartFile[],
): Promise<Batch> {
  const asFiles = (list: readonly ChartFile[]) =>
    filesOf(new Map(list.map((file) => [joinPath(file.path), file.bytes])));
  const own = { ...asFiles(deployed ?? files), git: { remotes: remotes.map(addressOf), ignored: [] } };
  const others = new Map(Object.entries(sources).map(([url, list]) => [url, asFiles(list)]));
  const { kubeVersion, apiVersions, isUpgrade } = rest;
  const given = { ...rest, path: joinPath(path), sources: others };
  const request: SearchRequest = {
    ...(deployed ? openDeployed(own, given, asFiles(files)) : openRepository(own, given)),
    cluster: { kubeVersion, apiVersions, isUpgrade },
    charts: {
      archives: asFiles(charts),
      pull: (chart) => Promise.reject(missingChart(`The chart ${chart.name} ${chart.version} was not given.`, chart)),
    },
  };
  const found = await searchRepository(request);
  if (found.releases.length === 0 && !mayBeEmpty) throw nothingFound(path);
  return { ...request, ...found, runners: [createJobRunner()] };
}

function nothingFound(path: string | undefined): Refusal {
  return new Refusal(`${path || "The repository"} has no manifests, and nothing of Flux or Argo CD.`);
}

function reportOf({ releases, skipped = [], objects, findings }: RepositoryReport, { ignore }: Batch): ReleasesReport {
  return { releases, skipped, objects, findings: withoutIgnored(findings, ignore) };
}
