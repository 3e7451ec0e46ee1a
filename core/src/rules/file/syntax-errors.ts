import { Lexer, type YAMLError } from "yaml";
import { LIMITS } from "../../limits.ts";
import { lineEnd, lineStart } from "../../yaml/lines.ts";
import type { RuleProblem } from "../model.ts";

export const TOO_DEEP = `The rules are nested deeper than the limit of ${LIMITS.depth} levels.`;

const MESSAGES: Partial<Record<YAMLError["code"], string>> = {
  MULTIPLE_DOCS: "A rule file holds one document. Use `layers` to stack rules.",
  TAB_AS_INDENT: "This line is indented with a tab. Indent with spaces.",
  BLOCK_AS_IMPLICIT_KEY: "This line cannot be read. Check its indentation, and put a value that holds `: ` in quotes.",
  MULTILINE_IMPLICIT_KEY: "A colon is missing after this key, or the indentation is wrong.",
  MISSING_CHAR: "Something is missing here: a colon after the key, a dash, a comma, or a closing quote or bracket.",
  BAD_ALIAS: "Text that starts with `*` needs quotes.",
};

interface SyntaxProblem {
  readonly range: readonly number[];
  readonly message: string;
  readonly check?: RuleProblem["check"];
}

/** The parser stumbles where it can go no further. The mistake is often earlier, where something was opened. */
export function explainSyntaxError({ code, pos, message }: YAMLError, text: string): SyntaxProblem {
  if (code === "RESOURCE_EXHAUSTION") return { range: pos, message: TOO_DEEP, check: "limit" };
  if (text.slice(pos[0] - 1, pos[0] + 1) === "${") {
    return { range: pos, message: "Inside `{ }` or `[ ]`, text that holds `${…}` needs quotes." };
  }
  const opened = code === "MULTIPLE_DOCS" || code === "TAB_AS_INDENT" ? undefined : unclosedBefore(text, pos[0]);
  if (opened === undefined) return { range: pos, message: MESSAGES[code] ?? `${message}.` };
  const what = /["']/.test(text.charAt(opened)) ? "quote" : "bracket";
  return {
    range: [opened, lineEnd(text, opened)],
    message: `The ${what} \`${text[opened]}\` that opens here is never closed.`,
  };
}

/** The lexer's marks, which stand for no text. */
const [DOCUMENT_START, FLOW_CUT_OFF, SCALAR_START] = ["\x02", "\x18", "\x1f"];

/** Where the quote or bracket is that was left open, as seen from an error's offset. */
function unclosedBefore(text: string, error: number): number | undefined {
  const brackets: number[] = [];
  let [offset, isPlainText] = [0, false];
  for (const token of new Lexer().lex(text)) {
    const start = offset;
    if (token === FLOW_CUT_OFF) break;
    if (token !== DOCUMENT_START && token !== SCALAR_START) offset += token.length;
    if (start > error && brackets.length === 0) return undefined;
    if (isPlainText) isPlainText = false;
    else if (token === SCALAR_START) isPlainText = true;
    else if (token === "[" || token === "{") brackets.push(start);
    else if (token === "]" || token === "}") {
      if (text[brackets.at(-1) ?? -1] !== (token === "]" ? "[" : "{")) break;
      brackets.pop();
    } else if (/^["']/.test(token) && start <= error) {
      // A quote that is left open either runs out, or takes the next one for its end.
      const isOpen = token.length === 1 || !token.endsWith(token.charAt(0));
      if (isOpen || (token.includes("\n") && lineStart(text, error) <= offset)) return start;
    }
  }
  return brackets.findLast((start) => start <= error);
}
