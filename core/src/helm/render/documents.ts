import { HELM_HOOK } from "../../apiserver/deployer-keys.ts";
import { countBreaks } from "../../yaml/lines.ts";
import type { ChartError } from "../chart/error.ts";
import { StructReader } from "../chart/struct-reader.ts";
import { skipSpace } from "../functions/go-text.ts";
import { type OutputSection, SectionReader } from "./sections.ts";

/** One YAML document of a template's output. */
export interface OutputDocument {
  readonly source: string;
  readonly text: string;
  /** How many lines of the template's output come before it. */
  readonly linesBefore: number;
  readonly lineBreaks: number;
  readonly kind: string;
  /** Its `helm.sh/hook` annotation. */
  readonly hook: string | undefined;
}

export class InvalidOutput extends Error {
  constructor(
    message: string,
    readonly source: string,
    /** In the template's output, from 0. */
    readonly lineIndex: number,
    readonly code: ChartError["code"] = "invalid-output",
  ) {
    super(message);
  }
}

export interface SplitOutput {
  /** A byte string. */
  readonly output: string;
  readonly documents: readonly OutputDocument[];
  readonly sections: ReadonlyMap<string, OutputSection>;
}

/**
 * Helm cuts at every line that starts with `---`, without reading the YAML. `before` is from the same template's last
 * render. Throws `InvalidOutput`.
 */
export function splitOutput(source: string, output: string, before: SplitOutput | undefined): SplitOutput {
  if (before?.output === output) return before;
  const reader = new SectionReader(before?.sections);
  const documents: OutputDocument[] = [];
  let [start, end, lines] = [skipSpace(output, 0), 0, 0];
  if (output.startsWith("---", start)) start = skipSpace(output, start + 3);
  while (start < output.length) {
    lines += countBreaks(output.slice(end, start));
    const cut = output.indexOf("\n---", start);
    end = cut < 0 ? output.length : spaceStart(output, cut);
    const document = documentOf(reader.read(output.slice(start, end)), source, lines);
    documents.push(document);
    lines += document.lineBreaks;
    start = cut < 0 ? output.length : skipSpace(output, cut + 4);
  }
  return { output, documents, sections: reader.sections };
}

function spaceStart(text: string, end: number): number {
  let start = end;
  while (start > 0 && " \t\f\r\n".includes(text.charAt(start - 1))) start--;
  return start;
}

function documentOf(sections: readonly OutputSection[], source: string, linesBefore: number): OutputDocument {
  const [{ error, head: only }] = sections as [OutputSection];
  if (error)
    throw new InvalidOutput(error.message, source, linesBefore + error.line - 1, error.overLimit ? "limit" : undefined);
  const head = new StructReader(
    sections.length === 1 ? only : Object.assign({}, ...sections.map((section) => section.head)),
    (reason) => {
      throw new InvalidOutput(reason, source, linesBefore);
    },
  );
  const metadata = head.struct("metadata");
  // Helm reads these too, and fails if they have the wrong type.
  head.text("apiVersion");
  metadata.text("name");
  return {
    source,
    text: sections.reduce((text, section) => text + section.text, ""),
    linesBefore,
    lineBreaks: sections.reduce((count, section) => count + section.lineBreaks, 0),
    kind: head.text("kind"),
    hook: metadata.textMap("annotations")?.get(HELM_HOOK),
  };
}
