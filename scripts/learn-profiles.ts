// Writes built-in profiles: npx tsx scripts/learn-profiles.ts [--without CHART/SUBCHART]... CHART-FOLDER...
// A profile is named after its folder. CHART-FOLDER.values.yaml, if there is one, switches on optional objects.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { INDEX_FILE, type ProfileIndex } from "#core/helm/built-in.ts";
import { type ChartProfile, formatJsonRows, formatProfile, readProfile } from "#core/helm/profile.ts";
import { learnChart } from "../core/cli/helm/learn-chart.ts";

const PROFILES = fileURLToPath(new URL("../public/profiles", import.meta.url));

/** Charts render their monitors only for a cluster that has these. */
const OPTIONAL_APIS = ["monitoring.coreos.com/v1", "monitoring.coreos.com/v1/ServiceMonitor"];

/** For a subchart that is not at the version that the chart pins: what it does here says nothing about the real one. */
function withoutSubchart(profile: ChartProfile, subchart: string): ChartProfile {
  const objects = profile.objects.filter(({ source }) => !source.startsWith(`charts/${subchart}/`));
  const positions = profile.objects.map((object) => objects.indexOf(object));
  const keys = profile.keys.map((key) => {
    const targets = key.targets.map((target) => ({
      ...target,
      objects: target.objects.map((old) => positions[old] ?? -1).filter((position) => position !== -1),
    }));
    return { ...key, targets: targets.filter((target) => target.objects.length > 0) };
  });
  return {
    ...profile,
    subcharts: profile.subcharts.filter(({ name }) => name.split("/")[0] !== subchart),
    objects,
    keys: keys.filter(({ targets }) => targets.length > 0),
  };
}

const { values: options, positionals: folders } = parseArgs({
  options: { without: { type: "string", multiple: true, default: [] } },
  allowPositionals: true,
});

for (const folder of folders.map((path) => resolve(path))) {
  const name = basename(folder);
  const values = [`${folder}.values.yaml`].filter(existsSync);
  const { profile } = await learnChart(folder, {
    release: "demo",
    namespace: "demo",
    values,
    apiVersions: OPTIONAL_APIS,
  });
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
