import { isHelmHook } from "../../apiserver/hooks.ts";
import { type Chart, type ChartFile, chartFileAt } from "../../helm/chart/chart.ts";
import { withFiles } from "../../helm/chart/open.ts";
import { chartsIn } from "../../helm/chart/subcharts.ts";
import { readRender } from "../../helm/compare/read-render.ts";
import { builtInRender, type ConfiguredChart } from "../../helm/configured-chart.ts";
import { byteStringOf, bytesOf } from "../../helm/template/bytes.ts";
import { Refusal } from "../../limits.ts";
import { isFromCrdsFolder } from "../../manifest/helm-source.ts";
import type { Input, Manifest } from "../../manifest/model.ts";
import { equal, textAt } from "../../value/value.ts";
import { pairByName } from "./pair-by-name.ts";

export interface Move extends ChartFile {
  readonly oldPath: string;
  /** Of its objects, as in their `# Source:` line. */
  readonly source: string;
}

/** Moves the files of `crds/` that hold some objects, if the release then has just the objects that it had. */
export async function moveCrds(
  { chart, options }: ConfiguredChart,
  input: Input,
  objects: readonly Manifest[],
): Promise<{ chart: Chart; moves: Move[] }> {
  const sources = new Set(objects.filter(isFromCrdsFolder).flatMap(({ source }) => source ?? []));
  // In `crds/`, a hook's annotation means nothing. In a template, Helm runs that object as a hook, or drops it.
  for (const { source, value } of input.objects) if (isHelmHook(value)) sources.delete(source ?? "");
  const moves = [...sources].flatMap((source) => asTemplate(chart, source) ?? []);
  if (moves.length === 0) return { chart, moves };
  try {
    const moved = await withFiles(
      chart,
      moves.flatMap((move) => [move, { path: move.oldPath, bytes: null }]),
    );
    const templated = async (each: Chart) =>
      readRender(await builtInRender({ chart: each, options })({}), input).objects;
    const isMoved = (object: Manifest) => moves.some(({ source }) => source === object.source);
    const [rendered, expected] = [
      await templated(moved),
      [...(await templated(chart)), ...input.objects.filter(isMoved)],
    ];
    const counterpartOf = pairByName(rendered, expected);
    const isSame =
      rendered.length === expected.length &&
      rendered.every((object) => equal(object.value, counterpartOf(object)?.value));
    if (isSame) return { chart: moved, moves };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return { chart, moves: [] };
}

/** A file of a `crds/` folder as a template that writes it unchanged. Undefined if it has to stay. */
function asTemplate(chart: Chart, source: string): Move | undefined {
  const found = chartFileAt(chart, source);
  const oldPath = found?.pathInTopChart;
  if (!found || oldPath === undefined || readsCrdsFolder(found.owner)) return undefined;
  const path = `${oldPath.slice(0, -found.path.length)}templates/${found.path}`;
  const text = byteStringOf(found.bytes);
  // Helm deletes `<no value>` from what a template writes, which no escape can prevent.
  if (chart.files.has(path) || !/\/[^_/][^/]*\.ya?ml$/.test(path) || text.includes("<no value>")) return undefined;
  return { source, oldPath, path, bytes: bytesOf(text.replace(/\{\{+/g, '{{ "$&" }}')) };
}

/** Some charts read these files themselves, for a job that upgrades the CRDs. */
function readsCrdsFolder(chart: Chart): boolean {
  return chartsIn(chart).some((each) =>
    [...each.chart.templates.values()].some(({ source }) => /Files\.\w+ +(?:\(\w+ +)?"crds\//.test(source)),
  );
}

/** The objects whose kind one of the CRDs defines. */
export function instancesOf(crds: readonly Manifest[], objects: readonly Manifest[]): Manifest[] {
  const kinds = new Set(
    crds.map(({ value }) => `${textAt(value, ["spec", "names", "kind"])}.${textAt(value, ["spec", "group"])}`),
  );
  return objects.filter(({ kind, group }) => kinds.has(`${kind}.${group}`));
}
