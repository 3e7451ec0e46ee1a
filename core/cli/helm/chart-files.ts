import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { unpackTar } from "modern-tar";
import { type ChartFiles, isChartFile } from "../../src/helm/probe/chart-files.ts";
import { Refusal } from "../../src/limits.ts";
import { decodeText } from "../../src/manifest/decode.ts";
import { causeOf } from "../system-error.ts";

/** A path in a chart, and a way to get the file's bytes. */
export type ChartEntry = readonly [path: string, read: () => Uint8Array];

/** Helm's own limit for an unpacked chart. */
const MOST_UNPACKED_BYTES = 100 * 1024 * 1024;

const IN_SUBCHART = /^(?:charts\/[^/]+\/)*/;

/** The files of a chart's folder or archive that tell which keys it has, with those of its packed subcharts. */
export async function readChartFiles(path: string): Promise<ChartFiles> {
  try {
    const entries = statSync(path).isDirectory() ? walk(path, "", []) : await unpackChart(readFileSync(path));
    return new Map(await textFiles(entries));
  } catch (error) {
    throw new Refusal(`Cannot read the chart ${path}: ${causeOf(error)}.`);
  }
}

/** The files of a packaged chart, without the folder in which they all lie. */
export async function unpackChart(archive: Uint8Array): Promise<ChartEntry[]> {
  const entries = await unpackTar(gunzipSync(archive, { maxOutputLength: MOST_UNPACKED_BYTES }));
  return entries.flatMap(({ header, data }): ChartEntry[] =>
    data ? [[header.name.slice(header.name.indexOf("/") + 1), () => data]] : [],
  );
}

/** Follows links as Helm does, but not in a circle. */
function walk(folder: string, prefix: string, above: readonly string[]): ChartEntry[] {
  const real = realpathSync(folder);
  if (above.includes(real)) return [];
  return readdirSync(folder)
    .filter((name) => !name.startsWith("."))
    .sort()
    .flatMap((name): ChartEntry[] => {
      const path = join(folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory()) return walk(path, `${prefix}${name}/`, [...above, real]);
      return stats?.isFile() ? [[prefix + name, () => readFileSync(path)]] : [];
    });
}

async function textFiles(entries: readonly ChartEntry[]): Promise<[string, string][]> {
  const files: [string, string][] = [];
  for (const [path, read] of entries) {
    const inside = path.replace(IN_SUBCHART, "");
    if (/^charts\/[^/_][^/]*\.tgz$/.test(inside)) {
      for (const [name, text] of await textFiles(await unpackChart(read()))) files.push([`${path}/${name}`, text]);
    } else if (isChartFile(inside)) {
      files.push([path, textOf(read())]);
    }
  }
  return files;
}

/** A chart may carry files that are not text. They name no key. */
function textOf(bytes: Uint8Array): string {
  try {
    return decodeText(bytes);
  } catch (error) {
    if (error instanceof Refusal) return "";
    throw error;
  }
}
