import { neededFiles } from "#core/helm/chart/needed-files.ts";
import { fromBase64Url } from "#core/share/base64url.ts";
import type { PackedChart, PackedFile } from "#core/share/inputs.ts";
import { memoize } from "#core/value/memoize.ts";

/**
 * A chart's folder without the files that people keep in it, such as `values-prod.yaml` or `.env`. It is the same object
 * where there are none.
 */
export const withoutValuesFiles = memoize((chart: PackedChart): PackedChart => {
  const all = new Map([...(chart.files ?? []), ...(chart.added ?? [])].map(({ path, base64 }) => [path, base64]));
  const needed = neededFiles([...all.keys()], (path) => fromBase64Url(all.get(path) ?? ""));
  const isKept = ({ path }: PackedFile): boolean => needed.has(path);
  return needed.size === all.size
    ? chart
    : { ...chart, files: chart.files?.filter(isKept), added: chart.added?.filter(isKept) };
});
