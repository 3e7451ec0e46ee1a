import type { ExportNote } from "../../src/export/model.ts";
import { mergeUserValues } from "../../src/helm/chart/user-values.ts";
import { describeDifferences } from "../../src/helm/compare/differences.ts";
import { Refusal } from "../../src/limits.ts";
import { formatYaml } from "../../src/yaml/format.ts";
import type { OpenRelease } from "../helm/open-release.ts";

/** An export holds `--set` values as YAML, where Helm reads each number as a float. Warns if the chart can tell. */
export async function setValueNotes(release: OpenRelease): Promise<ExportNote[]> {
  if (!release.options.set?.length) return [];
  const difference = await differenceAsFile(release);
  if (difference === undefined) return [];
  const message = `Helm reads a number from --set as an integer, but from this export as a float, and the chart treats them differently. ${difference} To check what will be deployed, move those values to a file and name it with -f.`;
  return [{ severity: "warning", message }];
}

async function differenceAsFile({ file, options, render }: OpenRelease): Promise<string | undefined> {
  const valuesFiles = [{ name: "values.yaml", text: formatYaml(mergeUserValues(options)) }];
  try {
    return await describeDifferences(file.text, await render({ valuesFiles, set: [], setString: [] }), render);
  } catch (error) {
    if (error instanceof Refusal) return "With the exported values, it fails to render.";
    throw error;
  }
}
