import type { Finding } from "../findings/finding.ts";
import { isFolderSpec } from "./discover/model.ts";
import type { ResultOf, SettingsOf } from "./jobs.ts";
import type { ClusterSettings, ReleaseInfo } from "./model.ts";
import { isUncheckedRelease, notChecked } from "./report.ts";
import { type ReleaseBatch, runReleases } from "./run-releases.ts";

export interface RenderedRelease extends ReleaseInfo {
  /** Its objects as YAML, with the values of Secrets. */
  readonly text: string;
}

export interface RepositoryRender {
  readonly releases: readonly RenderedRelease[];
  /** About what could not be rendered. */
  readonly findings: readonly Finding[];
}

export async function renderRepository(batch: ReleaseBatch, cluster: ClusterSettings): Promise<RepositoryRender> {
  const { answers, findings } = await collectAnswers(batch, "render", cluster);
  return { releases: answers.map(({ info, answer }) => ({ ...info, text: answer.text })), findings };
}

/** The answer for each release that renders, and findings about the others. */
export async function collectAnswers<Task extends "render" | "inventory">(
  batch: ReleaseBatch,
  task: Task,
  settings: SettingsOf<Task>,
): Promise<{ answers: { info: ReleaseInfo; answer: ResultOf<Task> }[]; findings: Finding[] }> {
  const answers: { info: ReleaseInfo; answer: ResultOf<Task> }[] = [];
  const findings: Finding[] = [];
  for (const [{ info, spec, isBootstrap }, answer] of await runReleases(batch, task, settings)) {
    if ("failure" in answer) findings.push(notChecked(info, answer));
    else if (!isBootstrap || task === "render") answers.push({ info, answer });
    for (const finding of isFolderSpec(spec) ? spec.findings.filter(isUncheckedRelease) : [])
      findings.push({ ...finding, severity: "error", release: info.id });
  }
  return { answers, findings: [...findings, ...batch.notes] };
}
