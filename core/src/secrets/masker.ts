/** Finds known secret values in other text, without blanking the everyday words that Secrets hold too. */
import { getOrCreate } from "../value/maps.ts";
import { applyEdits, type TextEdit } from "../yaml/lines.ts";
import { credentialsIn, replaceCredentials } from "./addresses.ts";
import { spellingsOf } from "./encodings.ts";

export const DOTS = "••••••••";

/** A secret value, with the name under which it was found. */
export interface SecretText {
  readonly key: string;
  readonly text: string;
}

/** The text with dots, or another mark, for each secret value. It keeps its lines. */
export type Masker = (text: string, mark?: string) => string;

/** Whether a text is on show anyway, as an object's name is. */
export type IsPublic = (text: string) => boolean;

const CREDENTIAL = /pass|pwd|token|secret|credential|key/.source;
const CREDENTIAL_KEY = new RegExp(CREDENTIAL, "i");
/** `password: x`, `TOKEN=x`, `"apiKey": "x"`, and a variable's `name` with its `value`. */
const CREDENTIAL_ENTRY = new RegExp(
  `((?:${CREDENTIAL})[\\w.-]{0,40}\\\\?["']?(?:[\\t ]*[:=]|\\s+value:)[\\t ]*\\\\?["']?)([^\\s"'\`\\\\,;}]+)`,
  "gi",
);

const SHORTEST = 6;
const SWITCH = /^(?:true|false|yes|no|on|off|null|\d{0,3})$/i;
const WORDS = /^[A-Za-z][a-z]*(?:[ ._/-][A-Za-z][a-z]*)*$/;
const QUANTITY = /^v?\d[\d.]*(?:[mshd%]|[KMGT]i?)?$/;
/** As in a key or a certificate. */
const LONG_TOKEN = /[\w+/=-]{32,}/g;
const ONE_TOKEN = /^[\w+/-]*=*$/;

export function isCredentialKey(key: string): boolean {
  return CREDENTIAL_KEY.test(key);
}

/** `true` or `1` tells nobody anything, whatever it is called. */
export function isSwitch(text: string): boolean {
  return SWITCH.test(text);
}

/** Whether a text that turns up elsewhere is this very value, and not `admin`, `5432` or `production` by chance. */
export function isDistinctive({ key, text }: SecretText): boolean {
  if (text.length < SHORTEST) return false;
  if (!WORDS.test(text) && !QUANTITY.test(text)) return true;
  if (/^(?:password|secret)s?$/i.test(text)) return false;
  return text.length >= (isCredentialKey(key) ? 8 : 20);
}

/** The value, and the parts of it that may be quoted alone: the passwords in it, and what YAML makes of a broken one. */
function partsOf(secret: SecretText): SecretText[] {
  const text = secret.text.trim();
  if (ONE_TOKEN.test(text)) return [{ key: secret.key, text }];
  const inside = [
    ...credentialsIn(text).map((credentials) => credentials.replace(/^[^:]*:/, "")),
    ...[...text.matchAll(CREDENTIAL_ENTRY)].map(([, , value = ""]) => value),
    ...(text.match(LONG_TOKEN)?.filter((token) => /\d/.test(token)) ?? []),
  ];
  return [
    { key: secret.key, text },
    ...inside.map((part) => ({ key: "password", text: part })),
    ...(isCredentialKey(secret.key) ? wordsOf(secret) : []),
  ];
}

/** What YAML may take a short value apart into, where it lacks its quotes. */
export function wordsOf({ text }: SecretText): SecretText[] {
  const words = text.length < 200 ? text.split(/[\s"'`,:[\]{}]+/) : [];
  return words.map((word) => ({ key: "", text: word.replace(/^[!#%&*>@|]+|[!\\]+$/g, "") })).filter(isDistinctive);
}

export function createMasker(secrets: Iterable<SecretText>, isPublic: IsPublic = () => false): Masker {
  const everyday = new Set<string>();
  const index = new TextIndex();
  // A Secret's values come before and after the rules, and often again in other Secrets.
  const distinct = new Map([...secrets].map((secret) => [`${isCredentialKey(secret.key)} ${secret.text}`, secret]));
  for (const part of [...distinct.values()].flatMap(partsOf)) {
    if (isDistinctive(part) && !isPublic(part.text)) for (const spelling of spellingsOf(part.text)) index.add(spelling);
    else if (isCredentialKey(part.key) && !isSwitch(part.text) && !isPublic(part.text)) everyday.add(part.text);
  }
  return (text, mark = DOTS) => {
    const edits = index.find(text).map((found): TextEdit => {
      return { ...found, text: text.slice(found.start, found.end).replace(/\S[^\r\n]*/g, mark) };
    });
    const masked = replaceCredentials(applyEdits(text, edits), () => mark);
    if (everyday.size === 0) return masked;
    return masked.replace(CREDENTIAL_ENTRY, (entry, key, value) => (everyday.has(value) ? key + mark : entry));
  };
}

/** For text about which nothing else is known. */
export const maskAddresses: Masker = (text, mark = DOTS) => replaceCredentials(text, () => mark);

/** Only the first key of a `--set` that cannot be read, since nothing tells where its values end. */
export function maskAssignment(text: string): string {
  return text.replace(/^([\w.[\]\\/-]*.?)(.*)$/s, (_, key, rest) => key + (rest && DOTS));
}

interface Bucket {
  readonly texts: Set<string>;
  readonly lengths: Set<number>;
}

/** Many texts, searched for in one pass. A regular expression of thousands of them takes seconds to compile. */
class TextIndex {
  private readonly byStart = new Map<number, Bucket>();

  add(text: string): void {
    let hash = 0;
    for (let at = 0; at < SHORTEST; at++) hash = roll(hash, text.charCodeAt(at));
    const bucket = getOrCreate(this.byStart, hash, () => ({
      texts: new Set<string>(),
      lengths: new Set<number>(),
    }));
    bucket.texts.add(text);
    bucket.lengths.add(text.length);
  }

  find(text: string): { start: number; end: number }[] {
    const found: { start: number; end: number }[] = [];
    for (let at = 0, hash = 0; this.byStart.size > 0 && at < text.length; at++) {
      hash = roll(hash, text.charCodeAt(at));
      const bucket = this.byStart.get(hash);
      const start = at + 1 - SHORTEST;
      if (!bucket || start < 0) continue;
      const end = endOfMatch(bucket, text, start);
      if (end === start) continue;
      const last = found.at(-1);
      if (last && last.end >= start) last.end = Math.max(last.end, end);
      else found.push({ start, end });
    }
    return found;
  }
}

function endOfMatch({ texts, lengths }: Bucket, text: string, start: number): number {
  let longest = "";
  for (const length of lengths) {
    const part = text.slice(start, start + length);
    if (length > longest.length && texts.has(part)) longest = part;
  }
  // A message cuts a long value short.
  const cut = /^.{6,160}?(?=…)/s.exec(text.slice(start, start + 161))?.[0];
  if (cut && cut.length > longest.length && [...texts].some((each) => each.startsWith(cut))) longest = cut;
  return start + longest.length;
}

/** Five bits of each of the last six characters. */
function roll(hash: number, character: number): number {
  return ((hash << 5) | (character & 31)) & 0x3fffffff;
}
