import { LAST_APPLIED } from "../kinds/keys.ts";
import type { Path } from "../value/path.ts";
import { setAt } from "../value/update.ts";
import { child, isList, isMapping, textAt, type Value } from "../value/value.ts";
import { formatYaml } from "../yaml/format.ts";
import type { Input, Section } from "./model.ts";
import { readManifests } from "./read.ts";

const LAST_APPLIED_PATH = ["metadata", "annotations", LAST_APPLIED];
const MENTIONS_SECRET = /kind\\?["']?\s*:\s*\\?["']?Secret(?:List)?\b/;
const SECRET_DATA_KEY = /^[#\t -]*(?:data|stringData):/m;
const COMMENTED_ENTRY = /^[\t ]*#[#\t ]*(?!Source:)[\w.-]+:[\t ]+\S/m;

/** Where a value holds Secret values: in Secrets at any depth, their last-applied copies, and texts that hold a Secret. */
export function secretPaths(root: Value): Path[] {
  const paths: Path[] = [];
  const path: (string | number)[] = [];
  const visit = (value: Value, inSecretList: boolean): void => {
    if (typeof value === "string") {
      if (MENTIONS_SECRET.test(value) && /\b(data|stringData)\\?["']?\s*:/.test(value)) paths.push([...path]);
      return;
    }
    if (!isMapping(value) && !isList(value)) return;
    const isSecret = isMapping(value) && (inSecretList || child(value, "kind") === "Secret");
    for (const [key, item] of isList(value) ? value.entries() : Object.entries(value)) {
      path.push(key);
      if (!isSecret || (key !== "data" && key !== "stringData")) {
        visit(item, isList(value) ? inSecretList : key === "items" && child(value, "kind") === "SecretList");
      } else if (isMapping(item)) {
        for (const name of Object.keys(item)) if (item[name] !== "" && item[name] !== null) paths.push([...path, name]);
      } else if (item !== null) paths.push([...path]);
      path.pop();
    }
    if (isSecret && textAt(value, LAST_APPLIED_PATH)) paths.push([...path, ...LAST_APPLIED_PATH]);
  };
  visit(root, false);
  return paths;
}

/** A document that cannot be read counts if it mentions a Secret. So does one with a repeated key, which may hide a value. */
function sectionHoldsSecrets({ text, document }: Section): boolean {
  if (!text.includes("Secret")) return false;
  if (!document || document.warnings.length > 0) return MENTIONS_SECRET.test(text);
  return secretPaths(document.value).length > 0 || commentsHoldSecret(text);
}

/** A Secret, or an entry of one, that is commented out. */
function commentsHoldSecret(text: string): boolean {
  return MENTIONS_SECRET.test(text) && SECRET_DATA_KEY.test(text) && COMMENTED_ENTRY.test(text);
}

export function holdsSecrets(input: Input): boolean {
  return input.files.some((file) => file.sections.some(sectionHoldsSecrets));
}

/** The text with every Secret value emptied. Such documents are reprinted, because a comment may hold an old value. */
export function withoutSecrets(text: string): string {
  const sections = readManifests([{ name: "", text }]).files.flatMap((file) => file.sections);
  const cleaned = sections.map((section) => {
    if (!sectionHoldsSecrets(section)) return section.text;
    const opening = `---\n${/^# Source: .*\n/m.exec(section.text)?.[0] ?? ""}`;
    if (!section.document) return `${opening}# A Secret that could not be read was left out.\n`;
    const { value } = section.document;
    if (value === null) return `${opening}# A Secret that was commented out was left out.\n`;
    return opening + formatYaml(secretPaths(value).reduce<Value>((emptied, path) => setAt(emptied, path, ""), value));
  });
  // A JSON stream has no markers, and what follows a document that was reprinted needs one.
  const anyChanged = cleaned.some((part, index) => part !== sections[index]?.text);
  return cleaned
    .map((part) => (anyChanged && !part.startsWith("---") ? `---\n${part.replace(/\n?$/, "\n")}` : part))
    .join("");
}
