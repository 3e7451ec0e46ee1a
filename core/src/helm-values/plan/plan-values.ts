import { code, count } from "../../findings/words.ts";
import { fieldId } from "../../helm/compare/field-ref.ts";
import { keyName } from "../../helm/values-file.ts";
import { describeObject } from "../../manifest/describe.ts";
import { type ChartIdentity, detectChart } from "../../manifest/detect-release.ts";
import type { Manifest } from "../../manifest/model.ts";
import type { Run } from "../../run/run.ts";
import { guessKeys } from "../profile/guess.ts";
import { matchProfile, similarity } from "../profile/match.ts";
import type { MatchedKey } from "../profile/matched-key.ts";
import type { ChartProfile } from "../profile/profile.ts";
import { assembleReach } from "./assemble.ts";
import { suspectChecksums } from "./checksums.ts";
import { chooseEntries, valuesFor } from "./choose.ts";
import { extraChange } from "./classify.ts";
import type { Confidence, ValuesPlan } from "./plan.ts";
import { wantedChanges } from "./wanted.ts";

export type ValuesRun = Pick<Run, "input" | "release" | "outcomes" | "catalog">;

export interface PlanOptions {
  readonly profile?: ChartProfile;
  /** Also takes keys that put the entry on further objects or pods. Never those that change a selector. */
  readonly allowSpill?: boolean;
}

interface KnownKeys {
  readonly chart: ChartIdentity | null;
  readonly confidence: Confidence;
  readonly caveats: readonly string[];
  readonly keys: readonly MatchedKey[];
  readonly unseen: readonly Manifest[];
}

/** Helm values for a run's changes, without rendering anything. */
export function planValues(run: ValuesRun, options: PlanOptions = {}): ValuesPlan {
  const { profile, allowSpill = false } = options;
  const { keys, unseen, ...proof } =
    profile && similarity(profile, run.input) > 0 ? learned(run, profile) : guessed(run, profile);
  const wanted = wantedChanges(run.outcomes);
  const choice = chooseEntries(wanted, keys, { allowSpill, willVerify: false, tested: new Map() });
  const reached = new Set(choice.chosen.flatMap(({ makes }) => makes));
  const spill = choice.chosen.flatMap(({ spill, name }) =>
    spill.map(({ object, path }) => extraChange({ object, path: [...path, name] }, "added", run.catalog)),
  );
  const changed = choice.chosen.flatMap(({ makes, spill }) => [...makes, ...spill].map(({ object }) => object));
  const checksums = suspectChecksums(changed, run.input.objects, run.catalog);
  const assumptions = choice.chosen
    .filter(({ key, name }) => key.assumed?.includes(name))
    .map(({ key, name }) => `This assumes that ${code(name)} comes from ${code(keyName(key.key))} in your values.`);
  return {
    ...proof,
    caveats: [...proof.caveats, ...assumptions],
    values: valuesFor(choice.chosen),
    ...assembleReach(wanted, choice, reached, unseen),
    spill: [...new Map(spill.map((change) => [fieldId(change), change])).values()],
    checksums: checksums.map((field) => extraChange(field, "changed", run.catalog)),
    unstable: [],
  };
}

function learned({ input, release }: ValuesRun, profile: ChartProfile): KnownKeys {
  const { keys, unseen, otherVersions } = matchProfile(profile, input, release.name);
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

function guessed({ input, catalog }: ValuesRun, profile: ChartProfile | undefined): KnownKeys {
  const chart = detectChart(input);
  const caveats = [
    "These keys are common conventions. This chart may not have them, and most charts ignore an unknown key.",
  ];
  if (!chart) caveats.unshift("The manifests have no `# Source:` comments, so their chart is unknown.");
  if (profile)
    caveats.unshift(`The profile of ${profile.chart.name} was not used: its templates are not this render's.`);
  const keys = guessKeys(input, catalog);
  return { chart, confidence: "guessed", caveats, keys, unseen: [] };
}
