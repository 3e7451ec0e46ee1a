import { LIMITS } from "../limits.ts";
import { textAt } from "../value/value.ts";
import { locate, type YamlDocument } from "../yaml/document.ts";
import { YamlError } from "../yaml/error.ts";
import { codePointAt, controlCharacterIn, TAB_AS_INDENTATION } from "../yaml/kubectl-syntax.ts";
import { countBreaks } from "../yaml/lines.ts";
import { readIfValid, tryReadDocument } from "../yaml/read.ts";
import { findObjects } from "./objects.ts";
import { fixLayoutSpaces, hasOddLayout, ODD_SPACE } from "./spaces.ts";
import { maskTemplate } from "./template.ts";

export interface ReadError {
  readonly check: "syntax" | "limit";
  /** From 1, in the section. */
  readonly line: number;
  readonly message: string;
  readonly remedy: string;
}

/** One document's text, read. `text` differs from what was given only where no-break spaces in the layout were replaced. */
export type ParsedSection =
  | { readonly text: string; readonly document: YamlDocument; readonly error?: undefined }
  | { readonly text: string; readonly document?: undefined; readonly error: ReadError };

export const TOO_MANY_VALUES = {
  check: "limit",
  // Not `toLocaleString`, which would cost every start of the command 15 ms.
  message: `The input holds more than the limit of ${LIMITS.nodes / 1e6} million keys, values or lines.`,
  remedy: "Split it, and run each part on its own.",
} as const;

/** Lines that another program leaves among manifests. */
const FOREIGN_LINES = [
  {
    // From helm, kubectl or kustomize. The second colon is what makes it invalid YAML.
    pattern: /^(?:Error|error|Error from server \(\w+\)): [^"'].*: /,
    cause: "this line is an error message from the command that printed it",
    remedy: "Fix that error and run the command again, since its output may be incomplete.",
  },
  {
    pattern: /^(?:<{7} |={7}\r?$|>{7} )/,
    cause: "this line is a marker of a merge conflict",
    remedy: "Resolve the conflict.",
  },
];

export function readSection(text: string): ParsedSection {
  if (text.length > LIMITS.nodes / 2 && estimateNodes(text) > LIMITS.nodes)
    return { text, error: { ...TOO_MANY_VALUES, line: 1 } };
  const asWritten = read(text);
  if (!ODD_SPACE.test(text) || !/kind["']?:/.test(text)) return asWritten;
  if (asWritten.document && !hasOddLayout(asWritten.document)) return asWritten;
  const fixed = read(fixLayoutSpaces(text));
  return fixed.document ? fixed : asWritten;
}

function read(text: string): ParsedSection {
  const document = tryReadDocument(text, { strict: true });
  if (document instanceof YamlError) {
    // Other YAML among the manifests gets `not-a-manifest`, whichever dialect it is in.
    const other = document.remedy === undefined ? undefined : readIfValid(text);
    const isOther = other && other.value !== null && findObjects(other.value).objects.length === 0;
    return isOther ? { text, document: other } : { text, error: diagnose(text, document) };
  }
  const action = templateActionIn(document);
  return action === undefined ? { text, document } : { text, error: unrendered(countBreaks(text, action) + 1) };
}

/** Some templates are valid YAML: `{{ x }}` is a mapping whose key is a mapping, and `a-{{ x }}` is text. */
function templateActionIn(document: YamlDocument): number | undefined {
  const { text, value, warnings } = document;
  if (!textAt(value, ["kind"])) return undefined;
  const asKey = warnings.find(({ type, offset }) => type === "complex-key" && text.startsWith("{{", offset - 1));
  if (asKey || !textAt(value, ["metadata", "name"])?.includes("{{")) return asKey?.offset;
  return locate(document, ["metadata", "name"]).offset;
}

/** The parser says where it gave up. The cause is often plainer than its message, and on a line next to that. */
function diagnose(text: string, error: YamlError): ReadError {
  const { line, message } = error;
  if (error.overLimit) {
    const remedy = "Make the document simpler.";
    return { check: "limit", line, message: `This document is not read: ${message}.`, remedy };
  }
  const unreadable = (cause: string, remedy: string, at = line): ReadError => ({
    check: "syntax",
    line: at,
    message: `This document cannot be read: ${cause}.`,
    remedy,
  });
  if (error.remedy) return unreadable(message, error.remedy);

  const lines = text.split("\n", line + 1);
  for (const { pattern, cause, remedy } of FOREIGN_LINES) {
    const at = lines.findIndex((each) => pattern.test(each)) + 1;
    if (at) return unreadable(cause, remedy, at);
  }
  const nearby = (pattern: RegExp): number | undefined =>
    [line, line - 1, line + 1].find((number) => pattern.test(lines[number - 1] ?? ""));
  const action = lines.findIndex((each) => each.startsWith("{{")) + 1 || nearby(/\{\{/);
  if (action && readsFurther(maskTemplate(text).masked, line)) return unrendered(action);
  const tabbed = nearby(/^ *\t\s*\S/);
  if (tabbed && !/^\s*[{[]/.test(text)) return unreadable(TAB_AS_INDENTATION.cause, TAB_AS_INDENTATION.remedy, tabbed);
  const comment = lines.findIndex((each) => /^\s*\/[/*]/.test(each)) + 1;
  if (comment && /^\s*(\/[/*]|[{[])/.test(text)) return unreadable("JSON has no comments", "Remove them.", comment);
  if (message.includes("document separator") && /^\s*\{/.test(text) && /^\w+:/.test(lines[line - 1] ?? "")) {
    return unreadable("`---` is missing before this line", "Add a line with `---` between the two documents.");
  }
  if (message.includes("null byte")) {
    return unreadable("it holds null bytes, as UTF-16 without a byte order mark does", "Save the file as UTF-8.");
  }
  const control = message.includes("non-printable") ? controlCharacterIn(text) : undefined;
  if (control) return unreadable(control.cause, control.remedy, countBreaks(text, control.offset) + 1);
  const spaced = nearby(ODD_SPACE);
  const written = lines[(spaced ?? 0) - 1] ?? "";
  const hint = spaced
    ? ` The text here holds ${codePointAt(written, written.search(ODD_SPACE))}, which YAML reads as a letter, not as a space.`
    : "";
  return unreadable(message, `Fix the YAML at this line or the one before it.${hint}`);
}

/** Whether a changed text gets past the line at which the original failed. */
function readsFurther(text: string, line: number): boolean {
  const result = tryReadDocument(text);
  return !(result instanceof YamlError) || result.line > line;
}

function unrendered(line: number): ReadError {
  return {
    check: "syntax",
    line,
    message: "This looks like a chart template that was never rendered: it has `{{` where YAML is expected.",
    remedy:
      "Run the chart through `helm template` first, and use its output. If the braces are text, put them in quotes.",
  };
}

/** The parser holds a whole document's tokens at once, so an absurd one has to be refused before it starts. */
function estimateNodes(text: string): number {
  let nodes = 0;
  for (let position = 0; position < text.length; position++) {
    const character = text[position];
    if (character === ":" || character === "?") nodes += 2;
    else if (character === "," || character === "[" || character === "{") nodes++;
    else if (character === "-" && (text[position + 1] ?? "") <= " ") nodes++;
  }
  return nodes;
}
