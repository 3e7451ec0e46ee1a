import { existsSync } from "node:fs";
import { LIMITS } from "../src/limits.ts";
import type { SourceFile } from "../src/manifest/index.ts";
import { isLink } from "../src/share/index.ts";
import { readTextFile } from "./files.ts";
import { oneLineRules } from "./one-line-rules.ts";
import type { RuleOptions } from "./options.ts";
import { notice } from "./output.ts";

/** The rule files in the order of their layers: each `-r`, then the one-line rules. */
export async function readRules({ rules = [], annotateKind = [], labelKind = [] }: RuleOptions): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  for (const source of rules) {
    const isAddress = (isLink(source) || /^https?:\/\//i.test(source)) && !existsSync(source);
    files.push(
      isAddress ? (await import("./rules-link.ts")).readLink(source) : await readTextFile(source, LIMITS.ruleFileBytes),
    );
  }
  for (const { name, text } of files)
    if (text.trim() === "") notice(`kubestamp: ${name} is empty, so it changes nothing.`);
  const flags = [
    ...labelKind.map((text) => ({ field: "labels" as const, text })),
    ...annotateKind.map((text) => ({ field: "annotations" as const, text })),
  ];
  if (flags.length > 0) files.push({ name: "<command line>", text: oneLineRules(flags) });
  return files;
}
