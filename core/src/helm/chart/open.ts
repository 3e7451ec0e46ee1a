import { isIgnoredPath } from "../../files/files.ts";
import { Refusal } from "../../limits.ts";
import { decodeBytes, decodeText } from "../../manifest/decode.ts";
import { getOrCreate, groupBy } from "../../value/maps.ts";
import { byteStringOf } from "../template/bytes.ts";
import { LIMITS } from "../template/limits.ts";
import { TemplateFile } from "../template/template-file.ts";
import type { GoMap } from "../template/value.ts";
import { type Gunzip, pathInChart, Unpacker } from "./archive.ts";
import { BUILT_DEPENDENCY, type Chart, type ChartFile, contentOf, type Subchart } from "./chart.ts";
import { ChartError } from "./error.ts";
import { readHelmignore } from "./helmignore.ts";
import { readMetadata } from "./metadata.ts";
import { readValuesFile } from "./user-values.ts";

export interface OpenOptions {
  /** A quicker one than the default, such as Node's zlib. */
  readonly gunzip?: Gunzip;
}

/**
 * Opens the bytes of a packaged chart, or the files of a chart's folder, whose paths may all start with that folder.
 * Rejects with a `ChartError`. A missing dependency is left for `renderChart` to refuse, so that it can still be added.
 */
export async function openChart(
  source: Uint8Array | ArrayBuffer | readonly ChartFile[],
  { gunzip }: OpenOptions = {},
): Promise<Chart> {
  const unpacker = new Unpacker(gunzip);
  const given = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  const isArchive = ArrayBuffer.isView(given);
  if (!isArchive && !(Array.isArray(given) && given.every((file) => ArrayBuffer.isView(file?.bytes))))
    throw new TypeError(
      "openChart takes the bytes of an archive, or a list of { path, bytes }, with bytes as Uint8Array.",
    );
  const files = isArchive ? await unpacker.unpack(given) : folderFiles(given, unpacker);
  const chart = await new Loader(unpacker, new Map()).load(files, "", 0, undefined);
  const { apiVersion } = chart.metadata;
  if (apiVersion === "v1" || apiVersion === "v2") return chart;
  throw new ChartError("invalid-chart", `apiVersion ${JSON.stringify(apiVersion)} is not supported`, {
    file: "Chart.yaml",
  });
}

/**
 * A copy with these files replaced or added, such as a dependency as `charts/NAME-VERSION.tgz`. Null bytes remove a file.
 * It shares what the chart has parsed, and its random values.
 */
export function withFiles(
  chart: Chart,
  changes: readonly { readonly path: string; readonly bytes: Uint8Array | null }[],
): Promise<Chart> {
  const loader = new Loader(new Unpacker(), chart.generated);
  const files = new Map<string, Uint8Array | null>(chart.files);
  for (const { path, bytes } of changes) files.set(insidePath(path), bytes);
  const kept = [...files].flatMap(([path, bytes]) => (bytes ? [{ path, bytes }] : []));
  return loader.load(kept, "", 0, chart);
}

function insidePath(path: string): string {
  const clean = pathInChart(path);
  if (clean === undefined) throw new ChartError("invalid-chart", `The path ${JSON.stringify(path)} leaves the chart.`);
  return clean;
}

/** In the order in which Helm walks a folder, which shows in the order of `crds/`. */
function folderFiles(given: readonly ChartFile[], unpacker: Unpacker): ChartFile[] {
  const all = given.map(({ path, bytes }) => ({ path: insidePath(path), bytes }));
  const top = all[0]?.path.match(/^[^/]+\//)?.[0] ?? "";
  const isInFolder = all.every(({ path }) => path.startsWith(top));
  const files = isInFolder ? all.map(({ path, bytes }) => ({ path: path.slice(top.length), bytes })) : all;
  const helmignore = files.find(({ path }) => path === ".helmignore");
  const isIgnored = readHelmignore(helmignore ? decodeBytes(helmignore.bytes) : "");
  const kept = files.filter(({ path }) => !isIgnoredPath(isIgnored, path));
  for (const { bytes } of kept) unpacker.count(1, bytes.length);
  const sortKey = ({ path }: ChartFile): string => path.replaceAll("/", "\0");
  return kept.sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
}

class Loader {
  /** Umbrella charts hold the same library many times, and it is parsed once. */
  private readonly templates = new Map<string, TemplateFile>();

  constructor(
    private readonly unpacker: Unpacker,
    private readonly generated: Map<string, unknown>,
  ) {}

  /** `folder` is for errors. What has not changed since `before` is taken from that. */
  async load(list: readonly ChartFile[], folder: string, depth: number, before: Chart | undefined): Promise<Chart> {
    if (depth > LIMITS.subchartDepth) {
      throw new ChartError("limit", `Subcharts are nested deeper than the limit of ${LIMITS.subchartDepth}.`);
    }
    const large = list.find(({ bytes }) => bytes.length > LIMITS.fileBytes);
    if (large) {
      const reason = `Helm takes no file that is larger than ${LIMITS.fileBytes / 2 ** 20} MiB.`;
      throw new ChartError("invalid-chart", reason, { file: folder + large.path });
    }
    const files = new Map(list.map(({ path, bytes }) => [path, bytes]));
    const unchanged = (path: string): Chart | undefined =>
      before?.files.get(path) === files.get(path) ? before : undefined;
    const metadata = readMetadata(files, folder);
    const templates = new Map<string, TemplateFile>();
    for (const [path, bytes] of files) {
      if (path.startsWith("templates/"))
        templates.set(path, unchanged(path)?.templates.get(path) ?? this.template(bytes));
    }
    const values = unchanged("values.yaml")?.values ?? readDefaults(files.get("values.yaml"), `${folder}values.yaml`);

    const subcharts: Subchart[] = [];
    for (const [path, group] of groupBy(list.filter(isOfSubchart), (file) => file.path.split("/", 2).join("/"))) {
      const known = before?.subcharts.find((subchart) => subchart.path === path);
      const archive = path.endsWith(".tgz") ? files.get(path) : undefined;
      if (archive && known && unchanged(path)) {
        subcharts.push(known);
        continue;
      }
      const inside = archive
        ? await this.unpacker.unpack(archive, folder + path)
        : group.map((file) => ({ path: file.path.slice(path.length + 1), bytes: file.bytes }));
      const subchart = await this.load(inside, `${folder}${path}/`, depth + 1, known);
      subcharts.push({ ...subchart, path, isPacked: archive !== undefined || path.endsWith(BUILT_DEPENDENCY) });
    }
    return { metadata, files, templates, values, subcharts, generated: this.generated };
  }

  private template(bytes: Uint8Array): TemplateFile {
    const source = byteStringOf(contentOf(bytes));
    return getOrCreate(this.templates, source, () => new TemplateFile(source));
  }
}

function readDefaults(bytes: Uint8Array | undefined, name: string): GoMap {
  try {
    return readValuesFile({ name, text: bytes ? decodeText(bytes) : "" });
  } catch (error) {
    const isAboutEncoding = error instanceof Refusal && !(error instanceof ChartError);
    throw isAboutEncoding ? new ChartError("invalid-values", error.message, { file: name }) : error;
  }
}

function isOfSubchart({ path }: ChartFile): boolean {
  return /^charts\/[^_.]/.test(path) && !path.endsWith(".prov");
}
