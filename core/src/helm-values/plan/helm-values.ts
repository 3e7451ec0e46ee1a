import type { Finding } from "../../findings/finding.ts";
import { type PreviewRequest, runPreview } from "../../run/preview.ts";
import type { Run } from "../../run/run.ts";
import type { ChartProfile } from "../profile/profile.ts";
import type { ValuesPlan } from "./plan.ts";
import { planValues } from "./plan-values.ts";
import { formatSnippet } from "./snippet.ts";

export interface HelmValuesRequest extends PreviewRequest {
  /** Without one that fits the input, the keys are guessed. */
  readonly profile?: ChartProfile;
  /** Also takes keys that reach more than the rules ask for. */
  readonly allowSpill?: boolean;
}

export interface HelmValues extends ValuesPlan {
  /** The values as a file for `helm -f`. */
  readonly text: string;
  /** As from `preview`. After an error among them, do not rely on the values. */
  readonly findings: readonly Finding[];
}

/** The Helm values that make the rules' changes. Synchronous, and never throws on user input. */
export function helmValues(request: HelmValuesRequest): HelmValues {
  const run = runPreview(request);
  return withTextAndFindings(planValues(run, { profile: request.profile, allowSpill: request.allowSpill }), run);
}

export function withTextAndFindings(plan: ValuesPlan, run: Run): HelmValues {
  return { ...plan, text: formatSnippet(plan), findings: run.findings() };
}
