import { count } from "#core/findings/words.ts";
import { Refusal } from "#core/limits.ts";
import type { SourceFile } from "#core/manifest/model.ts";
import { isLink } from "#core/share/link.ts";
import { openLink } from "../share/open-link.ts";
import { notifyFailure } from "../state/notices.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { keepRules, openRules } from "../storage/rule-sets.ts";
import { readFiles } from "../ui/read-files.ts";

/** The name of manifests that came from no file. */
export const PASTED = "pasted.yaml";

export function openManifests(files: readonly SourceFile[]): void {
  const [first] = files;
  if (!first) return;
  if (files.length > 1) replaceWorkspace({ files }, `Opened ${count(files.length, "file")}.`);
  else if (isRuleFile(first.text))
    openRules(keepRules(first.name, first.text), `Opened \`${first.name}\` as the rules.`);
  else replaceWorkspace({ files }, `Opened \`${first.name}\`.`);
}

/** Pasted text is taken for what it is: a share link, a rule file, or else manifests. */
export function openPasted(text: string): void {
  if (/^\s*https?:\S+\s*$/.test(text) && isLink(text.trim())) {
    openLink(text).catch((error) => notifyFailure("The link was not opened", error));
  } else if (isRuleFile(text)) openRules(keepRules("Pasted rules", text), "Opened the pasted text as the rules.");
  else replaceWorkspace({ files: [{ name: PASTED, text }] }, "The pasted text replaced the manifests.");
}

export async function openFiles(files: readonly File[] | Promise<readonly File[]>): Promise<void> {
  try {
    const found = await files;
    if (found.length === 0) throw new Refusal("The folder has no `.yaml`, `.yml` or `.json` file.");
    openManifests(await readFiles(found));
  } catch (error) {
    notifyFailure("Nothing was opened", error);
  }
}

/** A ClusterRole has `rules` at its top too, but beside a `kind`. */
function isRuleFile(text: string): boolean {
  return /^(rules|layers):/m.test(text) && !/^["']?(kind|apiVersion)\b/m.test(text);
}
