import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { describe, expect, it } from "vitest";
import { hasRemoteSchema } from "#core/helm/chart/schema.ts";
import { openChart } from "#core/helm.ts";
import { seeded } from "../../core/test/seed.ts";
import { hasShared, SHARED } from "../../core/test/shared.ts";
import { folderWith } from "../cli/folder.ts";
import { kubestamp } from "../cli/run.ts";
import { hasPrograms } from "../programs.ts";
import { chanceOf } from "../render/cases.ts";
import { gitApply, type Leaves, OriginalChart, objectsOf, type RenderedObject, unpack } from "./chart-patch-judge.ts";

// KUBESTAMP_CORPUS=all runs every chart and prints the table of docs/chart-patch.md. KUBESTAMP_CHARTS names another
// folder of packaged charts.
const CORPUS = join(SHARED, "corpus/chart-sources");
const FOLDER = process.env.KUBESTAMP_CHARTS ?? CORPUS;
const SAMPLE_SIZE = process.env.KUBESTAMP_CORPUS === "all" ? undefined : 5;

interface Job {
  readonly rules: string;
  /** The paths of the leaves that the rules set in an object, all to `value`. */
  paths(object: RenderedObject): string[];
  readonly value: string;
}

const POD_TEMPLATES: Partial<Record<string, string>> = {
  Deployment: "spec > template",
  StatefulSet: "spec > template",
  DaemonSet: "spec > template",
  Job: "spec > template",
  CronJob: "spec > jobTemplate > spec > template",
};

const LABEL: Job = {
  rules: `[{ labels: { team: payments } }, { match: { kinds: [${Object.keys(POD_TEMPLATES)}] }, places: [pods], labels: { team: payments } }]`,
  paths: ({ kind }) =>
    ["", ...(POD_TEMPLATES[kind] ? [`${POD_TEMPLATES[kind]} > `] : [])].map(
      (start) => `${start}metadata > labels > team`,
    ),
  value: "payments",
};

const annotationOn = (...kinds: string[]): Job => ({
  rules: `[{ match: { kinds: [${kinds}] }, annotations: { example.com/reload: "true" } }]`,
  paths: ({ kind }) => (kinds.includes(kind) ? ["metadata > annotations > example.com/reload"] : []),
  value: "true",
});

const TABLE = [
  { title: "A label on objects and pods", job: LABEL, share: 0.95 },
  { title: "An annotation on workloads only", job: annotationOn("Deployment", "StatefulSet", "DaemonSet"), share: 0.9 },
];

async function open(archive: string): Promise<OriginalChart> {
  // helm would fetch a remote schema.
  const flags = hasRemoteSchema(await openChart(readFileSync(archive))) ? ["--skip-schema-validation"] : [];
  return new OriginalChart(unpack(archive, folderWith({})), flags);
}

async function exportPatch(archive: string, { rules }: Job, flags: readonly string[] = []) {
  const cwd = folderWith({ "rules.yaml": `rules: ${rules}` });
  const release = ["--chart", archive, "--release", "demo", "-n", "demo", "--renderer", "built-in"];
  return {
    cwd,
    ...(await kubestamp(["export", "chart-patch", ...release, "-r", "rules.yaml", "-o", "out", ...flags], { cwd })),
  };
}

/** Exports a patch from an archive and applies it. It fails unless helm bears out the export's claim and finds no other change. */
async function exportAndJudge(archive: string, original: OriginalChart, job: Job, flags: readonly string[] = []) {
  const { cwd, ...result } = await exportPatch(archive, job, flags);
  expect(result, result.stderr).toMatchObject({ status: 0 });
  const [patchFile, valuesFile] = [join(cwd, "out/chart.patch"), join(cwd, "out/values.yaml")];
  const [isEmpty, values] = [readFileSync(patchFile).length === 0, readFileSync(valuesFile, "utf8")];

  const patched = unpack(archive, join(cwd, "chart"));
  if (!isEmpty) {
    gitApply(patched, patchFile);
    expect(original.changedWithoutValues(patched)).toEqual([]);
  }
  const objects = objectsOf(original.render() ?? "").filter(
    ({ isInCrdsFolder }) => !isInCrdsFolder || flags.includes("--move-crds"),
  );
  const wanted: Leaves = new Map(
    objects.flatMap((object) => job.paths(object).map((path) => [`${object.id} > ${path}`, job.value])),
  );
  const { made, unasked } = original.changedWithValues(patched, valuesFile, wanted);
  expect(unasked).toEqual([]);
  expect(values).toContain(`They make ${made} of `);
  const gained = Number(/lets values make (\d+) more/.exec(result.stderr)?.[1] ?? 0);
  return {
    places: wanted.size,
    before: made - gained,
    after: made,
    isEmpty,
    values: load(values),
    stderr: result.stderr,
  };
}

