import { gzipSync, strToU8 } from "fflate";
import { packTar } from "modern-tar";
import type { ConfiguredChart } from "../src/helm/configured-chart.ts";
import { type Chart, ChartError, type ChartFile, openChart } from "../src/helm.ts";

export type Files = Record<string, string | Uint8Array>;

export const chartYaml = (name: string, rest = ""): string => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${rest}`;

export function filesOf(files: Files): ChartFile[] {
  return Object.entries(files).map(([path, content]) => ({
    path,
    bytes: typeof content === "string" ? strToU8(content) : content,
  }));
}

export const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

/** A chart named `shop`, unless the files have a Chart.yaml of their own. */
export const openShop = (files: Files): Promise<Chart> =>
  openChart(filesOf({ "Chart.yaml": chartYaml("shop"), ...files }));

export const tarOf = (files: Files): Promise<Uint8Array> =>
  packTar(
    filesOf(files).map(({ path, bytes }) => ({
      header: { name: path, size: bytes.length, mtime: new Date(0) },
      body: bytes,
    })),
  );

export const archiveOf = async (files: Files): Promise<Uint8Array> => gzipSync(await tarOf(files), { mtime: 0 });

export async function failureOf(work: Promise<unknown>): Promise<ChartError> {
  const error = await work.then(
    () => new Error("It did not fail."),
    (thrown) => thrown,
  );
  if (error instanceof ChartError) return error;
  throw error;
}

/** A release `demo` of a chart named `app`. `values` is the text of the user's `mine.yaml`. */
export async function releaseOf(files: Files, values = ""): Promise<ConfiguredChart> {
  const chart = await openChart(filesOf({ "Chart.yaml": chartYaml("app"), ...files }));
  return { chart, options: { release: "demo", valuesFiles: [{ name: "mine.yaml", text: values }] } };
}
