import { existsSync } from "node:fs";
import { LIMITS, Refusal } from "../src/limits.ts";
import type { SourceFile } from "../src/manifest/model.ts";
import { isLink } from "../src/share/link.ts";
import { readTextFile, UnusableInput } from "./files.ts";
import { oneLineRules } from "./one-line-rules.ts";
import type { RuleOptions } from "./options.ts";
import { notice } from "./output.ts";

const LINK_NAME = "<link>";

/** The rule files in the order of their layers: each `-r`, then the one-line rules. */
export async function readRules({ rules = [], annotateKind = [], labelKind = [] }: RuleOptions): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  for (const source of rules) {
    const isAddress = (isLink(source) || /^https?:\/\//i.test(source)) && !existsSync(source);
    files.push(isAddress ? await readLink(source) : await readTextFile(source, LIMITS.ruleFileBytes));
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

/** Takes the rules alone: a link must not be able to switch a pipeline's checks off. Nothing is ever fetched. */
async function readLink(link: string): Promise<SourceFile> {
  const { decodeLink } = await import("../src/share/decode-link.ts");
  try {
    const { rules, ...rest } = decodeLink(link);
    const unused = Object.entries(rest).flatMap(([key, value]) => (value ? [key] : []));
    if (unused.length > 0)
      notice(`kubestamp: -r takes a link's rules only. This one also holds: ${unused.join(", ")}.`);
    return { name: LINK_NAME, text: rules };
  } catch (error) {
    throw error instanceof Refusal ? new UnusableInput("invalid-rules", LINK_NAME, error.message) : error;
  }
}
