import { orRefusal, Refusal } from "../../limits.ts";
import type { SourceFile } from "../../manifest/model.ts";
import { countBreaks } from "../../yaml/lines.ts";
import { valuesDocuments } from "../values-file.ts";

/** A line that is more than a marker or a comment. */
const CONTENT_LINE = /^(?!\.\.\.\s*(?:#.*)?$)[ \t]*[^#\s]/m;

/** Sentences on where the user's own helm may not read a values file as kubestamp does, or as the user means it. */
export function valuesFileWarnings({ name, text, isUtf16 }: SourceFile): string[] {
  const read = orRefusal(() => valuesDocuments(text, name));
  // The render reports a file that cannot be read.
  const documents = read instanceof Refusal ? [] : read;
  return [
    isUtf16 && `${name} is UTF-16, which Helm 4 may refuse or misread. Save it as UTF-8 before you deploy.`,
    documents.slice(1).some(({ document }) => document.value !== null) &&
      `${name} has several YAML documents. Helm 4 merges them, but Helm 3 reads only the first.`,
    ...documents.map(({ document, start, unread }) => {
      const offset = unread.search(CONTENT_LINE);
      const line = countBreaks(text, start + document.text.length + offset) + 1;
      return (
        offset !== -1 && `${name}:${line}: the YAML document has ended before this line, so Helm does not read on.`
      );
    }),
  ].filter((warning) => typeof warning === "string");
}
