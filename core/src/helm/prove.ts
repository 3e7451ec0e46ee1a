import { type Mapping, textAt } from "../value/value.ts";
import { assembleReach } from "./assemble.ts";
import type { BoundKey } from "./choose/bound-key.ts";
import { choose } from "./choose/choose.ts";
import type { Offer, Trial } from "./choose/offers.ts";
import { type Attempt, createBench, trialOf } from "./compare/bench.ts";
import { fitProfile } from "./fit.ts";
import type { ValuesPlan } from "./plan.ts";
import type { ValuesRun } from "./plan-values.ts";
import type { ChartProfile } from "./profile.ts";
import type { Render } from "./render.ts";
import { mapOf, spotId } from "./spot.ts";
import { wantedChanges } from "./wanted.ts";

export interface ProofRequest {
  /** Its input is what `render` gives for no further values. */
  readonly run: ValuesRun;
  readonly profile: ChartProfile;
  readonly render: Render;
  readonly release: string;
  readonly userValues: Mapping;
  readonly allowSpill?: boolean;
  readonly onProgress?: (step: string) => void;
}

/** Chooses keys, renders the real snippet and compares whole objects, until a render does just what is claimed. */
export async function proveValues(request: ProofRequest): Promise<ValuesPlan> {
  const { run, profile, render, release, userValues, allowSpill = false, onProgress } = request;
  const wanted = wantedChanges(run.outcomes);
  const keys = fitProfile(profile, run.input, release).keys.map(
    (key): BoundKey => (key.text === true ? { ...key, text: textAt(userValues, key.key) ?? true } : key),
  );
  const bench = createBench({ baseline: run.input, catalog: run.catalog, wanted, render, allowSpill });
  const trials = new Map<string, Trial>();

  // A round that fails tries each suspect line alone, or else narrows or drops one. An empty snippet cannot fail.
  for (;;) {
    onProgress?.(trials.size === 0 ? "Rendering the snippet" : "Rendering it with other keys");
    const choice = choose(wanted, keys, { allowSpill, willVerify: true, trials });
    const attempt = await bench(choice.chosen);
    const suspects = attempt ? suspectsOf(choice.chosen, attempt) : choice.chosen;
    if (attempt && suspects.length === 0) {
      const { reached, strays: spill, checksums, unstable } = attempt;
      const reach = assembleReach(wanted, choice, reached);
      return { chart: profile.chart, confidence: "verified", caveats: [], ...reach, spill, checksums, unstable };
    }
    const untried = suspects.filter(({ id }) => !trials.has(id));
    if (untried.length === 0) reconcile(suspects, attempt, trials);
    await Promise.all(untried.map(async (offer) => trials.set(offer.id, trialOf(offer, await bench([offer])))));
  }
}

/** The lines that may be why a render is not as promised. None if it is. */
function suspectsOf(chosen: readonly Offer[], { reached, harm }: Attempt): readonly Offer[] {
  const failing = chosen.filter(({ hits }) => hits.some((hit) => !reached.has(hit)));
  const harmful = harm.flatMap(({ object, path }) => {
    const sameEntry = chosen.filter(({ entry }) => entry === path.at(-1));
    const likely = sameEntry.length > 0 ? sameEntry : chosen;
    const near = likely.filter(({ sites }) => sites.some((site) => site.object.index === object.index));
    return near.length > 0 ? near : likely;
  });
  return [...new Set([...failing, ...harmful])];
}

/** For lines that work alone but not together. One that does harm gives way; one that falls short promises less. */
function reconcile(suspects: readonly Offer[], attempt: Attempt | undefined, trials: Map<string, Trial>): void {
  if (!attempt || attempt.harm.length > 0) {
    const [leastUseful] = suspects.toSorted((a, b) => a.hits.length - b.hits.length);
    if (leastUseful) trials.set(leastUseful.id, { obstacle: "overlap" });
    return;
  }
  for (const { id, hits, sites } of suspects) {
    const missed = new Set(hits.filter((hit) => !attempt.reached.has(hit)).map((hit) => spotId(mapOf(hit))));
    trials.set(id, { sites: sites.filter((site) => !missed.has(spotId(site))) });
  }
}
