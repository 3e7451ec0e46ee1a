import { strFromU8, strToU8 } from "fflate";

// Node and browsers both have these, but the engine is compiled with the types of neither.
declare function btoa(binary: string): string;
declare function atob(base64: string): string;

export function toBase64Url(bytes: Uint8Array): string {
  return btoa(strFromU8(bytes, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Takes letters of the alphabet only. A last letter that cannot make a byte, as in a cut-off text, is dropped. */
export function fromBase64Url(text: string): Uint8Array {
  const whole = text.length % 4 === 1 ? text.slice(0, -1) : text;
  return strToU8(atob(whole.replaceAll("-", "+").replaceAll("_", "/")), true);
}
