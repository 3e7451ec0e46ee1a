import { strFromU8, strToU8 } from "fflate";

/** A longer value is a file, which turns up elsewhere line by line or not at all. */
const LONGEST_RESPELT = 256;
/** A line of a certificate, or a whole one in base64. No quoting changes it. */
const ENCODED = /^[\w+/=-]{60,}$/;

const NOT_ASCII = /[\u0080-\uffff]/;

/** A text as it is, in each kind of quotes, in an address, and in base64, also as a part of a longer text. */
export function spellingsOf(text: string): Set<string> {
  if (ENCODED.test(text)) return new Set(text.length > LONGEST_RESPELT ? [text] : [text, btoa(text)]);
  const inJson = (part: string): string => JSON.stringify(part).slice(1, -1);
  const inGoJson = (part: string): string =>
    inJson(part).replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
  const inBackticks = text.replace(/\p{Cc}/gu, inJson).replaceAll("`", "'");
  if (text.length > LONGEST_RESPELT) return new Set([text, inBackticks]);
  const bytes = NOT_ASCII.test(text) ? strFromU8(strToU8(text), true) : text;
  const inAddress = bytes.replace(
    /[^\w.~-]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).padStart(2, "0").toUpperCase()}`,
  );
  const inLongerBase64 = [0, 1, 2].map((shift) => {
    const whole = Math.floor(((shift + bytes.length) * 4) / 3);
    return btoa(" ".repeat(shift) + bytes).slice(Math.ceil((shift * 4) / 3), whole);
  });
  return new Set([
    // JSON is often quoted once more, as in `toJson | quote`.
    ...[text, inJson(text), inGoJson(text)].flatMap((part) => [
      part,
      inJson(part),
      inGoJson(part),
      part.replaceAll("'", "''"),
    ]),
    inBackticks,
    inAddress,
    inAddress.replaceAll("%20", "+"),
    btoa(bytes),
    ...inLongerBase64,
  ]);
}

/** Undefined unless it is the base64 of a text. */
export function fromBase64(encoded: string): string | undefined {
  const compact = encoded.replace(/\s/g, "");
  if (compact.length % 4 !== 0 || !/^[A-Za-z\d+/]+={0,2}$/.test(compact)) return undefined;
  const bytes = atob(compact);
  const text = NOT_ASCII.test(bytes) ? strFromU8(strToU8(bytes, true)) : bytes;
  return text.includes("\ufffd") ? undefined : text;
}
