import { defaultFolder, EXPORTERS, leansOnValues } from "#core/export/export.ts";
import { WRAPPER } from "#core/export/kustomize.ts";
import type { Export, ExportStep, Route } from "#core/export/model.ts";
import { releaseIn } from "#core/export/release.ts";
import { zipFiles } from "#core/export/zip.ts";
import { readValues } from "#core/helm/values-tree.ts";
import { describeObject } from "#core/manifest/describe.ts";
import { holdsSecrets } from "#core/manifest/secrets.ts";
import { countChanges, locationOf } from "#core/report/summary.ts";
import type { Run } from "#core/run.ts";
import { reworded } from "../review/wording.ts";
import { type Evidence, planOf } from "./plan.ts";

export * from "./values-queries.ts";

export type Scope = "all" | "rest";

interface RouteOptions {
  readonly route: Route;
  readonly scope: Scope | undefined;
  readonly repo: string;
  readonly ownValues: string | undefined;
  readonly evidence: Evidence;
}

interface RouteAnswer extends Export {
  readonly folder: string;
  readonly scope: Scope;
  /** Whether a file names the chart's repository. */
  readonly takesRepo: boolean;
}

interface ManifestsAnswer {
  readonly beginning: string;
  readonly moreLines: number;
  readonly summary: string;
  readonly fileName: string;
  readonly hasSecrets: boolean;
  readonly steps: readonly ExportStep[];
}

const LINES_SHOWN = 500;

/** The first error, by preference one that the rules bring, and whether it means that some of the input or of the rules was not processed. */
export function trouble(run: Run): { message: string; errors: number; isFatal: boolean } | undefined {
  const errors = run.findings().filter(({ severity }) => severity === "error");
  const first = run.fatal[0] ?? errors.find(({ introduced }) => introduced) ?? errors[0];
  if (!first) return undefined;
  const subject = first.object ? describeObject(first.object) : locationOf(first);
  const message = `${subject ? `${subject}: ` : ""}${reworded(first.message)}`;
  return { message, errors: errors.length, isFatal: run.fatal.length > 0 };
}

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

export async function route(run: Run, options: RouteOptions): Promise<RouteAnswer> {
  const { plan } = await planOf(run, options.evidence);
  const scope = options.scope ?? (leansOnValues(options.route, plan) ? "rest" : "all");
  const { chart, ...release } = releaseIn(run);
  const folder = defaultFolder(options.route);
  const exported = EXPORTERS[options.route]({
    run,
    folder,
    plan: scope === "rest" ? plan : undefined,
    release: {
      ...release,
      chart: chart && { ...chart, repo: options.repo.trim() || undefined },
      values: options.ownValues === undefined ? undefined : readValues(options.ownValues, "your values file"),
    },
  });
  const namesRepo = options.route === "argocd" || exported.files.some(({ path }) => path.startsWith(`${WRAPPER}/`));
  return { ...exported, folder, scope, takesRepo: chart !== undefined && namesRepo };
}

export async function zip(run: Run, options: RouteOptions): Promise<Uint8Array> {
  const { folder, files } = await route(run, options);
  return zipFiles(folder, files);
}
