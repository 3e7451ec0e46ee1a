import { strFromU8, strToU8 } from "fflate";

export function toBase64Url(bytes: Uint8Array): string {
  return btoa(strFromU8(bytes, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Takes letters of the alphabet only. A last letter that cannot make a byte, as in a cut-off text, is dropped. */
export function fromBase64Url(text: string): Uint8Array {
  const whole = text.length % 4 === 1 ? text.slice(0, -1) : text;
  return strToU8(atob(whole.replaceAll("-", "+").replaceAll("_", "/")), true);
}
