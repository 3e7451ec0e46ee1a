import { type ExtractedText, extractYaml } from "../../manifest/extract-yaml.ts";
import { fixLayoutSpaces, hasOddLayout, ODD_SPACE } from "../../manifest/spaces.ts";
import { readIfValid } from "../../yaml/read.ts";

const OPENING_KEY = /^[ \t\u00a0]*(?:version|layers|rules|customPlaces):/m;
const FINAL_SEPARATOR = /(?<=\n)---\s*$/;

/** Rules travel through chats and wikis as manifests do, and pick up the same fences, margins and no-break spaces. */
export function cleanRuleText(raw: string): ExtractedText {
  const { text, ...rest } = extractYaml(raw, OPENING_KEY);
  const extracted = { ...rest, text: text.replace(FINAL_SEPARATOR, "") };
  if (!ODD_SPACE.test(extracted.text)) return extracted;
  const document = readIfValid(extracted.text);
  const isBroken = !document || hasOddLayout(document);
  return isBroken ? { ...extracted, text: fixLayoutSpaces(extracted.text) } : extracted;
}
