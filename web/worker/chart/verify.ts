import type { ValuesPlan } from "#core/helm-values/plan/plan.ts";
import { verifyValues } from "#core/helm-values/plan/verify.ts";
import type { Run } from "#core/run/run.ts";
import { runLongTask } from "../long-task.ts";
import { renderedOf } from "../source.ts";

export function verify(run: Run, allowSpill: boolean): Promise<ValuesPlan> {
  const { chart, options, traced } = renderedOf(run);
  return runLongTask((task) => verifyValues({ chart, options, run, allowSpill, traced, ...task }));
}
