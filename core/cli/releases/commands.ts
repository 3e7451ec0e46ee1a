/** What `check`, `diff` and `values` do with `--releases`. They load this only then. */
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "../../src/findings/finding.ts";
import { count, enumerate } from "../../src/findings/words.ts";
import { Refusal } from "../../src/limits.ts";
import { encodeLike } from "../../src/manifest/encode.ts";
import type { CheckSettings } from "../../src/releases/check/check-release.ts";
import { countPlanned, groupCaveats, groupFindings } from "../../src/releases/describe.ts";
import { planRepository, type RepositoryPlan } from "../../src/releases/plan-repository.ts";
import { checkRepository, isSkippedRelease, type RepositoryReport } from "../../src/releases/report.ts";
import type { FileEdit } from "../../src/releases/write/edit-files.ts";
import { formatGitPatch } from "../../src/releases/write/git-patch.ts";
import { formatJson } from "../../src/report/report.ts";
import { countReleases } from "../../src/report/summary.ts";
import { groupBy } from "../../src/value/maps.ts";
import { pathInside } from "../git-root.ts";
import type { FailOn } from "../options.ts";
import { notice, print } from "../output.ts";
import { EXIT, exitStatus, reportFindings } from "../status.ts";
import { writeAllOrNone } from "../write-files.ts";
import { type ReleasesOptions, withReleaseBatch } from "./open-releases.ts";
import type { DiskRepository } from "./repository.ts";

interface ValuesOptions extends ReleasesOptions {
  readonly write?: boolean;
  readonly check?: boolean;
  readonly allowSpill?: boolean;
  readonly format: "yaml" | "json";
  readonly failOn: FailOn;
}

export function checkReleases(options: ReleasesOptions, diffs?: CheckSettings["diffs"]): Promise<RepositoryReport> {
  return withReleaseBatch(options, async (batch, settings) =>
    judged(await checkRepository(batch, { ...settings, diffs }), options),
  );
}

export async function valuesForReleases(options: ValuesOptions): Promise<void> {
  const { write, check, allowSpill, failOn } = options;
  const { plan, repository } = await withReleaseBatch(options, async (batch, settings) => ({
    plan: judged(await planRepository(batch, { ...settings, allowSpill }), options),
    repository: batch.repository,
  }));
  // The changes that are not reached are listed by release, further down.
  reportFindings(
    plan.findings.filter((finding) => !isUnreachedChange(finding)),
    failOn,
  );
  const status = exitStatus(plan.findings, failOn);
  if (status === EXIT.refused) return notice("kubestamp: No file was changed.");

  const objections = plan.findings.filter(({ check }) => check !== "unreached");
  const isWritten = Boolean(write) && exitStatus(objections, failOn) === EXIT.done;
  if (isWritten) writeEdits(repository, plan.files);
  const paths = plan.files.map(({ path }) => path);
  if (options.format === "json") print(formatJson(plan, { files: paths }));
  else if (!write) print(formatGitPatch(repository, plan.files));
  notice(...describeReleases(plan), `${countReleases(plan.releases)}; ${outcomeOf(plan, isWritten)}`);
  if (write && !isWritten) notice("No file was written, because of --fail-on.");
  process.exitCode = check && paths.length > 0 ? EXIT.findings : status;
}

function judged<Report extends RepositoryReport>(report: Report, { requireAll }: ReleasesOptions): Report {
  if (!requireAll) return report;
  const findings = report.findings.map((finding) =>
    isSkippedRelease(finding) ? { ...finding, severity: "error" } : finding,
  );
  return { ...report, findings };
}

function writeEdits({ root, files }: DiskRepository, edits: readonly FileEdit[]): void {
  const contents = new Map<string, Uint8Array>();
  for (const { path, after } of edits) {
    const target = realpathSync(join(root, path));
    const original = readFileSync(target);
    const content = encodeLike(original, after);
    const refuse = (reason: string): Refusal => new Refusal(`${path} ${reason}. No file was changed.`);
    if (pathInside(root, target) === undefined) throw refuse(`lies outside the repository, whose root is ${root}`);
    if (!original.equals(files.get(path) ?? new Uint8Array())) throw refuse("has changed since it was read");
    if (Buffer.compare(contents.get(target) ?? content, content) !== 0)
      throw refuse("is a link to a file that needs another edit");
    contents.set(target, content);
  }
  writeAllOrNone([...contents].map(([path, content]) => ({ path, content })));
}

function outcomeOf({ files, releases }: RepositoryPlan, isWritten: boolean): string {
  const unreached = releases.reduce((sum, { changes }) => sum + (changes?.unreached ?? 0), 0);
  const unwritable = releases.filter(({ obstacle }) => obstacle).length;
  const changed = isWritten
    ? `wrote ${count(files.length, "file")}`
    : `--write would change ${count(files.length, "file")}`;
  return [
    files.length > 0 ? changed : "no file to change",
    ...(unwritable > 0 ? [`${count(unwritable, "release")} cannot be written`] : []),
    ...(unreached > 0 ? [`${count(unreached, "change")} not reached`] : []),
  ].join("; ");
}

/** A line for each release that the rules change, and under it what neither values nor patches reach. */
function describeReleases({ releases, findings }: RepositoryPlan): string[] {
  const missed = groupBy(groupFindings(findings.filter(isUnreachedChange)), ({ finding }) => finding.release);
  const described = releases.flatMap((release) => {
    const { id, files } = release;
    if (files.length === 0 && !missed.has(id)) return [];
    return [
      `${id}: ${countPlanned([release])}${files.length > 0 ? `, in ${enumerate(files)}` : ""}`,
      ...(missed.get(id) ?? []).flatMap(({ finding, objects }) => [
        `  warning: ${objects}: ${finding.message} [unreached]`,
        `    remedy: ${finding.remedy}`,
      ]),
    ];
  });
  return [...described, ...groupCaveats(releases).map((group) => `note: ${group.releases}: ${group.caveat}`)];
}

function isUnreachedChange({ check, object }: Finding): boolean {
  return check === "unreached" && object !== null;
}
