import type { Chart } from "./chart.ts";

/** A line that led to a call, as `Execution.memoize` writes it. */
const CALLER = /\n(\/[^:\n]+):(.*)/g;

/** The chart with the random values that another version of it has generated, also for the lines that stand in other templates there. */
export function withGeneratedOf(chart: Chart, other: Chart): Chart {
  const [own, theirs] = [new Map(sourcesOf(chart)), new Map(sourcesOf(other))];
  const moved = (caller: string, name: string, line: string): string => {
    if (own.get(name)?.includes(line)) return caller;
    const lines = theirs.get(name)?.split("\n") ?? [];
    const likeness = (source: string): number => lines.filter((each) => source.includes(each)).length;
    const [best] = [...own]
      .filter(([each, source]) => source.includes(line) && !theirs.get(each)?.includes(line))
      .sort(([, a], [, b]) => likeness(b) - likeness(a));
    return best ? `\n${best[0]}:${line}` : caller;
  };
  const { generated } = other;
  for (const [id, value] of [...generated]) generated.set(id.replace(CALLER, moved), value);
  return { ...chart, generated };
}

function sourcesOf({ templates, subcharts }: Chart, folder = ""): [string, string][] {
  const own = [...templates].map(([path, { source }]): [string, string] => [`${folder}/${path}`, source]);
  return [...own, ...subcharts.flatMap((each) => sourcesOf(each, `${folder}/charts/${each.metadata.name}`))];
}
