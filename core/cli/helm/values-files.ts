import type { ValuesFile } from "../../src/helm/chart/user-values.ts";
import { LIMITS } from "../../src/limits.ts";
import { splitDocuments } from "../../src/manifest/split.ts";
import { memoize } from "../../src/value/memoize.ts";
import { decodeFile, readBytes } from "../files.ts";
import { notice } from "../output.ts";

/** A line of a YAML document that is more than a marker or a comment. */
const CONTENT_LINE = /^(?!---|\.\.\.|%)[ \t]*[^#\s]/m;

/** Only helm fetches a values file. */
export function isUrl(path: string): boolean {
  return /^[a-z][\w+.-]+:\/\//i.test(path);
}

/** The `-f` files, each read once, since it may be a pipe. One that is named by a URL has no text. */
export const readValuesFiles = memoize(async (paths: readonly string[]): Promise<ValuesFile[]> => {
  const files: ValuesFile[] = [];
  for (const path of paths) files.push(isUrl(path) ? { name: path, text: "" } : await readValuesFile(path));
  return files;
});

/** Warns where the user's own helm may not read the file as kubestamp does. */
async function readValuesFile(path: string): Promise<ValuesFile> {
  const bytes = await readBytes(path, LIMITS.inputBytes);
  const file = decodeFile(path, bytes);
  if (bytes[0] === 0xff || bytes[0] === 0xfe) {
    notice(`warning: ${file.name} is UTF-16, which Helm 4 may refuse or misread. Save it as UTF-8 before you deploy.`);
  }
  if ([...splitDocuments(file.text)].filter((document) => CONTENT_LINE.test(document)).length > 1) {
    notice(`warning: ${file.name} has several YAML documents. Helm 4 merges them, but Helm 3 reads only the first.`);
  }
  return file;
}
