export { namedValues } from "../apps/helm-chart.ts";
export {
  archiveName,
  type ChartPackage,
  type ChartStore,
  chartId,
  isExactVersion,
  missingChart,
  pullArguments,
  readChart,
  remoteId,
} from "./charts.ts";
export { appliesTo, type CheckSettings, folderFindings, renderFindings, requestOf } from "./check/check-release.ts";
export {
  type CommonSettings,
  type RenderableApp,
  renderFolder,
  renderRelease,
  requireAskedChart,
} from "./check/render-release.ts";
export { countPlanned, groupCaveats, groupFindings } from "./describe.ts";
export { type DiscoveredApp, isChartSpec, isFolderSpec, type SearchRequest } from "./discover/model.ts";
export { originOf } from "./discover/resource.ts";
export { searchRepository } from "./discover/search.ts";
export { isElsewhere } from "./elsewhere.ts";
export { gitFactsOf, linksIn, remotesIn } from "./git.ts";
export { repositoryMetadata } from "./inventory.ts";
export { asFailure, countWorkers, createJobRunner, type Failure, type Job, type JobRunner } from "./jobs.ts";
export type { ClusterSettings } from "./model.ts";
export {
  type Checkout,
  type DeployedSide,
  type OpenRepository,
  openDeployed,
  openRepository,
} from "./open-repository.ts";
export { type PlanSummary, planRepository, type RepositoryPlan } from "./plan-repository.ts";
export { type RenderedRelease, renderRepository } from "./render-repository.ts";
export {
  type CheckSummary,
  checkRepository,
  isUncheckedRelease,
  ownFindings,
  type RepositoryReport,
} from "./report.ts";
export { type Repository, repositoryOf } from "./repository.ts";
export type { Searched } from "./review/changed-inputs.ts";
export type { ReviewSettings } from "./review/compare-release.ts";
export type { Review, ReviewedRelease } from "./review/model.ts";
export { reviewInput } from "./review/review-input.ts";
export { reviewRepository } from "./review/review-repository.ts";
export {
  type ChangeInRelease,
  describeChange,
  findingsToShow,
  groupByCause,
  imageChanges,
  isDeleted,
  objectsWith,
  statusOf,
  type Verdict,
  verdictOf,
} from "./review/summary.ts";
export { type ReleaseBatch, runReleases, withoutSkipped } from "./run-releases.ts";
export type { FileEdit } from "./write/edit-files.ts";
export { formatChangedLines, formatGitPatch } from "./write/git-patch.ts";
export type { PlanSettings } from "./write/plan-release.ts";
