import { typePlain } from "../../yaml/scalar.ts";
import { hex } from "./go-text.ts";

export type Dialect = "toYaml" | "toYamlPretty";

/** `toYaml` breaks a line at the first space after this column. */
const FOLD_COLUMN = 80;

const ORDINARY = /^[a-zA-Z/][\w./@=-]*$/;
const SEXAGESIMAL = /^[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?$/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(?:[01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d(?:[.,]\d+)?(Z|[-+](?:[01]\d|2[0-4]):(?:[0-5]\d|60))?)?$/;
const INDICATOR = /^(?:---|\.\.\.|[#,[\]{}&*!|>'"%@`]|[-?](?: |$))|:(?: |$)| #|^ | $/;
const BREAK = /[\n\u2028\u2029]/;
const UNPRINTABLE = /[^\t\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;

const ESCAPES: Readonly<Record<string, string>> = {
  "\0": "0",
  "\x07": "a",
  "\b": "b",
  "\t": "t",
  "\n": "n",
  "\v": "v",
  "\f": "f",
  "\r": "r",
  "\x1b": "e",
  '"': '"',
  "\\": "\\",
  "\x85": "N",
  "\xa0": "_",
  "\u2028": "L",
  "\u2029": "P",
};
const ESCAPED = /[^ !#-[\]-~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu;

/** Other keys are written after a `?`. */
export const isSimpleKey = (key: string, bytes: number): boolean => bytes <= 128 && !/[\n\r\x85\u2028\u2029]/.test(key);

/** A string in the style that Go's YAML library picks. Unless it is a key, its line break comes with it. */
export function formatString(text: string, dialect: Dialect, column: number | "key", indent: number): string {
  const end = column === "key" ? "" : "\n";
  if (ORDINARY.test(text) && (text.length > 5 || typePlain(text) === text)) return text + end;

  const margin = " ".repeat(indent);
  const fold = (written: string, style: "plain" | "single" | "double") =>
    (column === "key" || dialect !== "toYaml" ? written : foldLines(written, style, column, margin)) + end;
  const hasTab = text.includes("\t");
  const needsEscapes = UNPRINTABLE.test(text) || (hasTab && dialect === "toYaml") || / [\n\u2028\u2029]/.test(text);
  if (text.includes("\n")) {
    if (!needsEscapes && !text.endsWith(" ")) return literal(text, margin);
  } else if (!needsEscapes && !hasTab && !/[\u2028\u2029] /.test(text) && readsAsString(text)) {
    if (!INDICATOR.test(text) && !BREAK.test(text)) return fold(text, "plain");
    return fold(`'${indentLines(text.replaceAll("'", "''"), margin)}'`, "single");
  }
  // A leading byte order mark makes the library escape every character.
  return fold(`"${text.replace(text[0] === "\ufeff" ? /./gsu : ESCAPED, escapeCharacter)}"`, "double");
}

function readsAsString(text: string): boolean {
  if (typePlain(text) !== text || SEXAGESIMAL.test(text)) return false;
  const [, year, month, day, separator, zone] = TIMESTAMP.exec(text) ?? [];
  if (year === undefined || (separator !== undefined && (separator[0] === " ") !== (zone === undefined))) return true;
  const date = new Date(Date.UTC(2000 + (Number(year) % 400), Number(month) - 1, Number(day)));
  return date.getUTCMonth() !== Number(month) - 1;
}

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [letter, digits] = code <= 0xff ? ["x", 2] : code <= 0xffff ? ["u", 4] : ["U", 8];
  return `\\${ESCAPES[character] ?? letter + hex(code, digits).toUpperCase()}`;
}

const indentLines = (text: string, margin: string): string =>
  text.replace(/[\n\u2028\u2029](?=[^\n\u2028\u2029])/g, `$&${margin}`);

function literal(text: string, margin: string): string {
  const indentation = text[0] === " " || BREAK.test(text[0] ?? "") ? "2" : "";
  const endsInBreak = BREAK.test(text.slice(-1));
  const chomping = !endsInBreak ? "-" : text.length === 1 || BREAK.test(text.slice(-2, -1)) ? "+" : "";
  return `|${indentation}${chomping}${indentLines(`\n${text}`, margin)}${endsInBreak ? "" : "\n"}`;
}

/** Only double quotes can break at several spaces: a backslash then protects those that start the next line. */
function foldLines(written: string, style: "plain" | "single" | "double", column: number, margin: string): string {
  if (column + written.length <= FOLD_COLUMN) return written;
  const inset = style === "plain" ? 0 : 1;
  let lineStart = -column;
  return written.replace(/ +|[\u2028\u2029] */g, (run, at: number) => {
    if (run[0] !== " ") lineStart = at + 1;
    const isInside = at > inset && at < written.length - 1 - inset;
    if (run[0] !== " " || at - lineStart <= FOLD_COLUMN || !isInside || (run.length > 1 && style !== "double"))
      return run;
    const rest = run.length > 1 ? `\\${run.slice(1)}` : "";
    lineStart = at + run.length - rest.length - margin.length;
    return `\n${margin}${rest}`;
  });
}
