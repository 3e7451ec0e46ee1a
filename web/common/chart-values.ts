import { fromBase64Url } from "#core/share/base64url.ts";
import type { PackedChart, PackedFile } from "#core/share/inputs.ts";
import { memoize } from "#core/value/memoize.ts";

const READ_BY_HELM = /^(templates\/|crds\/|(Chart|values|requirements)\.yaml$)/;
const YAML_FILE = /\.ya?ml(\.dec)?$/i;
/** In the chart's root, or so named. */
const LOOKS_LIKE_VALUES = /^[^/]+$|values|secret/i;

/**
 * A chart's folder without the values files that people keep in it, such as `values-prod.yaml` or `env/prod.yaml`. It is
 * the same object where there are none. A file that a template may read through `.Files` is part of the chart.
 */
export const withoutValuesFiles = memoize((chart: PackedChart): PackedChart => {
  const all = [...(chart.files ?? []), ...(chart.added ?? [])];
  const roots = all.flatMap(({ path }) => /^(.*\/|)Chart\.yaml$/.exec(path)?.[1] ?? []);
  // From the innermost chart, which may be a subchart.
  const inChart = ({ path }: PackedFile): string =>
    path.slice(Math.max(0, ...roots.filter((root) => path.startsWith(root)).map(({ length }) => length)));
  const candidates = all.filter((file) => YAML_FILE.test(file.path) && !READ_BY_HELM.test(inChart(file)));
  if (candidates.length === 0) return chart;
  const readers = all
    .filter((file) => /^(templates\/|values\.yaml$)/.test(inChart(file)))
    .map(({ base64 }) => new TextDecoder().decode(fromBase64Url(base64)))
    .filter((text) => text.includes(".Files"));
  const mayBeRead = (path: string): boolean =>
    readers.some((text) => !LOOKS_LIKE_VALUES.test(path) || text.includes(`"${path}"`));
  const values = new Set(candidates.filter((file) => !mayBeRead(inChart(file))));
  const isKept = (file: PackedFile): boolean => !values.has(file);
  return values.size === 0
    ? chart
    : { ...chart, files: chart.files?.filter(isKept), added: chart.added?.filter(isKept) };
});
