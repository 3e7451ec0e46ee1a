import { nextLineStart, nextToken } from "../yaml/lines.ts";

const MARKER = /\n(?:---|\.\.\.)(?=[ \t\r\n]|$)/g;

/** Cuts a file into texts of at most one document each, so that one bad document does not hide the others. */
export function* splitDocuments(text: string): Generator<string> {
  let start = 0;
  for (const { index } of text.matchAll(MARKER)) {
    const opens = text[index + 1] === "-";
    const cut = opens ? index + 1 : nextLineStart(text, index + 1);
    // Directives such as `%YAML` belong to the document that follows them.
    if (cut <= start || (opens && text[nextToken(text, start)] === "%")) continue;
    yield* splitJsonStream(text.slice(start, cut));
    start = cut;
  }
  if (start < text.length) yield* splitJsonStream(text.slice(start));
}

/** JSON values may follow each other with no `---`, as `jq` prints them. */
function* splitJsonStream(text: string): Generator<string> {
  let start = 0;
  while (/^[{[]\s*["{]/.test(text.slice(nextToken(text, start), nextToken(text, start) + 200))) {
    const end = jsonEnd(text, nextToken(text, start));
    const next = nextToken(text, end);
    if (text[next] !== "{" && text[next] !== "[") break;
    const cut = Math.min(next, text.slice(end, next).includes("\n") ? nextLineStart(text, end) : next);
    yield text.slice(start, cut);
    start = cut;
  }
  yield text.slice(start);
}

function jsonEnd(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let position = start; position < text.length; position++) {
    const character = text[position];
    if (character === "\\") position++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return position + 1;
  }
  return text.length;
}
