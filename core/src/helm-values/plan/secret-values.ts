import type { Chart } from "../../helm/chart/chart.ts";
import { ChartError } from "../../helm/chart/error.ts";
import { readableUserValues } from "../../helm/chart/user-values.ts";
import type { ConfiguredChart } from "../../helm/configured-chart.ts";
import { renderChart } from "../../helm/render/render.ts";
import type { RenderOptions } from "../../helm/render/types.ts";
import type { Input } from "../../manifest/model.ts";
import { readManifests } from "../../manifest/read.ts";
import { isSwitch, type SecretText } from "../../secrets/masker.ts";
import { mentionsSecret, secretPaths } from "../../secrets/paths.ts";
import { type Leaf, leavesOf, secretTextsOf, secretValuesIn } from "../../secrets/texts.ts";
import { toJson } from "../../value/json.ts";
import { memoize } from "../../value/memoize.ts";
import { formatPath, type Path, startsWith } from "../../value/path.ts";
import { setAt } from "../../value/update.ts";
import { type Mapping, type Value, valueAt } from "../../value/value.ts";

/** Past this, the values that are still suspect count as secret. */
const MAX_RENDERS = 120;

/**
 * The user's values that reach a Secret in a way that its text does not show: as a hash, or as a short word in a longer
 * text. They are changed, half by half, to see which ones change a Secret's data.
 */
export const valuesFeedingSecrets = memoize(async (options: RenderOptions, chart: Chart): Promise<Path[]> => {
  const values = userValuesOf(options);
  const bare = { ...options, valuesFiles: [], set: [], setString: [], skipSchemaValidation: true, trace: false };
  let renders = 0;
  const renderChanged = async (leaves: readonly Leaf[]): Promise<Input | undefined> => {
    renders++;
    const changed = leaves.reduce<Mapping>((all, { path }) => setAt(all, path, another(valueAt(all, path))), values);
    try {
      const { documents } = await renderChart(chart, { ...bare, values: changed });
      const secrets = documents.filter(({ role, text }) => role !== "crd" && mentionsSecret(text));
      return readManifests([{ name: "", text: secrets.map(({ text }) => `---\n${text}\n`).join("") }]);
    } catch (error) {
      if (error instanceof ChartError) return undefined;
      throw error;
    }
  };

  const baseline = leavesOf(values).length > 0 ? await renderChanged([]) : undefined;
  if (!baseline || secretTextsOf(baseline).length === 0) return [];
  const [first, again] = [dataOf(baseline), dataOf(await renderChanged([]))];
  const stable = [...first].filter(([place, text]) => again.get(place) === text);

  const search = async (leaves: readonly Leaf[]): Promise<readonly Leaf[]> => {
    const [only, second] = leaves;
    if (!only || renders > MAX_RENDERS) return leaves;
    const data = dataOf(await renderChanged(leaves));
    const differing = stable.filter(([place, text]) => data.get(place) !== text);
    if (differing.length === 0) return [];
    const half = leaves.length >> 1;
    if (second) return [...(await search(leaves.slice(0, half))), ...(await search(leaves.slice(half)))];
    if (differing.some(([place]) => data.has(place))) return leaves;
    // The chart refuses the change, names its Secrets by this value, or takes their entries from it.
    const isName = baseline.objects.some(({ name }) => name?.includes(only.text));
    const overlaps = ({ text }: SecretText): boolean =>
      text.includes(only.text) || (!isSwitch(text) && only.text.includes(`: ${text}`));
    return !isName && secretTextsOf(baseline).some(overlaps) ? leaves : [];
  };
  const known = new Set(secretValuesIn(values, baseline).map(({ path }) => formatPath(path)));
  const unknown = leavesOf(values).filter(({ path, text }) => !isSwitch(text) && !known.has(formatPath(path)));
  return (await search(unknown)).map(({ path }) => path);
});

/** Renders only if the user has values under the key, and none of them stands in a Secret as it is. */
export async function holdsSecretValue(
  { chart, options }: ConfiguredChart,
  render: Input,
  key: Path,
): Promise<boolean> {
  const values = userValuesOf(options);
  const isUnderKey = (path: Path): boolean => startsWith(path, key);
  if (leavesOf(valueAt(values, key)).length === 0) return false;
  if (secretValuesIn(values, render).some(({ path }) => isUnderKey(path))) return true;
  return secretTextsOf(render).length > 0 && (await valuesFeedingSecrets(options, chart)).some(isUnderKey);
}

const userValuesOf = memoize((options: RenderOptions) => readableUserValues(options));

function another(value: Value | undefined): Value {
  if (typeof value === "bigint") return value + 1n;
  return typeof value === "number" ? value + 1 : `x${value}`;
}

/** Each value of each Secret, by its place. */
function dataOf(input: Input | undefined): Map<string, string> {
  return new Map(
    input?.objects.flatMap(({ index, kind, name, value }) =>
      secretPaths(value).map((path) => [toJson([kind, name ?? index, ...path]), toJson(valueAt(value, path) ?? null)]),
    ),
  );
}
