import type { Value } from "../value/value.ts";

/** Undefined if the text is not JSON. */
export function parseJson(text: string | undefined): Value | undefined {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}
