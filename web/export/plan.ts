import { loadBuiltInProfile } from "#core/helm/built-in.ts";
import { likeness } from "#core/helm/fit.ts";
import type { ValuesPlan } from "#core/helm/plan.ts";
import { planValues } from "#core/helm/plan-values.ts";
import { type ChartProfile, readProfile } from "#core/helm/profile.ts";
import type { Run } from "#core/run.ts";
import { remember } from "#core/value/remember.ts";

/** All that the page knows about the chart's keys. */
export interface Evidence {
  /** The text of a profile that the user brought or learned. */
  readonly profile: string | undefined;
  readonly chartValues: string | undefined;
  readonly allowSpill: boolean;
  readonly verified: ValuesPlan | undefined;
  /** Where the built-in profiles are. A worker cannot tell where its page is. */
  readonly profilesUrl: string;
}

export interface Planned {
  readonly plan: ValuesPlan;
  /** Whether the keys come from the user's profile. */
  readonly hasOwnProfile: boolean;
}

const fetched = new Map<string, string>();
const plansOf = remember((_run: Run) => new Map<string, Planned>());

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
  evidence: Evidence,
): Promise<{ profile?: ChartProfile; isOwn?: true; failure?: string }> {
  try {
    const own = evidence.profile === undefined ? undefined : readProfile(evidence.profile);
    if (own && likeness(own, run.input) > 0) return { profile: own, isOwn: true };
    return { profile: await loadBuiltInProfile(run.input, (name) => fetchText(evidence.profilesUrl + name)) };
  } catch (error) {
    return { failure: `No chart profile could be loaded: ${error instanceof Error ? error.message : error}` };
  }
}

/** Several tabs need the same plan, so it is kept for as long as the run is. */
export async function planOf(run: Run, evidence: Evidence): Promise<Planned> {
  const { verified, chartValues, allowSpill } = evidence;
  const known = plansOf(run);
  const key = JSON.stringify([evidence.profile, chartValues, allowSpill]);
  let planned = known.get(key);
  if (!planned) {
    const { profile, isOwn = false, failure } = await findProfile(run, evidence);
    const plan = planValues(run, { profile, chartValues, allowSpill });
    planned = { plan: failure ? { ...plan, caveats: [failure, ...plan.caveats] } : plan, hasOwnProfile: isOwn };
    if (!failure) known.set(key, planned);
  }
  return verified ? { ...planned, plan: verified } : planned;
}
