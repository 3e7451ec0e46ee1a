import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, vi } from "vitest";
import { learnProfile } from "#core/helm/learn.ts";
import type { ValuesPlan } from "#core/helm/plan.ts";
import { planValues } from "#core/helm/plan-values.ts";
import type { ChartProfile } from "#core/helm/profile.ts";
import { proveValues } from "#core/helm/prove.ts";
import { readRender } from "#core/helm/render.ts";
import { formatSnippet } from "#core/helm/snippet.ts";
import { type Run, run } from "#core/run.ts";
import { readChartFiles } from "../../core/cli/helm/chart-files.ts";
import { withChart } from "../../core/cli/helm/render.ts";
import { hasPrograms, program } from "../programs.ts";
import { countDuplicateKeys, differing, leavesOf, template } from "./independent.ts";

export function chartPath(name: string): string {
  return fileURLToPath(new URL(`../charts/${name}`, import.meta.url));
}

/** Runs the tests with Helm 4 as the `helm` on PATH, and again with Helm 3. */
export function describeWithEachHelm(title: string, tests: () => void): void {
  for (const [name, label] of [
    ["helm", "Helm 4"],
    ["helm3", "Helm 3"],
  ] as const) {
    describe.skipIf(!hasPrograms(name))(`${title}, with ${label}`, () => {
      beforeAll(() => void vi.stubEnv("PATH", dirname(program(name))));
      afterAll(() => void vi.unstubAllEnvs());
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
  readonly renders: number;
  /** From the profile alone. */
  plan(rules: string, allowSpill?: boolean): ValuesPlan;
  /** As `values --chart` does. Fails unless a further render of the snippet bears out every count. */
  prove(rules: string, allowSpill?: boolean): Promise<ValuesPlan>;
}

export async function learn(name: string, values: string[] = []): Promise<Learned> {
  const path = chartPath(name);
  const options = { release: "demo", namespace: "demo", values };
  let renders = 1;
  const { profile, baseline } = await withChart(path, options, async (chart) => {
    const render = vi.fn(chart.render);
    const request = { ...chart, render, files: await readChartFiles(path), baseline: readRender(chart.file.text) };
    const profile = await learnProfile(request);
    renders += render.mock.calls.length;
    return { profile, baseline: chart.file.text };
  });
  return {
    profile,
    renders,
    plan: (rules, allowSpill) => planValues(runRules(baseline, rules), { profile, allowSpill }),
    prove: (rules, allowSpill) =>
      withChart(path, options, async (chart) => {
        const result = runRules(chart.file.text, rules);
        const plan = await proveValues({ ...chart, run: result, profile, allowSpill });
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
