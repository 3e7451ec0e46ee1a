import { count } from "../findings/words.ts";
import { describeObject } from "../manifest/describe.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Run } from "../run.ts";
import { assembleReach } from "./assemble.ts";
import type { BoundKey } from "./choose/bound-key.ts";
import { choose } from "./choose/choose.ts";
import { sideChange } from "./compare/verdict.ts";
import { detectChart } from "./detect.ts";
import { fitProfile, likeness } from "./fit.ts";
import { guessKeys } from "./guess.ts";
import type { ChartIdentity, Confidence, ValuesPlan } from "./plan.ts";
import { candidatesToGuess } from "./probe/pasted-chart.ts";
import type { ChartProfile } from "./profile.ts";
import { spotId } from "./spot.ts";
import { wantedChanges } from "./wanted.ts";

export type ValuesRun = Pick<Run, "input" | "outcomes" | "catalog">;

export interface PlanOptions {
  readonly profile?: ChartProfile;
  /** The text of the chart's `values.yaml`, to guess from where no profile fits. */
  readonly chartValues?: string;
  /** Also takes keys that put the entry on further objects or pods. Never those that change a selector. */
  readonly allowSpill?: boolean;
}

interface Knowledge {
  readonly chart: ChartIdentity | null;
  readonly confidence: Confidence;
  readonly caveats: readonly string[];
  readonly keys: readonly BoundKey[];
  readonly unseen: readonly Manifest[];
}

/** Helm values for a run's changes, without rendering anything. Throws a `Refusal` if `chartValues` cannot be read. */
export function planValues(run: ValuesRun, options: PlanOptions = {}): ValuesPlan {
  const { profile, allowSpill = false } = options;
  const { keys, unseen, ...standing } =
    profile && likeness(profile, run.input) > 0 ? learned(run, profile) : guessed(run, options);
  const wanted = wantedChanges(run.outcomes);
  const choice = choose(wanted, keys, { allowSpill, willVerify: false, trials: new Map() });
  const reached = new Set(choice.chosen.flatMap(({ hits }) => hits));
  const spill = choice.chosen.flatMap(({ spill, entry }) =>
    spill.map(({ object, path }) => sideChange({ object, path: [...path, entry] }, "added", run.catalog)),
  );
  return {
    ...standing,
    ...assembleReach(wanted, choice, reached, unseen),
    spill: [...new Map(spill.map((change) => [spotId(change), change])).values()],
    checksums: [],
    unstable: [],
  };
}

function learned({ input }: ValuesRun, profile: ChartProfile): Knowledge {
  const { keys, unseen, otherVersions } = fitProfile(profile, input);
  const caveats = [...otherVersions];
  if (unseen[0]) {
    caveats.push(
      `The profile never saw ${count(unseen.length, "object")} of this render, such as ${describeObject(unseen[0])}. ` +
        "The keys may or may not reach there.",
    );
  }
  const confidence = caveats.length > 0 ? "guessed" : "learned";
  return { chart: detectChart(input), confidence, caveats, keys, unseen };
}

function guessed({ input, catalog }: ValuesRun, { profile, chartValues }: PlanOptions): Knowledge {
  const chart = detectChart(input);
  const caveats = [
    chartValues === undefined
      ? "These keys are common conventions. This chart may not have them, and most charts ignore an unknown key."
      : "These keys come from the chart's values. What they reach is guessed from their names.",
  ];
  if (!chart) caveats.unshift("The manifests have no `# Source:` comments, so their chart is unknown.");
  if (profile)
    caveats.unshift(`The profile of ${profile.chart.name} was not used: its templates are not this render's.`);
  const keys = guessKeys(candidatesToGuess(input, chartValues), input, catalog);
  return { chart, confidence: "guessed", caveats, keys, unseen: [] };
}
