/** fast-check settings. `KUBESTAMP_FUZZ=100` makes a run that many times longer, and `KUBESTAMP_SEED` takes another path. */
export function seeded(runs: number): { seed: number; numRuns: number } {
  return { seed: Number(process.env.KUBESTAMP_SEED ?? 1), numRuns: runs * Number(process.env.KUBESTAMP_FUZZ ?? 1) };
}
