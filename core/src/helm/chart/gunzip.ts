import { crc32 } from "@exodus/bytes/crc.js";
import { Gunzip as GunzipStream } from "fflate";
import { concatBytes } from "../../value/concat-bytes.ts";
import { byteStringOf } from "../template/bytes.ts";

/**
 * Unpacks gzip, and ignores any bytes after its end. It throws for a damaged archive, and gives undefined for one that
 * holds more than `maxBytes`.
 */
export type Gunzip = (archive: Uint8Array, maxBytes: number) => Uint8Array | undefined;

/** Deflate packs at most 1,032 bytes into one, so a slice of this size cannot go far past the limit. */
const SLICE_BYTES = 32 * 1024;

/** For browsers, whose `DecompressionStream` drops its output when bytes follow the end. */
export const portableGunzip: Gunzip = (archive, maxBytes) => {
  const chunks: Uint8Array[] = [];
  let [length, lastMemberStart] = [0, 0];
  let failure: unknown;
  const stream = new GunzipStream((chunk) => {
    chunks.push(chunk);
    length += chunk.length;
  });
  stream.onmember = () => {
    lastMemberStart = length;
  };
  try {
    for (let start = 0; start < archive.length && length <= maxBytes; start += SLICE_BYTES) {
      stream.push(archive.subarray(start, start + SLICE_BYTES), start + SLICE_BYTES >= archive.length);
    }
  } catch (error) {
    failure = error;
  }
  if (length > maxBytes) return undefined;
  const whole = concatBytes(chunks);
  // fflate reads no checksum, and fails on what follows the end. If the archive has the checksum, all of it was read.
  if (length > 0 && byteStringOf(archive).includes(trailerOf(whole.subarray(lastMemberStart)))) return whole;
  throw failure ?? new Error("incorrect data check");
};

function trailerOf(content: Uint8Array): string {
  const trailer = new DataView(new ArrayBuffer(8));
  trailer.setUint32(0, crc32(content), true);
  trailer.setUint32(4, content.length, true);
  return byteStringOf(new Uint8Array(trailer.buffer));
}
