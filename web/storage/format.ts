import type { SourceFile } from "#core/manifest/model.ts";
import { child, listAt, textAt, type Value } from "#core/value/value.ts";

/** docs/page.md describes these records. Every later release must read them: add fields, never change one. */
export const STORAGE_VERSION = 1;

export const KEY_PREFIX = "kubestamp.";
export const RULE_SET_PREFIX = `${KEY_PREFIX}rule-set.`;
export const TAB_KEY = `${KEY_PREFIX}tab`;

export interface SavedRuleSet {
  readonly name: string;
  readonly rules: string;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
}

/** What one tab shows. */
export interface SavedTab {
  /** The id of the rule set on show, or null for rules that are not saved, such as an untouched example's. */
  readonly ruleSet: string | null;
  readonly name: string;
  /** The text, for when no rule set holds it. */
  readonly rules: string;
  /** The id of the example that the rules started from. */
  readonly example?: string;
  /** The id of the saved manifests, or null if there are none. */
  readonly manifests: string | null;
  /** Whether the tab had manifests that were not saved, because they hold Secret values. */
  readonly withheld: boolean;
  readonly namespace: string;
  readonly firstInstall: boolean;
  readonly serverSide: boolean;
}

export interface SavedManifests {
  readonly files: readonly SourceFile[];
  readonly against: readonly SourceFile[];
  /** The text of a chart profile. */
  readonly profile: string | undefined;
  readonly isExample: boolean;
}

export function writeRecord(record: SavedRuleSet | SavedTab | SavedManifests): string {
  return JSON.stringify({ version: STORAGE_VERSION, ...record });
}

// A reader gives undefined for a record that is missing, damaged or from a newer version.

export function readRuleSet(text: string | null): SavedRuleSet | undefined {
  const record = readRecord(text);
  const rules = textAt(record, ["rules"]);
  if (rules === undefined) return undefined;
  const savedAt = child(record, "savedAt");
  return { name: textAt(record, ["name"]) || "Rules", rules, savedAt: typeof savedAt === "number" ? savedAt : 0 };
}

export function readTab(text: string | null): SavedTab | undefined {
  const record = readRecord(text);
  if (record === undefined) return undefined;
  return {
    ruleSet: textAt(record, ["ruleSet"]) ?? null,
    name: textAt(record, ["name"]) || "Rules",
    rules: textAt(record, ["rules"]) ?? "",
    example: textAt(record, ["example"]),
    manifests: textAt(record, ["manifests"]) ?? null,
    withheld: child(record, "withheld") === true,
    namespace: textAt(record, ["namespace"]) ?? "",
    firstInstall: child(record, "firstInstall") === true,
    serverSide: child(record, "serverSide") === true,
  };
}

export function readManifestsRecord(text: string | null): SavedManifests | undefined {
  const record = readRecord(text);
  if (record === undefined) return undefined;
  return {
    files: filesAt(record, "files"),
    against: filesAt(record, "against"),
    profile: textAt(record, ["profile"]),
    isExample: child(record, "isExample") === true,
  };
}

/** Unique, and in order of time when sorted. `crypto.randomUUID` is missing on a page served over plain HTTP. */
export function newId(): string {
  return `${Date.now().toString(36).padStart(9, "0")}-${Math.random().toString(36).slice(2, 10)}`;
}

function readRecord(text: string | null): Value | undefined {
  try {
    const record: Value = JSON.parse(text ?? "null");
    return child(record, "version") === STORAGE_VERSION ? record : undefined;
  } catch {
    return undefined;
  }
}

function filesAt(record: Value, key: string): SourceFile[] {
  return listAt(record, [key]).map((file) => ({
    name: textAt(file, ["name"]) ?? "",
    text: textAt(file, ["text"]) ?? "",
  }));
}
