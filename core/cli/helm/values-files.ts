import { type ValuesFile, valuesFileWarnings } from "../../src/helm/index.ts";
import { LIMITS } from "../../src/limits.ts";
import { isUtf16 } from "../../src/manifest/index.ts";
import { memoize } from "../../src/value/index.ts";
import { decodeFile, readBytes } from "../files.ts";
import { notice } from "../output.ts";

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
  for (const warning of valuesFileWarnings({ ...file, isUtf16: isUtf16(bytes) })) notice(`warning: ${warning}`);
  return file;
}
