import { mergeUserValues } from "../helm/chart/user-values.ts";
import { renamedIn } from "../helm/compare/compare.ts";
import { describeDifferences } from "../helm/compare/differences.ts";
import { readRender } from "../helm/compare/read-render.ts";
import { type ConfiguredChart, renderAfresh } from "../helm/configured-chart.ts";
import type { RenderOptions } from "../helm/render/types.ts";
import { valuesFeedingSecrets } from "../helm-values/plan/secret-values.ts";
import { Refusal } from "../limits.ts";
import type { Input, Manifest } from "../manifest/model.ts";
import type { Run } from "../run/run.ts";
import { memoize } from "../value/memoize.ts";
import { formatYaml } from "../yaml/format.ts";
import type { ExportedChart, ExportNote } from "./model.ts";

export interface ExportableChart extends ConfiguredChart {
  /** Renders it with some options changed, in place of the built-in renderer. Random values must be new each time. */
  readonly render?: (changes?: RenderOptions) => Promise<string>;
}

/** What an export learns from the chart itself, by further renders. */
interface ChartFacts {
  readonly renamed: readonly Manifest[];
  readonly release?: ExportedChart;
  readonly notes?: readonly ExportNote[];
}

export async function chartFacts(open: ExportableChart, run: Run, holdsValues: boolean): Promise<ChartFacts> {
  const { chart, options } = open;
  const renamed = run.fatal.length > 0 ? [] : await renamedObjects(open, run.input);
  if (!holdsValues) return { renamed };
  // Objects with random names make any two renders differ.
  const isComparable = run.fatal.length === 0 && renamed.length === 0;
  return {
    renamed,
    release: {
      values: mergeUserValues(options),
      secretValues: await valuesFeedingSecrets(options, chart),
      kubeVersion: options.kubeVersion,
      apiVersions: options.apiVersions?.length ? options.apiVersions : undefined,
    },
    notes: isComparable && options.set?.length ? await setValueNotes(open, run) : [],
  };
}

const renderAgain = (open: ExportableChart, changes?: RenderOptions): Promise<string> =>
  open.render?.(changes) ?? renderAfresh(open, changes);

const renamedObjects = memoize(async (open: ExportableChart, input: Input) =>
  renamedIn(input, readRender(await renderAgain(open), input)),
);

/** An export holds `--set` values as YAML, where Helm reads each number as a float. Warns if the chart can tell. */
const setValueNotes = memoize(async (open: ExportableChart, run: Run): Promise<ExportNote[]> => {
  const difference = await differenceAsFile(open, run.request.files[0]?.text ?? "");
  if (difference === undefined) return [];
  const message = `Helm reads a number from \`--set\` as an integer, but from this export as a float, and the chart treats them differently. ${difference} To check what will be deployed, move those values to a values file.`;
  return [{ severity: "warning", message }];
});

async function differenceAsFile(open: ExportableChart, expected: string): Promise<string | undefined> {
  const valuesFiles = [{ name: "values.yaml", text: formatYaml(mergeUserValues(open.options)) }];
  try {
    const asFile = await renderAgain(open, { valuesFiles, set: [], setString: [] });
    return await describeDifferences(expected, asFile, () => renderAgain(open));
  } catch (error) {
    if (error instanceof Refusal) return "With the exported values, it fails to render.";
    throw error;
  }
}
