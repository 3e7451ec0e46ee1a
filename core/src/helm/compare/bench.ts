import type { Catalog } from "../../kinds/catalog.ts";
import type { Input } from "../../manifest/model.ts";
import { entryOf } from "../../value/entry-of.ts";
import { toJson } from "../../value/json.ts";
import { valuesFor } from "../choose/choose.ts";
import type { Obstacle, Offer, Trial } from "../choose/offers.ts";
import type { SideChange } from "../plan.ts";
import { type Render, RenderFailure, readRender, tryRender } from "../render.ts";
import { isGuardedMap, isPlainMetadata, spotId } from "../spot.ts";
import type { Wanted } from "../wanted.ts";
import { compareRenders, type Departure } from "./compare.ts";
import { judge, type Verdict } from "./verdict.ts";

export interface Attempt extends Verdict {
  readonly departures: readonly Departure[];
  /** The strays that cannot be allowed. */
  readonly harm: readonly SideChange[];
}

/** Renders a snippet made of these lines and judges it. Undefined if the chart does not render with it. */
export type Bench = (offers: readonly Offer[]) => Promise<Attempt | undefined>;

interface BenchSetup {
  readonly baseline: Input;
  readonly catalog: Catalog;
  readonly wanted: readonly Wanted[];
  readonly render: Render;
  readonly allowSpill: boolean;
}

export function createBench({ baseline, catalog, wanted, render, allowSpill }: BenchSetup): Bench {
  const attempts = new Map<string, Promise<Attempt | undefined>>();
  let unstable: Promise<Set<string>> | undefined;
  const findUnstable = async (): Promise<Set<string>> =>
    new Set(compareRenders(baseline, readRender(await render({}))).departures.map(spotId));

  const attempt: Bench = async (offers) => {
    const result = offers.length === 0 ? baseline : await tryRender(render, valuesFor(offers));
    if (result instanceof RenderFailure) return undefined;
    const comparison = compareRenders(baseline, result);
    let verdict = judge(comparison, { wanted, catalog, isUnstable: () => false });
    if (verdict.strays.length + verdict.checksums.length > 0) {
      // Only now, and not next to the first baseline, so that what goes by the clock has had time to differ too.
      unstable ??= findUnstable();
      const spots = await unstable;
      verdict = judge(comparison, { wanted, catalog, isUnstable: (spot) => spots.has(spotId(spot)) });
    }
    const harm = verdict.strays.filter((stray) => !(allowSpill && isMereSpill(stray)));
    return { ...verdict, departures: comparison.departures, harm };
  };
  return (offers) => entryOf(attempts, toJson(valuesFor(offers)), () => attempt(offers));
}

function isMereSpill({ change, path }: SideChange): boolean {
  return change === "added" && isPlainMetadata(path.slice(0, -1));
}

/** What the render of one line alone says about it. */
export function trialOf({ entry, value }: Offer, attempt: Attempt | undefined): Trial {
  if (!attempt) return { obstacle: "breaks-render" };
  const own = attempt.departures.filter(({ path }) => path.at(-1) === entry);
  const landed = new Set(own.map(spotId));
  const others = attempt.harm.filter((stray) => stray.change === "duplicated" || !landed.has(spotId(stray)));
  const obstacles: [Obstacle, boolean][] = [
    ["not-removable", value === null && (own.length === 0 || own.some(({ after }) => after !== undefined))],
    ["chart-writes-it", others.some(({ change, path }) => change === "duplicated" && path.at(-1) === entry)],
    ["selector", others.some(({ path }) => isGuardedMap(path))],
    ["side-effect", others.length > 0],
    ["value-altered", own.some(({ after }) => (after ?? null) !== value)],
    ["not-in-render", own.length === 0],
  ];
  const obstacle = obstacles.find(([, applies]) => applies)?.[0];
  return obstacle ? { obstacle } : { sites: own.map(({ object, path }) => ({ object, path: path.slice(0, -1) })) };
}
