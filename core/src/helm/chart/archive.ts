import { Gunzip as GunzipStream } from "fflate";
import { unpackTar } from "modern-tar";
import { concatBytes } from "../../value/concat-bytes.ts";
import { cleanPath } from "../functions/paths.ts";
import { LIMITS } from "../template/limits.ts";
import type { ChartFile } from "./chart.ts";
import { ChartError } from "./error.ts";

/**
 * Gives undefined for an archive that holds more than `maxBytes`. Helm stops at the end of the tar archive, so neither
 * gzip's checksum nor any bytes after it count.
 */
export type Gunzip = (archive: Uint8Array, maxBytes: number) => Uint8Array | undefined;

/** Deflate packs at most 1,032 bytes into one, so a slice of this size cannot go far past the limit. */
const SLICE_BYTES = 32 * 1024;
/** A tar archive ends with this many zeros. */
const END_MARKER_BYTES = 1024;

/** Unpacks the archives of one chart, which shares the limits with all its subcharts. */
export class Unpacker {
  private bytesLeft: number = LIMITS.chartBytes;
  private filesLeft: number = LIMITS.chartFiles;

  constructor(private readonly gunzip: Gunzip = portableGunzip) {}

  /** The files of a packaged chart, without the folder in which they lie, whatever its name. `name` is for errors. */
  async unpack(archive: Uint8Array, name?: string): Promise<ChartFile[]> {
    const refuse = (reason: string): never => {
      throw new ChartError("archive", reason, { file: name });
    };
    if (archive[0] !== 0x1f || archive[1] !== 0x8b)
      refuse("This is not a packaged chart, which is a gzipped tar archive.");
    const entries = await this.entriesOf(archive).catch((error: Error) => {
      if (error instanceof ChartError) throw error;
      return refuse(`The archive is damaged: ${error.message.replace(/\.$/, "")}.`);
    });
    if (entries.length === 0) refuse("The archive has no files.");
    return entries.map(({ header, data }) => {
      const [top, ...steps] = header.name.split(header.name.includes("\\") ? "\\" : "/");
      if (steps.length === 0) refuse(`The archive has ${JSON.stringify(top)} outside the chart's folder.`);
      const path = pathInChart(steps.join("/")) ?? refuse(`The path ${JSON.stringify(header.name)} leaves the chart.`);
      return { path, bytes: data ?? new Uint8Array() };
    });
  }

  count(files: number, bytes: number): void {
    this.filesLeft -= files;
    this.bytesLeft -= bytes;
    if (this.filesLeft < 0)
      throw new ChartError("limit", `The chart has more than the limit of ${LIMITS.chartFiles} files.`);
    if (this.bytesLeft <= 0) {
      throw new ChartError(
        "limit",
        `The chart is larger than the limit of ${LIMITS.chartBytes / 2 ** 20} MiB, unpacked.`,
      );
    }
  }

  private async entriesOf(archive: Uint8Array): ReturnType<typeof unpackTar> {
    const tar = this.gunzip(archive, this.bytesLeft);
    this.count(0, tar?.length ?? this.bytesLeft);
    const filter = ({ type }: { type?: string }): boolean => {
      this.count(type === "directory" ? 0 : 1, 0);
      return type !== "directory";
    };
    return unpackTar(tar ?? new Uint8Array(), { strict: true, filter });
  }
}

function portableGunzip(archive: Uint8Array, maxBytes: number): Uint8Array | undefined {
  const chunks: Uint8Array[] = [];
  let length = 0;
  const stream = new GunzipStream((chunk) => {
    chunks.push(chunk);
    length += chunk.length;
  });
  try {
    for (let start = 0; start < archive.length && length <= maxBytes; start += SLICE_BYTES) {
      stream.push(archive.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= archive.length);
    }
  } catch (error) {
    const end = concatBytes(chunks).subarray(-END_MARKER_BYTES);
    if (end.length < END_MARKER_BYTES || end.some(Boolean)) throw error;
  }
  return length > maxBytes ? undefined : concatBytes(chunks);
}

/** Without `.`, `..` and doubled slashes. Undefined for a path that is not inside the chart. */
export function pathInChart(path: string): string | undefined {
  const clean = cleanPath(path);
  return /^(?:\.$|\.\.|\/|[a-zA-Z]:\/)/.test(clean) ? undefined : clean;
}