const canRun = hasPrograms("helm") && (FOLDER !== CORPUS || hasShared());

describe.skipIf(!canRun)("a patch for a public chart, judged by helm", () => {
  const chance = (name: string): number => chanceOf(seeded(1).seed, name);
  const archives = (canRun ? readdirSync(FOLDER) : []).filter((name) => name.endsWith(".tgz"));
  const sample = archives.sort((a, b) => chance(a) - chance(b)).slice(0, SAMPLE_SIZE);
  const totals = TABLE.map((row) => ({ ...row, places: 0, before: 0, after: 0, patches: 0 }));
  const counts = { charts: 0, testValues: 0 };

  it.each(sample)(
    "%s",
    async (name) => {
      const archive = join(FOLDER, name);
      const original = await open(archive);
      if (original.render() === undefined)
        return expect(await exportPatch(archive, LABEL)).toMatchObject({ status: 2 });
      let isPatched = false;
      for (const total of totals) {
        const result = await exportAndJudge(archive, original, total.job);
        for (const field of ["places", "before", "after"] as const) total[field] += result[field];
        total.patches += Number(!result.isEmpty);
        isPatched ||= !result.isEmpty;
      }
      counts.charts++;
      if (isPatched) counts.testValues += original.testValues().length;
    },
    900_000,
  );

  it("reaches its share of all places", () => {
    const rows = totals.map(
      ({ title, places, before, after, patches }) => `| ${[title, places, before, after, patches].join(" | ")} |`,
    );
    console.log(
      [
        `${counts.charts} charts. Those that need a patch have ${counts.testValues} values files in ci/ that render.`,
        "| Change | Places | Without a patch | With the patch | Charts that need one |\n|---|--:|--:|--:|--:|",
        ...rows,
      ].join("\n"),
    );
    for (const { after, places, share } of totals) expect(after / places).toBeGreaterThanOrEqual(share);
  });
});

describe.skipIf(!hasPrograms("helm") || !hasShared())("from archive to patch", () => {
  const ON_CRDS = annotationOn("CustomResourceDefinition");
  const THROUGH_CRDS_KEY = { crds: { annotations: { "example.com/reload": "true" } } };

  async function judged(name: string, job: Job, flags: readonly string[] = []) {
    const archive = join(CORPUS, `${name}.tgz`);
    return exportAndJudge(archive, await open(archive), job, flags);
  }

  it("annotates cloudnative-pg's CRDs through crds.annotations", async () => {
    expect(await judged("cloudnative-pg", ON_CRDS)).toMatchObject({
      places: 11,
      before: 0,
      after: 11,
      values: THROUGH_CRDS_KEY,
    });
  });

  it("annotates actions-runner-controller's CRDs with --move-crds, and says what follows", async () => {
    const result = await judged("actions-runner-controller", ON_CRDS, ["--move-crds"]);
    expect(result).toMatchObject({ places: 5, before: 0, after: 5, values: THROUGH_CRDS_KEY });
    expect(result.stderr).toMatch(/upgrades them.*made their owner.*deletes each CRD/);
  });

  it("labels everything in traefik", async () => {
    const result = await judged("traefik", LABEL, ["--move-crds"]);
    expect(result).toMatchObject({ places: 32, before: 7, after: 32 });
    expect(result.values).toEqual({ commonLabels: { team: "payments" } });
  });
});
