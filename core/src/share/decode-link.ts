import { FlateErrorCode, Inflate } from "fflate";
import { LIMITS, megabytes, Refusal } from "../limits.ts";
import { decodeText } from "../manifest/decode.ts";
import { concatBytes } from "../value/concat-bytes.ts";
import type { Value } from "../value/value.ts";
import { fromBase64Url } from "./base64url.ts";
import { LINK_MARKER, LINK_VERSION, type LinkPayload } from "./link.ts";
import { linkFields, readInputs } from "./schema.ts";

const ASK_AGAIN = "Ask the sender for the link again, or for the rules as a file.";
const CUT_OFF = `This link is cut off: its end is missing. Chat tools and mail shorten long links. ${ASK_AGAIN}`;
const DAMAGED = `This link is damaged: part of it was changed or lost on the way. ${ASK_AGAIN}`;
const TOO_LARGE = `This link unpacks to more than the limit of ${megabytes(LIMITS.linkBytes)}. Ask the sender for a file.`;

/** Deflate expands about a thousand times at most, so one such step overshoots the limit by 4 MB at most. */
const STEP_BYTES = 4096;

/** Reads a link from any origin, or just its fragment, even in a line of chat or mail. Throws a `Refusal`. */
export function decodeLink(link: string): LinkPayload {
  const marker = LINK_MARKER.exec(link.trim());
  if (!marker) throw new Refusal("This is not a kubestamp share link: it has no `#v1=` part.");
  const version = Number(marker[1]);
  if (version > LINK_VERSION) {
    throw new Refusal(
      `This link is from a newer kubestamp: its format is version ${version}, and this one reads version ${LINK_VERSION}. Update kubestamp to open it.`,
    );
  }
  if (version < 1) throw new Refusal(DAMAGED);
  const letters = unwrap(marker.input.slice(marker.index + marker[0].length));
  if (letters.length > 2 * LIMITS.linkBytes) throw new Refusal(TOO_LARGE);
  return toPayload(inflate(fromBase64Url(letters)));
}

/** Undoes what mail and chat do to a long link. Words that follow it may stay: a deflate stream knows its own end. */
function unwrap(text: string): string {
  const joined = text
    .replace(/=?\r?\n[> \t]*/g, "")
    .replace(/%(?:0A|0D|20)|[\s\\\p{Cf}]/giu, "")
    .replace(/%2D/gi, "-")
    .replace(/%5F/gi, "_");
  const end = joined.search(/[^\w-]/);
  return end === -1 ? joined : joined.slice(0, end);
}

function inflate(packed: Uint8Array): Uint8Array {
  if (packed.length === 0) throw new Refusal(CUT_OFF);
  const chunks: Uint8Array[] = [];
  let size = 0;
  const inflater = new Inflate((chunk) => {
    size += chunk.length;
    if (size > LIMITS.linkBytes) throw new Refusal(TOO_LARGE);
    chunks.push(chunk);
  });
  try {
    for (let start = 0; start < packed.length; start += STEP_BYTES) {
      inflater.push(packed.subarray(start, start + STEP_BYTES), start + STEP_BYTES >= packed.length);
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const endedEarly = error instanceof Error && "code" in error && error.code === FlateErrorCode.UnexpectedEOF;
    throw new Refusal(endedEarly ? CUT_OFF : DAMAGED);
  }
  return concatBytes(chunks);
}

function toPayload(content: Uint8Array): LinkPayload {
  const json = parseJson(content);
  const [own, inputs] = [linkFields.safeParse(json).data, readInputs(json)];
  if (!own || !inputs) throw new Refusal(DAMAGED);
  const { rules, manifests, fileRanges } = own;
  if (manifests == null) return { rules, ...inputs };
  const files = fileRanges?.map(({ name, start, end }) => ({ name, text: manifests.slice(start, end) })) ?? [];
  return { rules, manifests, ...inputs, ...(files.length > 0 && { files }) };
}

function parseJson(content: Uint8Array): Value {
  try {
    return JSON.parse(decodeText(content));
  } catch {
    throw new Refusal(DAMAGED);
  }
}
