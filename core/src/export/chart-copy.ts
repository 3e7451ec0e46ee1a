import { code, enumerate } from "../findings/words.ts";
import { neededFiles } from "../helm/chart/needed-files.ts";
import { decodeBytes } from "../manifest/decode.ts";
import { createMasker, maskAddresses, type SecretText } from "../secrets/masker.ts";
import { leavesOf } from "../secrets/texts.ts";
import type { Mapping } from "../value/value.ts";
import type { ExportNote } from "./model.ts";

const MAX_NAMED = 5;

/** What an export copies of a chart: what a render needs, less the files that repeat one of the user's secret values. */
export function filesToCopy(
  all: ReadonlyMap<string, Uint8Array>,
  values: Mapping,
  secrets: readonly SecretText[],
): { files: Map<string, Uint8Array>; notes: ExportNote[] } {
  const read = (path: string): Uint8Array => all.get(path) ?? new Uint8Array();
  const texts = leavesOf(values).map(({ text }) => `: ${text}`);
  const needed = neededFiles([...all.keys()], read, texts.join("\n"));
  const mask = createMasker(secrets);
  const holdsSecret = (path: string): boolean => {
    const text = decodeBytes(read(path));
    // Every masker hides the credentials in an address, such as a manual's example.
    return mask(text) !== maskAddresses(text);
  };
  const leaking = secrets.length > 0 ? [...needed.keys()].filter(holdsSecret) : [];
  const files = new Map(
    [...all].filter(([path]) => needed.get(path) === "helm" || (needed.has(path) && !leaking.includes(path))),
  );
  const about = (paths: string[], severity: ExportNote["severity"], say: (names: string) => string): ExportNote[] =>
    paths.length > 0 ? [{ severity, message: say(enumerate(paths.map(code), MAX_NAMED)) }] : [];
  const notes = [
    ...about(
      leaking.filter((path) => needed.get(path) === "helm"),
      "warning",
      (names) => `The chart itself has one of your secret values, in ${names}. Take it out before you commit the copy.`,
    ),
    ...about(
      leaking.filter((path) => needed.get(path) === "templates"),
      "warning",
      (names) =>
        `The copy of the chart lacks ${names}, because of a secret value. A template may read that, so supply it wherever kustomize runs.`,
    ),
    ...about(
      [...all.keys()].filter((path) => !files.has(path) && !needed.has(path)),
      "note",
      (names) => `The copy of the chart leaves out what no template names: ${names}.`,
    ),
  ];
  return { files, notes };
}
