import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ChartError, openChart, renderChart } from "#core/helm.ts";
import { program } from "../../programs.ts";

const VALUES = `
text: hello world
empty: ""
yes1: true
no1: false
count: 3
million: 1000000
half: 0.5
none: null
list: [a, b, 3, null, { k: v }]
noItems: []
noKeys: {}
map: { b: 2, a: one, c: { d: [1, 2], e: "" }, z: false }
`;

/** A template's output, or why there is none. */
export type Verdict = { readonly output: string } | { readonly error: string };

export interface Difference {
  readonly template: string;
  readonly ours: Verdict;
  readonly helm: Verdict;
}

/** Each template gets its own copy of the values as its dot. Base64 lets its output be any bytes. */
function chartFiles(templates: ReadonlyMap<number, string>): Record<string, string> {
  const files: Record<string, string> = {
    "Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n",
    "data.yaml": VALUES,
  };
  for (const [id, template] of templates) {
    files[`templates/_case${id}.tpl`] = template;
    const call = `include "c/templates/_case${id}.tpl" (.Files.Get "data.yaml" | fromYaml)`;
    files[`templates/case${id}.yaml`] = `case${id}: "{{ ${call} | b64enc }}"\n`;
  }
  return files;
}

/** `fromYaml` and `fromToml` hand a syntax error to the template, in the words of their parser. Ours has other words. */
const PARSER_WORDS = /(error converting YAML to JSON|toml: line).*/s;

function outputsOf(render: string): Map<number, Verdict> {
  const found = render.matchAll(/^case(\d+): "(.*)"$/gm);
  return new Map(
    Array.from(found, ([, id, encoded = ""]) => [Number(id), { output: atob(encoded).replace(PARSER_WORDS, "$1") }]),
  );
}

export async function renderOurs(template: string): Promise<Verdict> {
  const files = Object.entries(chartFiles(new Map([[0, template]])));
  const chart = await openChart(files.map(([path, text]) => ({ path, bytes: Buffer.from(text) })));
  try {
    return outputsOf((await renderChart(chart)).text).get(0) as Verdict;
  } catch (error) {
    if (error instanceof ChartError) return { error: error.message };
    throw error;
  }
}

function runHelm(command: string, charts: readonly Record<string, string>[]) {
  const folder = mkdtempSync(join(tmpdir(), "kubestamp-templates-"));
  try {
    for (const [index, files] of charts.entries()) {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, `chart${index}`, path)), { recursive: true });
        writeFileSync(join(folder, `chart${index}`, path), text);
      }
    }
    const names = charts.map((_, index) => `./chart${index}`);
    return spawnSync(program("helm"), [command, ...names], { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 28 });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A render stops at its first error, but `helm lint` goes on to the next chart. Undefined where a template runs. */
export function errorsOfHelm(templates: readonly string[]): (string | undefined)[] {
  if (templates.length === 0) return [];
  const { stdout, stderr } = runHelm(
    "lint",
    templates.map((template) => chartFiles(new Map([[0, template]]))),
  );
  const reports = stdout.split(/^==> Linting .*$/m).slice(1);
  if (reports.length !== templates.length) throw new Error(`helm lint stopped early: ${stderr.slice(0, 1000)}`);
  return reports.map((report) => /^\[ERROR\] templates\/?: (.*)/ms.exec(report)?.[1]?.trim());
}

/** All in one render. If that fails, `helm lint` tells which templates to leave out. */
export function renderWithHelm(templates: readonly string[]): Verdict[] {
  const render = (cases: Iterable<[number, string]>) => runHelm("template", [chartFiles(new Map(cases))]);
  let result = render(templates.entries());
  const errors = result.status === 0 ? [] : errorsOfHelm(templates);
  if (result.status !== 0) result = render([...templates.entries()].filter(([id]) => errors[id] === undefined));
  if (result.status !== 0) throw new Error(result.stderr);
  const outputs = outputsOf(result.stdout);
  return templates.map((_, id) => outputs.get(id) ?? { error: errors[id] ?? "" });
}

/** Outputs must be the same bytes, and where one fails so must the other. The words of an error may differ. */
export async function compareWithHelm(
  templates: readonly string[],
): Promise<{ rendered: number; differences: Difference[] }> {
  const cases: { template: string; ours: Verdict }[] = [];
  for (const template of templates) cases.push({ template, ours: await renderOurs(template) });
  const failing = cases.filter(({ ours }) => "error" in ours);
  const errors = errorsOfHelm(failing.map(({ template }) => template));
  const rendering = cases.filter(({ ours }) => "output" in ours);
  const compared = [...rendering, ...failing.filter((_, index) => errors[index] === undefined)];
  const verdicts = renderWithHelm(compared.map(({ template }) => template));
  const differences = compared
    .map((entry, index) => ({ ...entry, helm: verdicts[index] as Verdict }))
    .filter(({ ours, helm }) => JSON.stringify(ours) !== JSON.stringify(helm));
  return { rendered: rendering.length, differences };
}
