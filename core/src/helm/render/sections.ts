import { isMapping, type Value } from "../../value/value.ts";
import { YamlError } from "../../yaml/error.ts";
import { countBreaks } from "../../yaml/lines.ts";
import { readFirstDocument } from "../first-document.ts";
import { decodeUtf8 } from "../template/bytes.ts";

/** A YAML document of the output, or some of its top-level entries. */
export interface OutputSection {
  readonly text: string;
  readonly lineBreaks: number;
  /** Without the entries that Helm does not look at. */
  readonly head: Value;
  readonly error?: YamlError;
}

const SMALLEST_TO_CUT = 4096;

/**
 * Helm reads all output as YAML, which takes longer than the templates do. But other values mostly change a few labels
 * of a large object, so that is read by its top-level entries, and those of the render before are not read again.
 */
export class SectionReader {
  readonly sections = new Map<string, OutputSection>();

  constructor(private readonly before: ReadonlyMap<string, OutputSection> | undefined) {}

  /** For a byte string. The result has one section, unless all of them are sound. */
  read(document: string): OutputSection[] {
    const parts = document.length < SMALLEST_TO_CUT ? [] : topLevelEntries(document);
    const sections = parts.map((part) => this.section(part));
    // An alias, or a string that goes on in the first column, is an error only in the part.
    const areSound = sections.every(({ head, error }) => !error && (head === null || isMapping(head)));
    return sections.length > 0 && areSound ? sections : [this.section(document)];
  }

  private section(bytes: string): OutputSection {
    const section = this.before?.get(bytes) ?? readSection(bytes);
    this.sections.set(bytes, section);
    return section;
  }
}

/** None unless the document is a plain block mapping. */
function topLevelEntries(document: string): string[] {
  const starts = [0];
  for (const { index } of document.matchAll(/\n[a-zA-Z.]/g)) starts.push(index + 1);
  const parts = starts.map((start, index) => document.slice(start, starts[index + 1]));
  const opensPlainly = /^[a-zA-Z]/.test(document) || !/^[ \t]*[^#\s]/m.test(parts[0] ?? "");
  return opensPlainly && !parts.some((part) => part.startsWith(".")) ? parts : [];
}

function readSection(bytes: string): OutputSection {
  const text = decodeUtf8(bytes);
  const lineBreaks = countBreaks(text);
  try {
    checkEncoding(text, bytes);
    // The quick reader wants a line break at the end.
    const value = readFirstDocument(text.endsWith("\n") ? text : `${text}\n`).value;
    const isRead = ([key]: [string, Value]): boolean => /^(?:apiVersion|kind|metadata)$/i.test(key);
    return {
      text,
      lineBreaks,
      head: isMapping(value) ? Object.fromEntries(Object.entries(value).filter(isRead)) : value,
    };
  } catch (error) {
    if (error instanceof YamlError) return { text, lineBreaks, head: null, error };
    throw error;
  }
}

function checkEncoding(text: string, bytes: string): void {
  const replaced = text.indexOf("\ufffd");
  if (replaced >= 0 && !bytes.includes("\xef\xbf\xbd"))
    throw new YamlError("it has bytes that are not UTF-8", text, replaced);
}
