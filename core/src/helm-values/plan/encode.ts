import { doubleQuote, isPlainSafe } from "../../yaml/quote.ts";
import type { MatchedKey } from "../profile/matched-key.ts";

/** What to write under a key so that the chart renders this very text. Undefined if no one spelling suits all its maps. */
export function encodeValue(
  value: string,
  { tpl, unquoted }: Pick<MatchedKey, "tpl" | "unquoted">,
): string | undefined {
  let text = value;
  if (unquoted && !isPlainSafe(value, false)) {
    if (unquoted === "mixed") return undefined;
    text = doubleQuote(value);
  }
  if (tpl === undefined || !value.includes("{{")) return text;
  if (tpl === "mixed") return undefined;
  for (let pass = 0; pass < tpl; pass++) text = text.replaceAll("{{", "{{`{{`}}");
  return text;
}
