import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { openChart } from "#core/helm.ts";
import { seeded } from "../../core/test/seed.ts";
import { hasShared, SHARED } from "../../core/test/shared.ts";
import { hasPrograms } from "../programs.ts";
import { compareWithHelm, differenceOf, type HelmResult, type RunHelm, runHelm } from "./agreement.ts";
import { chanceOf, ciCases, DEFAULTS, seededCase } from "./cases.ts";
import { expectOnlyTrueFindings } from "./true-findings.ts";

// KUBESTAMP_CORPUS=all runs every case, and KUBESTAMP_CHARTS names another folder of packaged charts.
const FOLDER = process.env.KUBESTAMP_CHARTS ?? join(SHARED, "corpus/chart-sources");
const SAMPLED_SHARE = process.env.KUBESTAMP_CORPUS === "all" ? 1 : 0.08;
const { seed, numRuns: seedCount } = seeded(3);

const canRun = hasPrograms("helm") && (process.env.KUBESTAMP_CHARTS !== undefined || hasShared());
const archives = canRun
  ? readdirSync(FOLDER, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".tgz"))
  : [];

describe.skipIf(!canRun)("public charts", () => {
  const verdicts: Record<string, number> = {};
  afterAll(() => console.log(verdicts));

  it("are found", () => expect(archives).not.toEqual([]));

  it.each(archives)(
    "%s renders as in helm, and sets off no false alarm",
    async (archive) => {
      const path = join(FOLDER, archive);
      const chart = await openChart(readFileSync(path));
      const isSampled = (name: unknown): boolean => chanceOf(seed, archive, name) < SAMPLED_SHARE;
      const cases = [DEFAULTS, ...ciCases(chart).filter(({ name }) => isSampled(name))];
      for (let turn = 0; turn < seedCount; turn++)
        if (isSampled(turn)) cases.push(await seededCase(chart, seed + turn));
      let withDefaults: HelmResult | undefined;
      const helm: RunHelm = async (...args) => {
        const result = await runHelm(...args);
        withDefaults ??= result;
        return result;
      };
      for (const { name, options } of cases) {
        const agreement = await compareWithHelm(path, async () => chart, options, helm);
        verdicts[agreement.verdict] = (verdicts[agreement.verdict] ?? 0) + 1;
        expect.soft("detail" in agreement ? agreement.detail : "", name).toBe("");
      }
      const isKnown = process.env.KUBESTAMP_CHARTS === undefined && !archive.startsWith("older");
      if (isKnown) expectOnlyTrueFindings(archive.replace(".tgz", ""), withDefaults);
    },
    600_000,
  );
});

describe("the comparison", () => {
  const RUNS = ['a: 1\npassword: "x1" # note\n', 'a: 1\npassword: "y2" # note\n'];

  it("masks a word that differs between two runs of helm", () => {
    expect(differenceOf('a: 1\npassword: "z3" # note\n', RUNS)).toBeUndefined();
  });

  it.each([
    'a: 2\npassword: "z3" # note\n',
    'a: 1\nsecret: "z3" # note\n',
    "a: 1\npassword: z3 # note\n",
    'a: 1\npassword: "z3"\n',
    'a: 1\npassword: "z3" # note\n\n',
    'a: 1\npassword: "z3" # note',
  ])("masks nothing else: %j", (text) => {
    expect(differenceOf(text, RUNS)).toBeDefined();
  });
});
