import type { Check } from "./check.ts";
import { fieldConflicts } from "./deployed/conflicts.ts";
import { deployerDependent } from "./deployed/deployer-dependent.ts";
import { metadataLost } from "./deployed/metadata-lost.ts";
import { nothingPaired } from "./deployed/nothing-paired.ts";
import { overwrittenByDeployer, skippedByDeployer } from "./deployed/overwritten.ts";
import { ownership } from "./deployed/ownership.ts";
import { removed } from "./deployed/removed.ts";
import { immutable } from "./immutable.ts";
import { invalidMetadata } from "./invalid-metadata.ts";
import { notChecked } from "./not-checked.ts";
import { restart } from "./restart.ts";
import { selectorMismatch } from "./selector-mismatch.ts";
import { tooLarge } from "./too-large.ts";
import { unknownApi } from "./unknown-api.ts";

/** The checks that play an apply through, as core/src/apiserver models it. */
export const SERVER_CHECKS: readonly Check[] = [
  immutable,
  selectorMismatch,
  invalidMetadata,
  tooLarge,
  notChecked,
  restart,
  unknownApi,
  nothingPaired,
  removed,
  metadataLost,
  ownership,
  fieldConflicts,
  overwrittenByDeployer,
  skippedByDeployer,
  deployerDependent,
];
