import { expect } from "vitest";
import { parseAllDocuments } from "yaml";
import { builtInRender, traceChart } from "../src/helm/configured-chart.ts";
import { renderChart } from "../src/helm/render/render.ts";
import { applyChartPatch, planChartPatch } from "../src/helm-values/chart-patch/chart-patch.ts";
import type { ChartPatch } from "../src/helm-values/chart-patch/model.ts";
import { verifyValues } from "../src/helm-values/plan/verify.ts";
import { run } from "../src/run/run.ts";
import type { Mapping } from "../src/value/value.ts";
import { type Files, releaseOf } from "./charts.ts";

export interface PatchOptions {
  /** The text of the user's values. */
  readonly values?: string;
  readonly moveCrds?: boolean;
}

export interface Patched extends ChartPatch {
  /** The new text of each file that changes. */
  readonly texts: Record<string, string>;
  /** The messages for what is still missed, each once. */
  readonly missed: readonly string[];
  /** The patched chart's objects under the preview, and as the rules would have them. */
  readonly objects: unknown[];
  readonly preview: unknown[];
  /** Fails unless the patched chart renders what the chart did, given these values. */
  expectUnchangedWith(values: Mapping): Promise<void>;
}

/** Sorted, since a CRD that moves changes its position. A repeated key throws. */
function objectsOf(text: string): unknown[] {
  const objects = parseAllDocuments(text).flatMap((document) => {
    if (document.errors[0]) throw document.errors[0];
    return document.toJS() ?? [];
  });
  const nameOf = ({ kind, metadata }: { kind: string; metadata?: { name: string } }) => `${kind} ${metadata?.name}`;
  return objects.sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
}

/** The patch that a list of rules, in YAML's flow style, needs of a chart named `app`. */
export async function patchFor(files: Files, rules: string, { values, moveCrds }: PatchOptions = {}): Promise<Patched> {
  const release = await releaseOf(files, values);
  const traced = await traceChart(release);
  const result = run({ files: [{ name: "app", text: traced.text }], rules: [`rules: [${rules}]`] });
  expect(result.fatal).toEqual([]);
  const plan = await verifyValues({ ...release, traced, run: result });
  const patch = await planChartPatch({ ...release, run: result, plan, moveCrds });
  const chart = await applyChartPatch(release.chart, patch);
  return {
    ...patch,
    texts: Object.fromEntries(patch.files.map(({ path, after }) => [path, after])),
    missed: [...new Set(patch.plan.unreached.map(({ message }) => message))],
    objects: objectsOf((await renderChart(chart, { ...release.options, values: patch.plan.values })).text),
    preview: objectsOf(result.output()),
    async expectUnchangedWith(other) {
      expect(await builtInRender({ ...release, chart })(other)).toBe(await builtInRender(release)(other));
    },
  };
}

/** The same, for a patch that must make every change and leave the render alone without its values. */
export async function completePatchFor(files: Files, rules: string, options: PatchOptions = {}): Promise<Patched> {
  const patched = await patchFor(files, rules, options);
  expect(patched.missed).toEqual([]);
  expect(patched.objects).toEqual(patched.preview);
  if (!options.moveCrds) await patched.expectUnchangedWith({});
  return patched;
}

/** A template of one object. `metadata` holds whole lines, and `rest` follows them. */
export const objectTemplate = (kind: string, metadata = "", rest = ""): string =>
  `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: web\n${metadata}${rest}`;

export const deploymentTemplate = (
  metadata: string,
  podLabels: string,
  selector = podLabels,
): string => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
${metadata}spec:
  selector:
    matchLabels:
      ${selector.replace("nindent 8", "nindent 6")}
  template:
    metadata:
      labels:
        ${podLabels}
    spec:
      containers: [{ name: web, image: web }]
`;
