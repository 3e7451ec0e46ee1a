import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, vi } from "vitest";
import type { ValuesPlan } from "#core/helm-values/plan/plan.ts";
import { planValues } from "#core/helm-values/plan/plan-values.ts";
import { formatSnippet } from "#core/helm-values/plan/snippet.ts";
import type { ChartProfile } from "#core/helm-values/profile/profile.ts";
import { type Run, run } from "#core/run/run.ts";
import { withChartRenderer } from "../../core/cli/helm/chart-renderer.ts";
import { learnProfile } from "../../core/cli/helm/learn-profile.ts";
import { proveOnChart } from "../../core/cli/helm/resolve-values.ts";
import { hasPrograms, program } from "../programs.ts";
import { countDuplicateKeys, differing, leavesOf, template } from "./independent.ts";

export function chartPath(name: string): string {
  return fileURLToPath(new URL(`../charts/${name}`, import.meta.url));
}

let renderer: "built-in" | "helm" = "built-in";

/** Runs the tests with the built-in renderer, and again with Helm 3 making every render. The helm on PATH checks each claim. */
export function describeWithEachRenderer(title: string, tests: () => void): void {
  for (const [label, name, chosen] of [
    ["the built-in renderer", "helm", "built-in"],
    ["Helm 3", "helm3", "helm"],
  ] as const) {
    describe.skipIf(!hasPrograms(name))(`${title}, with ${label}`, () => {
      beforeAll(() => {
        vi.stubEnv("PATH", dirname(program(name)));
        vi.spyOn(process.stderr, "write").mockReturnValue(true);
        renderer = chosen;
      });
      afterAll(() => {
        vi.unstubAllEnvs();
        vi.restoreAllMocks();
      });
      tests();
    });
  }
}

export function runRules(text: string, rules: string): Run {
  const result = run({ files: [{ name: "render.yaml", text }], rules: [`version: 1\nrules: [${rules}]`] });
  expect(result.fatal).toEqual([]);
  return result;
}

export interface Learned {
  readonly profile: ChartProfile;
  /** From the profile alone. */
  plan(rules: string, allowSpill?: boolean): ValuesPlan;
  /** As `values --chart` does. Fails unless a further render of the snippet bears out every count. */
  prove(rules: string, allowSpill?: boolean): Promise<ValuesPlan>;
}

export async function learn(name: string, values: string[] = []): Promise<Learned> {
  const path = chartPath(name);
  const options = { release: "demo", namespace: "demo", values, renderer };
  const { profile, file } = await learnProfile(path, options);
  return {
    profile,
    plan: (rules, allowSpill) => planValues(runRules(file.text, rules), { profile, allowSpill }),
    prove: (rules, allowSpill) =>
      withChartRenderer(path, { ...options, trace: true }, async (release) => {
        const result = runRules(release.file.text, rules);
        const plan = await proveOnChart(result, release, { ...options, allowSpill });
        const flags = values.flatMap((file) => ["-f", file]);
        expectClaimsToHold(plan, result, template(path, { flags, values: formatSnippet(plan) }));
        return plan;
      }),
  };
}

function expectClaimsToHold(plan: ValuesPlan, result: Run, render: string): void {
  const [before, after] = [leavesOf(result.request.files[0]?.text ?? ""), leavesOf(render)];
  const preview = leavesOf(result.output());
  const changed = differing(before, after).filter((leaf) => !leaf.endsWith("stringData > password"));
  const asked = changed.filter((leaf) => after.get(leaf) === preview.get(leaf));
  expect(asked).toHaveLength(plan.reached);
  expect(changed).toHaveLength(plan.reached + plan.spill.length + plan.checksums.length);
  expect(countDuplicateKeys(render)).toBe(0);
}

export function keysOf({ keys }: ValuesPlan): string[] {
  return keys.map(({ key }) => key).sort();
}

export function reasonsOf({ unreached }: ValuesPlan): string[] {
  return [...new Set(unreached.map(({ reason }) => reason))].sort();
}
