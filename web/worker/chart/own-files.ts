import { packTar } from "modern-tar";
import { type Chart, type ChartFile, neededFiles } from "#core/helm/index.ts";
import { type PackedChart, packChart } from "#core/share/index.ts";
import { openPacked } from "./open.ts";

/** A chart without the files that people keep in it, such as `values-prod.yaml` or `.env`. Undefined if it has none. */
export async function withoutOwnFiles(packed: PackedChart): Promise<PackedChart | undefined> {
  const files = unpacked(await openPacked(packed), "chart/");
  const bytes = new Map(files.map((file) => [file.path, file.bytes]));
  const needed = neededFiles([...bytes.keys()], (path) => bytes.get(path) ?? new Uint8Array());
  const isNeeded = ({ path }: ChartFile): boolean => needed.has(path);
  if (files.every(isNeeded)) return undefined;
  // Its patterns are for the folder as it was, and have done their work.
  const kept = files.filter((file) => isNeeded(file) && file.path !== "chart/.helmignore");
  return packChart(packed.name, packed.archive === undefined ? kept : await archiveOf(kept));
}

async function archiveOf(files: readonly ChartFile[]): Promise<Uint8Array> {
  const tar = await packTar(
    files.map(({ path, bytes }) => ({ header: { name: path, size: bytes.length }, body: bytes })),
  );
  const gzipped = new Blob([tar as BlobPart]).stream().pipeThrough(new CompressionStream("gzip"));
  return new Uint8Array(await new Response(gzipped).arrayBuffer());
}

/** With each subchart as a folder, since an archive can hold such files too. */
function unpacked({ files, subcharts }: Chart, folder: string): ChartFile[] {
  const own = [...files].filter(([path]) => !subcharts.some((sub) => `${path}/`.startsWith(`${sub.path}/`)));
  return [
    ...own.map(([path, bytes]) => ({ path: folder + path, bytes })),
    ...subcharts.flatMap((sub) => unpacked(sub, `${folder}${sub.path.replace(/\.tgz$/, "")}/`)),
  ];
}
