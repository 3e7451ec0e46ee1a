import type { Check } from "./check.ts";
import { indirectObjects } from "./gitops-objects.ts";
import { ineffectiveKey, ineffectiveValue } from "./keys/ineffective.ts";
import { lifeCycle } from "./keys/lifecycle.ts";
import { misplaced } from "./keys/misplaced.ts";
import { referenceLost, requiredLabelLost } from "./keys/reference-lost.ts";
import { overwrittenList } from "./keys/value-lost.ts";
import { missingImage } from "./missing-image.ts";
import { changedCustomWorkload } from "./refused-later/custom-workloads.ts";
import { podSecurity } from "./refused-later/pod-security.ts";
import { templateMetadata } from "./refused-later/template-metadata.ts";
import { selectorGap } from "./selectors/gap.ts";
import { selectorGained, selectorLost } from "./selectors/lost-and-gained.ts";
import { sideEffect } from "./side-effect.ts";
import { signedContent } from "./signed-content.ts";
import { placeSuggested } from "./suggestions/place-suggested.ts";

/** The checks on what the API server accepts, but that breaks another object or misses its aim. */
export const ADVISORY_CHECKS: readonly Check[] = [
  selectorLost,
  selectorGained,
  selectorGap,
  referenceLost,
  requiredLabelLost,
  templateMetadata,
  changedCustomWorkload,
  podSecurity,
  misplaced,
  ineffectiveKey,
  ineffectiveValue,
  overwrittenList,
  sideEffect,
  lifeCycle,
  signedContent,
  missingImage,
  placeSuggested,
  indirectObjects,
];
