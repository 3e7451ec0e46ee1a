import { LIMITS } from "../limits.ts";
import { textAt } from "../value/value.ts";
import type { YamlDocument } from "../yaml/document.ts";
import { YamlError } from "../yaml/error.ts";
import { countBreaks } from "../yaml/lines.ts";
import { readDocument } from "../yaml/read.ts";
import { hasOddSpaces, mendSpaces } from "./spaces.ts";

export interface Fault {
  readonly check: "syntax" | "limit";
  /** From 1, in the section. */
  readonly line: number;
  readonly message: string;
  readonly remedy: string;
}

/** One document's text, read. `text` differs from what was given only where no-break spaces were mended. */
export type Reading =
  | { readonly text: string; readonly document: YamlDocument; readonly fault?: undefined }
  | { readonly text: string; readonly document?: undefined; readonly fault: Fault };

export const TOO_MANY_VALUES = {
  check: "limit",
  message: `The input holds more than the limit of ${LIMITS.nodes.toLocaleString("en")} keys, values or lines.`,
  remedy: "Split it, and run each part on its own.",
} as const;

export function readSection(text: string): Reading {
  if (text.length > LIMITS.nodes / 2 && estimateNodes(text) > LIMITS.nodes)
    return { text, fault: { ...TOO_MANY_VALUES, line: 1 } };
  const reading = read(text);
  if (!hasOddSpaces(text) || !/kind["']?:/.test(text)) return reading;
  const mended = mendSpaces(text, reading.document && contentTest(reading.document));
  const second = mended === text ? reading : read(mended);
  return second.document ? second : reading;
}

function read(text: string): Reading {
  try {
    const document = readDocument(text);
    const bracesAsKey = document.oddities.some(
      ({ type, offset }) => type === "complex-key" && text.startsWith("{{", offset - 1),
    );
    const bracesInName = textAt(document.value, ["metadata", "name"])?.includes("{{");
    return (bracesAsKey || bracesInName) && textAt(document.value, ["kind"])
      ? { text, fault: unrendered(text) }
      : { text, document };
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    return { text, fault: diagnose(text, error) };
  }
}

function diagnose(text: string, error: YamlError): Fault {
  const { line, message } = error;
  if (error.overLimit) {
    return {
      check: "limit",
      line,
      message: `This document is not read: ${message}.`,
      remedy: "Make the document simpler.",
    };
  }
  const lines = text.split("\n", line + 1);
  const nearby = lines.slice(Math.max(0, line - 2));
  if (nearby.some((each) => each.includes("{{")) || /^\{\{/m.test(text)) return unrendered(text);
  const fault = (cause: string, remedy: string, at = line): Fault => ({
    check: "syntax",
    line: at,
    message: `This document cannot be read: ${cause}.`,
    remedy,
  });
  const tabbed = nearby.findIndex((each) => /^ *\t\s*[^\s#]/.test(each));
  if (tabbed !== -1 && !/^\s*[{[]/.test(text)) {
    return fault("a line is indented with a tab", "Indent with spaces.", Math.max(1, line - 1) + tabbed);
  }
  if (/^\s*(\/\/|\/\*)/m.test(lines.join("\n")) && /^\s*(\/[/*]|[{[])/.test(text)) {
    return fault("JSON has no comments", "Remove them.", lines.findIndex((each) => /^\s*\/[/*]/.test(each)) + 1);
  }
  if (message.includes("null byte")) {
    return fault("it holds null bytes, as UTF-16 without a byte order mark does", "Save the file as UTF-8.");
  }
  return fault(message, "Mend the YAML at this line or the one before it.");
}

function unrendered(text: string): Fault {
  return {
    check: "syntax",
    line: countBreaks(text, text.indexOf("{{")) + 1,
    message: "This looks like a chart template that was never rendered: it has `{{` where YAML is expected.",
    remedy: "Run the chart through `helm template` first, and use its output.",
  };
}

/** Answers for ascending offsets whether they lie inside a quoted or block scalar. */
function contentTest({ layout }: YamlDocument): (offset: number) => boolean {
  const holdsText = ["single", "double", "literal", "folded"];
  let node = 0;
  return (offset) => {
    while (node < layout.size && (!holdsText.includes(layout.kind(node)) || layout.end(node) <= offset)) node++;
    return node < layout.size && layout.start(node) < offset;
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
