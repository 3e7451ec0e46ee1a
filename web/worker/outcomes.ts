import type { Finding } from "#core/findings/index.ts";
import type { Change, Outcome } from "#core/rules/index.ts";
import type { Run } from "#core/run/index.ts";

export function* everyOutcome(run: Run): Generator<Outcome> {
  for (const outcome of run.outcomes) {
    yield outcome;
    yield* outcome.embedded;
  }
}

/** A ConfigMap's text changes with the manifests in it, and those are counted themselves. */
export function ownChanges({ changes, embedded }: Outcome): readonly Change[] {
  if (embedded.length === 0) return changes;
  const edited = embedded.filter((inner) => inner.changes.length > 0).map((inner) => inner.manifest.embeddedAt?.key);
  return changes.filter(({ path }) => !(path[0] === "data" && edited.some((key) => key === path[1])));
}

/** With no objects the page says just that, and not that each rule matches none. */
export function findingsToShow(run: Run): readonly Finding[] {
  return run.outcomes.length > 0 ? run.findings() : run.findings().filter(({ check }) => check !== "no-match");
}
