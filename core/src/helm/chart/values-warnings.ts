import type { SourceFile } from "../../manifest/model.ts";
import { splitDocuments } from "../../manifest/split.ts";

/** A line of a YAML document that is more than a marker or a comment. */
const CONTENT_LINE = /^(?!---|\.\.\.|%)[ \t]*[^#\s]/m;

/** Sentences on where the user's own helm may not read a values file as kubestamp does. */
export function valuesFileWarnings({ name, text, isUtf16 }: SourceFile): string[] {
  const documents = [...splitDocuments(text)].filter((document) => CONTENT_LINE.test(document));
  return [
    isUtf16 && `${name} is UTF-16, which Helm 4 may refuse or misread. Save it as UTF-8 before you deploy.`,
    documents.length > 1 && `${name} has several YAML documents. Helm 4 merges them, but Helm 3 reads only the first.`,
  ].filter((warning) => typeof warning === "string");
}
