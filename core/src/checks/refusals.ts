import type { Check } from "./check.ts";
import { immutable } from "./immutable.ts";
import { invalidMetadata } from "./invalid-metadata.ts";
import { notChecked } from "./not-checked.ts";
import { restart } from "./restart.ts";
import { selectorMismatch } from "./selector-mismatch.ts";
import { tooLarge } from "./too-large.ts";

/** The checks that play an apply through, as core/src/server models it. */
export const SERVER_CHECKS: readonly Check[] = [
  immutable,
  selectorMismatch,
  invalidMetadata,
  tooLarge,
  notChecked,
  restart,
];
