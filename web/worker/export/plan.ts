import {
  type ChartProfile,
  loadBuiltInProfile,
  planValues,
  readProfile,
  similarity,
  type ValuesPlan,
  verifyValues,
} from "#core/helm-values/index.ts";
import type { Run } from "#core/run/index.ts";
import { getOrCreate, memoize } from "#core/value/index.ts";
import { runLongTask } from "../long-task.ts";
import { chartOf, renderedOf } from "../source.ts";

/** What the choice of values depends on, besides the run. */
export interface PlanOptions {
  /** The text of a profile that the user brought. */
  readonly profile: string | undefined;
  readonly allowSpill: boolean;
  /** Goes up when the user asks again after cancelling. */
  readonly attempt: number;
  /** Where the built-in profiles are. A worker cannot tell where its page is. */
  readonly profilesUrl: string;
}

export interface Planned {
  readonly plan: ValuesPlan;
  /** Whether the keys come from the user's profile. */
  readonly hasOwnProfile: boolean;
}

const fetched = new Map<string, string>();
const keptOf = memoize((_run: Run) => new Map<string, Promise<unknown>>());

async function fetchText(url: string): Promise<string> {
  const known = fetched.get(url);
  if (known !== undefined) return known;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const text = await response.text();
  fetched.set(url, text);
  return text;
}

/** The user's profile where it fits these manifests, else a built-in one. A profile that fails only lowers the confidence. */
async function findProfile(
  run: Run,
  options: PlanOptions,
): Promise<{ profile?: ChartProfile; isOwn?: true; failure?: string }> {
  try {
    const own = options.profile === undefined ? undefined : readProfile(options.profile);
    if (own && similarity(own, run.input) > 0) return { profile: own, isOwn: true };
    return { profile: await loadBuiltInProfile(run.input, (name) => fetchText(options.profilesUrl + name)) };
  } catch (error) {
    return { failure: `No chart profile could be loaded: ${error instanceof Error ? error.message : error}` };
  }
}

/** Several tabs and buttons need the same result, so it is kept for as long as the run is. A failure is not. */
export function keptWithRun<T>(
  run: Run,
  key: readonly unknown[],
  make: (forget: () => void) => Promise<T>,
): Promise<T> {
  const id = JSON.stringify(key);
  const forget = (): void => void keptOf(run).delete(id);
  return getOrCreate(keptOf(run), id, () => {
    const result = make(forget);
    result.catch(forget);
    return result;
  }) as Promise<T>;
}

export function planOf(run: Run, options: PlanOptions): Promise<Planned> {
  return keptWithRun(run, ["plan", options.profile, options.allowSpill], (forget) =>
    chartOf(run) ? planFromChart(run, options) : planFromProfile(run, options, forget),
  );
}

async function planFromChart(run: Run, { allowSpill }: PlanOptions): Promise<Planned> {
  const { chart, options, traced } = renderedOf(run);
  const plan = await runLongTask((task) => verifyValues({ chart, options, run, allowSpill, traced, ...task }));
  return { plan, hasOwnProfile: false };
}

async function planFromProfile(run: Run, options: PlanOptions, onFailure: () => void): Promise<Planned> {
  const { profile, isOwn = false, failure } = await findProfile(run, options);
  const plan = planValues(run, { profile, allowSpill: options.allowSpill });
  if (failure) onFailure();
  return { plan: failure ? { ...plan, caveats: [failure, ...plan.caveats] } : plan, hasOwnProfile: isOwn };
}
