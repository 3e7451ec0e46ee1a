import type { DeployerName } from "#core/apiserver/index.ts";
import {
  buildExport,
  chartIn,
  defaultFolder,
  EXPORT_TARGETS,
  type Export,
  type ExportScope,
  type ExportStep,
  type ExportTargetName,
  HELM_FOLDER,
  zipExport,
} from "#core/export/index.ts";
import { readValues } from "#core/helm/index.ts";
import { describeObject } from "#core/manifest/index.ts";
import { countChanges, locationOf } from "#core/report/index.ts";
import { type Run, run as runRules } from "#core/run/index.ts";
import { holdsSecrets } from "#core/secrets/index.ts";
import { memoize } from "#core/value/index.ts";
import { chartOf } from "../source.ts";
import { type PlanOptions, planOf } from "./plan.ts";

export { cancelLongTask as cancel } from "../long-task.ts";
export * from "./values-queries.ts";

interface TargetOptions {
  readonly targetName: ExportTargetName;
  readonly scope: ExportScope | undefined;
  readonly repo: string;
  readonly ownValues: string | undefined;
  readonly planOptions: PlanOptions;
}

interface TargetAnswer extends Export {
  readonly title: string;
  readonly folder: string;
  readonly scope: ExportScope;
  /** Whether a file names the chart's repository. */
  readonly takesRepo: boolean;
  /** Whether a file holds the release's values. */
  readonly holdsValues: boolean;
}

interface ManifestsAnswer {
  readonly beginning: string;
  readonly moreLines: number;
  readonly summary: string;
  readonly fileName: string;
  readonly hasSecrets: boolean;
  readonly steps: readonly ExportStep[];
}

interface FirstError {
  readonly message: string;
  readonly errors: number;
  /** Some of the input or of the rules was not processed. */
  readonly isFatal: boolean;
  /** The tool that applies this export gives another count than the preview shows. */
  readonly isUnderOwnDeployer: boolean;
}

const LINES_SHOWN = 500;

/** The first error, by preference one that the rules bring. */
export function firstError(run: Run, tab: string): FirstError | undefined {
  const errorsOf = ({ findings }: Run) => findings().filter(({ severity }) => severity === "error");
  const errors = errorsOf(checkedFor(run, tab));
  const first = run.fatal[0] ?? errors.find(({ introduced }) => introduced) ?? errors[0];
  if (!first) return undefined;
  const subject = first.object ? describeObject(first.object) : locationOf(first);
  const message = subject && !first.message.includes(subject) ? `${subject}: ${first.message}` : first.message;
  const isUnderOwnDeployer = errors.length !== errorsOf(run).length;
  return { message, errors: errors.length, isFatal: run.fatal.length > 0, isUnderOwnDeployer };
}

/** An export is applied by its own tool, unless the user named another. */
function checkedFor(run: Run, tab: string): Run {
  const own =
    tab === "values" || tab === "chart-patch"
      ? "helm4"
      : Object.entries(EXPORT_TARGETS).find(([name]) => name === tab)?.[1].deployer;
  return own && !run.request.deployer ? runWithDeployer(run, own) : run;
}

const runWithDeployer = memoize(({ request }: Run, deployer: DeployerName) => runRules({ ...request, deployer }));

export function output(run: Run): string {
  return run.output();
}

export function manifests(run: Run): ManifestsAnswer {
  const text = run.output();
  const lines = text.trimEnd().split("\n");
  const fileName = /^\s*[[{]/.test(text) ? "manifests.json" : "manifests.yaml";
  return {
    beginning: lines.slice(0, LINES_SHOWN).join("\n"),
    moreLines: Math.max(0, lines.length - LINES_SHOWN),
    summary: countChanges(run.outcomes.map(({ changes }) => ({ changed: changes.length > 0 }))),
    fileName,
    hasSecrets: holdsSecrets(run.input),
    steps: [{ title: "Compare it with what runs", command: `kubectl diff -f ${fileName}` }],
  };
}

/** Without the chart's copy, which only the download needs. */
export async function exportTo(run: Run, options: TargetOptions): Promise<TargetAnswer> {
  return { ...(await build(run, options)), chartCopy: undefined };
}

async function build(run: Run, options: TargetOptions): Promise<TargetAnswer> {
  const target = EXPORT_TARGETS[options.targetName];
  const rendered = chartOf(run)?.rendered;
  const chart = chartIn(run, rendered?.chart);
  const repo = options.repo.trim() || undefined;
  const pasted = rendered ? undefined : options.ownValues;
  const folder = defaultFolder(options.targetName);
  const exported = await buildExport(target, {
    run,
    chart: rendered,
    folder,
    folderInRepository: folder,
    scope: options.scope,
    release: {
      source: chart && { ...chart, repo, files: repo ? undefined : rendered?.chart.files },
      values: pasted === undefined ? undefined : readValues(pasted, "values.yaml"),
    },
    findValues: async () => (await planOf(run, options.planOptions)).plan,
  });
  const namesRepo =
    options.targetName === "argocd" || exported.files.some(({ path }) => path.startsWith(`${HELM_FOLDER}/`));
  const takesRepo = chart !== undefined && namesRepo;
  return { ...exported, title: target.title, folder, takesRepo, holdsValues: target.holdsValues || takesRepo };
}

export async function zip(run: Run, options: TargetOptions): Promise<Uint8Array> {
  const exported = await build(run, options);
  return zipExport(exported.folder, exported);
}
