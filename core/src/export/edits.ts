import { type Rest, restOf } from "../helm/rest.ts";
import type { ExportRequest } from "./model.ts";

/** What an export must do: take each object from its `base` to its outcome. */
export function editsOf({ run, plan }: ExportRequest): Rest[] {
  if (plan) return restOf(run, plan);
  return run.outcomes
    .filter((outcome) => outcome.changes.length > 0)
    .map((outcome) => ({ outcome, base: outcome.manifest.value, changes: [...outcome.changes] }));
}
