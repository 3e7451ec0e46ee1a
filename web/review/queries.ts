import type { Run } from "#core/run.ts";
import { type Checks, tallyFindings } from "./checks.ts";

export function checks(run: Run): Checks {
  return tallyFindings(run.findings());
}
