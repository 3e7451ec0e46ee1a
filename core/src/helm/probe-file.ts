import { Refusal } from "../limits.ts";
import { formatYaml } from "../yaml/format.ts";
import { type ReleaseRun, templateCommand } from "./command.ts";
import { detectChart, detectRelease } from "./detect.ts";
import { comparePasted } from "./pasted-render.ts";
import { buildProfile } from "./probe/build-profile.ts";
import type { Candidate } from "./probe/candidates.ts";
import { findMarkers, markerValues } from "./probe/markers.ts";
import { candidatesToProbe } from "./probe/pasted-chart.ts";
import type { ChartProfile } from "./profile.ts";
import { SNIPPET_FILE } from "./snippet.ts";

/** Probing in a single render, which the user makes. Plain data. */
export interface ProbeFile {
  readonly fileName: string;
  readonly text: string;
  readonly command: string;
  readonly candidates: readonly Candidate[];
}

const PROBE_FILE = "kubestamp-probe.yaml";

/** `chartValues` is what `helm show values` prints. Throws a `Refusal` if it cannot be read. */
export function createProbeFile(run: ReleaseRun, chartValues: string): ProbeFile {
  const candidates = candidatesToProbe(run.input, chartValues);
  const markers = formatYaml(markerValues(candidates), { quoteAll: true });
  return {
    fileName: PROBE_FILE,
    text: `# Markers that show where each key lands. For \`helm template\` only: never install with this file.\n${markers}`,
    command: templateCommand(run, PROBE_FILE, ["--skip-schema-validation"]),
    candidates,
  };
}

/** Throws a `Refusal` if the text is not the render of that probe. */
export function learnFromProbe({ input }: ReleaseRun, probe: ProbeFile, renderText: string): ChartProfile {
  const chart = detectChart(input);
  if (!chart) {
    throw new Refusal("The manifests have no `# Source:` comments. Start from what `helm template` prints, unchanged.");
  }
  const sightings = findMarkers(probe.candidates, comparePasted(input, renderText));
  if (sightings.length === 0) {
    throw new Refusal(
      `No marker is in this render. Either it was made without \`-f ${probe.fileName}\`, or no key works.`,
    );
  }
  return buildProfile({ chart, release: detectRelease(input), baseline: input, sightings, precedence: [] });
}

/** The command whose output `verifyRender` takes. */
export function verifyCommand(run: ReleaseRun): string {
  return templateCommand(run, SNIPPET_FILE);
}
