import { typePlain } from "./scalar.ts";

/** Text to kubectl, but something else to a reader of YAML 1.1 or 1.2. */
const LOOKALIKES = [
  /^[-+]?[0-9_.]*([eE][-+]?[0-9]+)?$/,
  /^[-+]?0[xXoObB][0-9a-fA-F_]+$/,
  /^[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+(\.[0-9_]*)?$/,
  /^[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}($|[Tt \t])/,
  /^(=|<<)$/,
];

/** Most keys and values, and none of the look-alikes. */
const EVERYDAY = /^[a-df-z][\w./-]*$/i;
const SYNTAX = /^[-?:,[\]{}#&*!|>'"%@`\s]|^\.\.\.|:\s|\s#|[:\s]$|[\t\n]/;
const FLOW_SYNTAX = /[,[\]{}:?]/;

/** Control characters, lone surrogates, and what YAML 1.1 takes for a line break. */
const UNPRINTABLE =
  /[^\t\n\x20-\x7E\u{A1}-\u{2027}\u{202A}-\u{D7FF}\u{E000}-\u{FEFE}\u{FF00}-\u{FFFD}\u{10000}-\u{10FFFF}]/u;

export function isPrintable(text: string): boolean {
  return !UNPRINTABLE.test(text);
}

/** Whether kubectl, YAML 1.1 and YAML 1.2 all read the text back as it is, without quotes. */
export function isPlainSafe(text: string, inFlow: boolean): boolean {
  if (EVERYDAY.test(text)) return typePlain(text) === text;
  if (SYNTAX.test(text) || !isPrintable(text) || (inFlow && FLOW_SYNTAX.test(text))) return false;
  return typePlain(text) === text && !LOOKALIKES.some((lookalike) => lookalike.test(text));
}

/** Valid in both YAML and JSON. */
export function doubleQuote(text: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(new RegExp(UNPRINTABLE, "gu"), escaped);
}

export function singleQuote(text: string): string {
  return isPrintable(text) && !text.includes("\n") ? `'${text.replaceAll("'", "''")}'` : doubleQuote(text);
}
