import { createHash } from "node:crypto";
import { type Chart, chartValues, type RenderOptions, renderChart } from "#core/helm.ts";
import { decodeBytes } from "#core/manifest/decode.ts";
import { setAt } from "#core/value/update.ts";
import { isList, isMapping, type Mapping, type Value } from "#core/value/value.ts";

export interface RenderCase {
  readonly name: string;
  readonly options: RenderOptions;
}

const RELEASE = { release: "demo", namespace: "demo" };

export const DEFAULTS: RenderCase = { name: "defaults", options: RELEASE };

/** The values files with which the chart's authors test it. */
export function ciCases(chart: Chart): RenderCase[] {
  return [...chart.files]
    .filter(([path]) => /^ci\/.*\.ya?ml$/.test(path))
    .map(([name, bytes]) => ({ name, options: { ...RELEASE, valuesFiles: [{ name, text: decodeBytes(bytes) }] } }));
}

/** From 0 to 1, and always the same for the same words. */
export const chanceOf = (...words: unknown[]): number =>
  createHash("sha256").update(words.join("\n")).digest().readUInt32BE() / 2 ** 32;

/** What people put under keys that are empty by default. */
const FILLINGS: readonly (readonly [key: RegExp, value: Value])[] = [
  [/labels$/i, { team: "payments", "example.com/tier": "1" }],
  [
    /annotations$/i,
    { "example.com/note": "grüße: yes # really", "example.com/long": "a long text ".repeat(12), on: "true" },
  ],
  [/nodeSelector$/, { "kubernetes.io/os": "linux" }],
  [/^resources$/, { limits: { cpu: 0.5, memory: 1073741824 }, requests: { cpu: "100m" } }],
  [/tolerations$/i, [{ key: "dedicated", operator: "Exists", tolerationSeconds: 3000000 }]],
  [/^extraEnv(Vars)?$/, [{ name: "SCRIPT", value: "line one\n  line two\n" }]],
  [/(nameOverride|priorityClassName|storageClass(Name)?|existingSecret|password)$/i, "given"],
];

type Change = readonly [path: readonly string[], value: Value];
type Roll = (...words: unknown[]) => number;

/** Switches features on, and fills in empty keys. Each seed takes other keys, and another share of them. */
export async function seededCase(chart: Chart, seed: number): Promise<RenderCase> {
  const roll: Roll = (...words) => chanceOf(chart.metadata.name, seed, ...words);
  const optionsWith = (changes: readonly Change[]): RenderOptions => {
    const values = changes.reduce((all: Mapping, [path, value]) => setAt(all, path, value), {});
    return {
      ...RELEASE,
      valuesFiles: [{ name: "seeded.yaml", text: JSON.stringify(values, null, 2) }],
      apiVersions:
        roll("apis") < 0.7 ? ["monitoring.coreos.com/v1", "cert-manager.io/v1", "autoscaling.k8s.io/v1"] : [],
      kubeVersion: roll("version") < 0.3 ? "1.30.4-gke.100" : undefined,
      isUpgrade: roll("upgrade") < 0.2,
    };
  };
  const changes = changesIn(chartValues(chart), [], 0.1 + 0.7 * roll("share"), roll);
  // Many charts refuse some mix of features, which leaves little to compare. Every third seed tests just that.
  const kept = seed % 3 === 0 ? changes : await renderable(changes, (some) => renderChart(chart, optionsWith(some)));
  return { name: `seed ${seed}`, options: optionsWith(kept) };
}

function changesIn(value: Value, path: readonly string[], share: number, roll: Roll): Change[] {
  const key = path.at(-1) ?? "";
  if (typeof value === "boolean") {
    const isSwitch = !value && /^(enable|create|install)/.test(key);
    return roll(...path) < (isSwitch ? share : share / 6) ? [[path, !value]] : [];
  }
  if (value === "" || (typeof value === "object" && Object.keys(value ?? {}).length === 0)) {
    const [, filling] = FILLINGS.find(([pattern]) => pattern.test(key)) ?? [];
    const isAlike = value === null || (typeof filling === typeof value && isList(filling) === isList(value));
    return filling !== undefined && isAlike && roll(...path) < 0.5 ? [[path, filling]] : [];
  }
  return Object.entries(isMapping(value) ? value : {}).flatMap(([name, item]) =>
    changesIn(item, [...path, name], share, roll),
  );
}

const MAX_TRIES = 24;

/** Halves the groups of changes that the chart refuses, and keeps the others. */
async function renderable(
  changes: readonly Change[],
  render: (some: readonly Change[]) => Promise<unknown>,
): Promise<Change[]> {
  const kept: Change[] = [];
  const groups = [changes];
  for (const [turn, group] of groups.entries()) {
    if (turn === MAX_TRIES) break;
    const renders = await render([...kept, ...group]).then(Boolean, () => false);
    if (renders) kept.push(...group);
    else if (group.length > 1) groups.push(group.slice(0, group.length >> 1), group.slice(group.length >> 1));
  }
  return kept;
}
