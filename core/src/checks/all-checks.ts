import type { Check } from "./check.ts";
import { fieldConflicts } from "./deployed/conflicts.ts";
import { deployerDependent } from "./deployed/deployer-dependent.ts";
import { metadataLost } from "./deployed/metadata-lost.ts";
import { nothingPaired } from "./deployed/nothing-paired.ts";
import { overwrittenByDeployer, skippedByDeployer } from "./deployed/overwritten.ts";
import { ownership } from "./deployed/ownership.ts";
import { removed } from "./deployed/removed.ts";
import { replicasReset } from "./deployed/replicas-reset.ts";
import { invalidField } from "./fields/invalid-field.ts";
import { lostInMerge } from "./fields/lost-in-merge.ts";
import { unknownField } from "./fields/unknown-field.ts";
import { indirectObjects } from "./gitops-objects.ts";
import { immutable } from "./immutable.ts";
import { invalidMetadata } from "./invalid-metadata.ts";
import { ineffectiveKey, ineffectiveValue, misspeltInInput } from "./keys/ineffective.ts";
import { lifeCycle } from "./keys/lifecycle.ts";
import { misplaced } from "./keys/misplaced.ts";
import { referenceLost, requiredLabelLost } from "./keys/reference-lost.ts";
import { overwrittenList } from "./keys/value-lost.ts";
import { missingImage } from "./missing-image.ts";
import { notChecked } from "./not-checked.ts";
import { changedCustomWorkload } from "./refused-later/custom-workloads.ts";
import { podSecurity } from "./refused-later/pod-security.ts";
import { templateMetadata } from "./refused-later/template-metadata.ts";
import { required } from "./required.ts";
import { restart } from "./restart.ts";
import { selectorMismatch } from "./selector-mismatch.ts";
import { selectorGap } from "./selectors/gap.ts";
import { selectorGained, selectorLost } from "./selectors/lost-and-gained.ts";
import { selectsNothing } from "./selectors/selects-nothing.ts";
import { sideEffect } from "./side-effect.ts";
import { signedContent } from "./signed-content.ts";
import { placeSuggested } from "./suggestions/place-suggested.ts";
import { tooLarge } from "./too-large.ts";
import type { Touched } from "./touched.ts";
import { unknownApi } from "./unknown-api.ts";

/** Each check, with the objects in which the rules can set it off. One that names none, as those on selectors, needs all. */
export const ALL_CHECKS: readonly (readonly [Check, (keyof Touched)?])[] = [
  // These play an apply through, as core/src/apiserver models it.
  [immutable, "unusual"],
  [selectorMismatch, "relabelled"],
  [invalidMetadata, "unusual"],
  [unknownField, "unusual"],
  [invalidField, "unusual"],
  [tooLarge, "large"],
  [notChecked, "unusual"],
  [restart, "relabelled"],
  [unknownApi, "unusual"],
  [nothingPaired],
  [removed],
  [replicasReset, "unusual"],
  [lostInMerge, "unusual"],
  [metadataLost],
  [ownership],
  [fieldConflicts],
  [overwrittenByDeployer],
  [skippedByDeployer],
  [deployerDependent, "large"],
  [required],
  // The API server accepts these, but they break another object or miss their aim.
  [selectorLost],
  [selectorGained],
  [selectorGap],
  [selectsNothing, "unusual"],
  [referenceLost],
  [requiredLabelLost],
  [templateMetadata, "unusual"],
  [changedCustomWorkload, "unusual"],
  [podSecurity],
  [misplaced, "unusual"],
  [ineffectiveKey],
  [misspeltInInput, "unusual"],
  [ineffectiveValue, "unusual"],
  [overwrittenList],
  [sideEffect],
  [lifeCycle, "unusual"],
  [signedContent],
  [missingImage],
  [placeSuggested],
  [indirectObjects],
];
