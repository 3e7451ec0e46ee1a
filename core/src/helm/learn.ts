import type { Mapping } from "../value/value.ts";
import { buildProfile } from "./probe/build-profile.ts";
import { findCandidates } from "./probe/candidates.ts";
import { type ChartFiles, readChart } from "./probe/chart-files.ts";
import { findPrecedence } from "./probe/precedence.ts";
import { findLiveKeys, type Prober, probeApart } from "./probe/rounds.ts";
import type { ChartProfile } from "./profile.ts";

export interface LearnRequest extends Prober {
  readonly files: ChartFiles;
  /** The values that `render` always applies, and with which `baseline` was rendered. */
  readonly userValues: Mapping;
  readonly release: string;
  readonly onProgress?: (step: string) => void;
}

/** Finds out which values key reaches which map: gives each candidate a marker, renders, and sees where they land. */
export async function learnProfile(request: LearnRequest): Promise<ChartProfile> {
  const { files, userValues, release, baseline, onProgress } = request;
  const chart = readChart(files);
  const candidates = findCandidates(chart, userValues);
  onProgress?.(`Probing candidate keys (${candidates.length})`);
  const live = await findLiveKeys(request, candidates);
  onProgress?.(`Checking the keys that have an effect (${live.length})`);
  const sightings = await probeApart(request, live);
  const precedence = await findPrecedence(request, sightings);
  return buildProfile({
    chart: { name: chart.name, version: chart.version },
    release,
    baseline,
    sightings,
    precedence,
  });
}
