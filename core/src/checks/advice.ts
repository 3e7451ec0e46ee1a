import type { Check } from "./check.ts";
import { hazardousEdit } from "./hazardous-edit.ts";
import { misplaced } from "./misplaced/misplaced.ts";
import { reservedLabel } from "./misplaced/reserved-label.ts";
import { overwrittenList } from "./overwritten-list.ts";
import { selectorGained, selectorLost } from "./selectors/flips.ts";
import { selectorGap } from "./selectors/gap.ts";
import { placeSuggested } from "./suggestions/place-suggested.ts";

/** The checks on what the API server accepts, but that breaks another object or misses its aim. */
export const ADVICE_CHECKS: readonly Check[] = [
  selectorLost,
  selectorGained,
  selectorGap,
  misplaced,
  reservedLabel,
  overwrittenList,
  hazardousEdit,
  placeSuggested,
];
