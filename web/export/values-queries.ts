import { releaseIn, upgradeCommand } from "#core/export/release.ts";
import { templateCommand } from "#core/helm/command.ts";
import { describeSideChange, groupUnreached } from "#core/helm/describe.ts";
import { likeness } from "#core/helm/fit.ts";
import type { Confidence, Spot, ValuesPlan } from "#core/helm/plan.ts";
import { createProbeFile, learnFromProbe } from "#core/helm/probe-file.ts";
import { formatProfile, readProfile } from "#core/helm/profile.ts";
import { formatSnippet, mergeSnippet, SNIPPET_FILE } from "#core/helm/snippet.ts";
import { verifyRender } from "#core/helm/verify.ts";
import { Refusal } from "#core/limits.ts";
import { describeObject } from "#core/manifest/describe.ts";
import type { SourceFile } from "#core/manifest/model.ts";
import type { Run } from "#core/run.ts";
import { formatPath } from "#core/value/path.ts";
import { type Evidence, planOf } from "./plan.ts";

/** A plan as the dialog shows it. Every line is prose, with code in `backticks`. */
export interface ValuesAnswer {
  /** Its name and version, if the manifests come from a chart. */
  readonly chart: string | undefined;
  readonly confidence: Confidence;
  readonly hasOwnProfile: boolean;
  readonly caveats: readonly string[];
  readonly wanted: number;
  readonly reached: number;
  readonly keys: readonly { key: string; summary: string; lines: readonly string[] }[];
  readonly unreached: readonly { title: string; message: string; lines: readonly string[] }[];
  /** Whether some key was passed over only because it also changes other things. */
  readonly canSpill: boolean;
  readonly spill: readonly string[];
  readonly checksums: readonly string[];
  readonly unstable: readonly string[];
  /** The snippet, or the user's values file with the snippet in it. */
  readonly file: SourceFile;
  readonly upgradeCommand: string;
  readonly verifyCommand: string;
}

function describeSpot({ object, path }: Spot): string {
  return `${describeObject(object)}: \`${formatPath(path)}\``;
}

export async function values(run: Run, evidence: Evidence, own: SourceFile | undefined): Promise<ValuesAnswer> {
  const { plan, hasOwnProfile } = await planOf(run, evidence);
  const { chart, confidence, caveats, wanted, reached } = plan;
  const file = own
    ? { name: own.name, text: mergeSnippet(own.text, plan.values) }
    : { name: SNIPPET_FILE, text: formatSnippet(plan) };
  return {
    ...{ confidence, hasOwnProfile, caveats, wanted, reached, file },
    chart: chart ? `${chart.name} ${chart.version ?? ""}`.trim() : undefined,
    keys: plan.keys.map(({ key, summary, reaches }) => ({ key, summary, lines: reaches.map(describeSpot) })),
    unreached: groupUnreached(plan).map(({ title, message, changes }) => ({
      title,
      message,
      lines: changes.map(describeSpot),
    })),
    canSpill: plan.unreached.some(({ reason }) => reason === "spill"),
    spill: plan.spill.map(describeSideChange),
    checksums: plan.checksums.map(describeSideChange),
    unstable: plan.unstable.map(describeSpot),
    upgradeCommand: upgradeCommand(releaseIn(run), own ? [own.name] : ["YOUR-VALUES.yaml", SNIPPET_FILE]),
    verifyCommand: templateCommand(run, file.name),
  };
}

/** Throws unless the snippet can be merged into the text. */
export async function checkOwnValues(run: Run, evidence: Evidence, text: string): Promise<void> {
  mergeSnippet(text, (await planOf(run, evidence)).plan.values);
}

/** Throws unless the text is a profile of the chart that rendered the manifests. */
export function checkProfile(run: Run, text: string): void {
  const profile = readProfile(text);
  if (likeness(profile, run.input) > 0) return;
  throw new Refusal(
    `This profile of \`${profile.chart.name}\` does not fit the manifests: they come from other templates.`,
  );
}

export function probe(run: Run, chartValues: string): SourceFile & { command: string } {
  const { fileName, text, command } = createProbeFile(run, chartValues);
  return { name: fileName, text, command };
}

/** The text of the profile that the probe's render shows. */
export function learn(run: Run, chartValues: string, render: string): string {
  return formatProfile(learnFromProbe(run, createProbeFile(run, chartValues), render));
}

export async function verify(run: Run, evidence: Evidence, render: string): Promise<ValuesPlan> {
  const { plan } = await planOf(run, { ...evidence, verified: undefined });
  return verifyRender(run, plan, render);
}
