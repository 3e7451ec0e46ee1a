import { readFileSync } from "node:fs";
import type { CheckName } from "../src/findings/catalog.ts";
import type { Finding } from "../src/findings/finding.ts";
import { type PreviewRequest, preview } from "../src/run/preview.ts";

/** A change to put to the API server. `@@FILL:c:N@@` in a manifest stands for N times the character c. */
export interface ServerCase {
  readonly id: string;
  /** What must be installed first, such as a CRD. */
  readonly context: string | null;
  /** Null on a first install. */
  readonly before: string | null;
  readonly after: string;
  readonly serverSide?: boolean;
}

/** A case with the verdict of kube-apiserver 1.34. `e2e/apiserver/recheck-verdicts` asks it again. */
export interface RecordedCase extends ServerCase {
  readonly title: string;
  readonly verdict: "accepted" | "rejected";
  readonly class: CheckName | null;
}

export const CASE_FILES = ["cases.jsonl", "further-cases.jsonl"];

export function readCases(file: string): RecordedCase[] {
  const text = readFileSync(new URL(`fixtures/apiserver/${file}`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export function expand(text: string): string {
  return text.replace(/@@FILL:(.):(\d+)@@/gu, (_, character, count) => character.repeat(Number(count)));
}

/** The errors for a case, with `after` as the input and `before` as what is deployed, unless `options` differ. */
export function errorsFor(sample: ServerCase, options: Partial<PreviewRequest> = {}, input = sample.after): Finding[] {
  const { context, before, serverSide } = sample;
  const files = [context ?? "", expand(input)].map((text, index) => ({ name: `${index}.yaml`, text }));
  const deployed = before === null ? { firstInstall: true } : { against: expand(before) };
  const { findings } = preview({ files, serverSide, ...deployed, ...options });
  return findings.filter(({ severity }) => severity === "error");
}
