import type { Run } from "../run.ts";
import { detectChart, detectNamespace, detectRelease } from "./detect.ts";

export type ReleaseRun = Pick<Run, "input" | "request">;

/** A word that a POSIX shell reads as this very text. */
export function shellQuote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The command that renders the input's release again with one more values file. What is unknown stands in capitals. */
export function templateCommand({ input, request }: ReleaseRun, valuesFile: string, flags: string[] = []): string {
  const version = detectChart(input)?.version;
  const namespace = request.namespace || detectNamespace(input);
  const words = [
    ...["helm", "template", detectRelease(input)?.replace(/^-+/, "") || "RELEASE", "CHART"],
    ...(version ? ["--version", version] : []),
    ...(namespace ? ["-n", namespace] : []),
    ...["-f", "YOUR-VALUES.yaml", "-f", valuesFile, ...flags],
  ];
  return words.map(shellQuote).join(" ");
}
