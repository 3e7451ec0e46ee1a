// Writes built-in profiles: npx tsx scripts/learn-profiles.ts [--without CHART/SUBCHART]... [--values FOLDER] CHART...
// A profile is named after its chart's folder or archive. FOLDER/NAME.yaml holds values that a chart needs.

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { compareRenders } from "#core/helm/compare/compare.ts";
import { createTrialRender, readRender } from "#core/helm/compare/read-render.ts";
import { builtInRender, type ConfiguredChart, effectiveValues, traceChart } from "#core/helm/configured-chart.ts";
import { isOutsideLists, type ValuesKey } from "#core/helm/values-file.ts";
import { toProfile } from "#core/helm-values/profile/build-profile.ts";
import { INDEX_FILE, type ProfileIndex } from "#core/helm-values/profile/built-in.ts";
import { learnChart } from "#core/helm-values/profile/learn.ts";
import { type ChartProfile, formatJsonRows, formatProfile, readProfile } from "#core/helm-values/profile/profile.ts";
import { Refusal } from "#core/limits.ts";
import type { Path } from "#core/value/path.ts";
import { setAt } from "#core/value/update.ts";
import { type Mapping, valueAt } from "#core/value/value.ts";
import { renderOptions } from "../core/cli/helm/chart-renderer.ts";
import { loadChart } from "../core/cli/helm/load-chart.ts";
import { pathsIn } from "../core/src/value/value.ts";

const PROFILES = fileURLToPath(new URL("../public/profiles", import.meta.url));

/** Charts render their monitors only for a cluster that has these. */
const OPTIONAL_APIS = ["monitoring.coreos.com/v1", "monitoring.coreos.com/v1/ServiceMonitor"];

const SWITCHES = ["enabled", "create"];
const OPTIONAL_FEATURE = /ingress|monitor|metrics|rules?$|pdb|budget|networkpolic|autoscal|hpa|vpa|persistence/i;

function isOptionalFeature(key: ValuesKey): boolean {
  return isOutsideLists(key) && OPTIONAL_FEATURE.test(key.at(-1) ?? "");
}

/** Switches on each feature that adds objects and takes none away, so that the profile knows those too. */
async function withOptionalObjects(release: ConfiguredChart): Promise<ConfiguredChart> {
  const defaults = effectiveValues(release);
  const isOff = (key: ValuesKey): boolean => valueAt(defaults, key) === false;
  const render = builtInRender(release);
  let [values, current] = [{} as Mapping, readRender(await render({}))];
  for (const feature of pathsIn(defaults).filter(isOptionalFeature)) {
    const parents = feature.map((_, depth) => feature.slice(0, depth + 1)).filter(isOptionalFeature);
    const switches = parents.flatMap((parent) => SWITCHES.map((name) => [...parent, name])).filter(isOff);
    if (switches.length === 0) continue;
    const more = switches.reduce((all, key) => setAt(all, key, true), values);
    const next = await createTrialRender(render, current)(more);
    if (next instanceof Refusal) continue;
    const { added, removed } = compareRenders(current, next);
    if (added.length > 0 && removed.length === 0) [values, current] = [more, next];
  }
  return { chart: release.chart, options: { ...release.options, values } };
}

async function learn(release: ConfiguredChart): Promise<ChartProfile> {
  const traced = await traceChart(release);
  const baseline = readRender(traced.text);
  return toProfile(await learnChart({ ...release, traced, baseline, render: builtInRender(release) }));
}

/** A key that reaches a default object only while a feature is on would be a false promise to all who leave it off. */
function agreeingWith(plain: ChartProfile, full: ChartProfile): ChartProfile {
  const idOf = (...parts: unknown[]): string => JSON.stringify(parts);
  const isDefault = new Set(plain.objects.map((object) => idOf(object)));
  const reached = new Set(
    plain.keys.flatMap(({ key, targets }) =>
      targets.flatMap(({ path, objects }) => objects.map((position) => idOf(key, path, plain.objects[position]))),
    ),
  );
  return mapTargets(full, (position, key, path) => {
    const object = full.objects[position];
    return !isDefault.has(idOf(object)) || reached.has(idOf(key, path, object)) ? position : -1;
  });
}

/** Gives each target's objects a new position, or with -1 drops them. A key that reaches nothing any more goes too. */
function mapTargets(
  profile: ChartProfile,
  map: (position: number, key: ValuesKey, path: Path) => number,
): ChartProfile {
  const keys = profile.keys.map((key) => {
    const targets = key.targets.map((target) => ({
      ...target,
      objects: target.objects.map((old) => map(old, key.key, target.path)).filter((position) => position !== -1),
    }));
    return { ...key, targets: targets.filter((target) => target.objects.length > 0) };
  });
  return { ...profile, keys: keys.filter(({ targets }) => targets.length > 0) };
}

/** For a subchart that is not at the version that the chart pins: what it does here says nothing about the real one. */
function withoutSubchart(profile: ChartProfile, subchart: string): ChartProfile {
  const objects = profile.objects.filter(({ source }) => !source.startsWith(`charts/${subchart}/`));
  const positions = profile.objects.map((object) => objects.indexOf(object));
  return {
    ...mapTargets(profile, (old) => positions[old] ?? -1),
    subcharts: profile.subcharts.filter(({ name }) => name.split("/")[0] !== subchart),
    objects,
  };
}

const { values: options, positionals: charts } = parseArgs({
  options: { without: { type: "string", multiple: true, default: [] }, values: { type: "string" } },
  allowPositionals: true,
});

for (const chart of charts) {
  const name = basename(chart, ".tgz");
  const values = options.values ? [join(options.values, `${name}.yaml`)].filter(existsSync) : [];
  const release = {
    chart: await loadChart(chart),
    options: await renderOptions({ release: "demo", namespace: "demo", values, apiVersions: OPTIONAL_APIS }),
  };
  const profile = agreeingWith(await learn(release), await learn(await withOptionalObjects(release)));
  const altered = options.without.filter((path) => path.startsWith(`${name}/`)).map((path) => basename(path));
  writeFileSync(join(PROFILES, `${name}.json`), formatProfile(altered.reduce(withoutSubchart, profile)));
}

const files = readdirSync(PROFILES).filter((file) => file !== INDEX_FILE);
const index: ProfileIndex = {
  profiles: files
    .sort()
    .map((file) => ({ chart: readProfile(readFileSync(join(PROFILES, file), "utf8")).chart.name, file })),
};
writeFileSync(join(PROFILES, INDEX_FILE), formatJsonRows(index));
