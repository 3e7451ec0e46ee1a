import { type LeftOut, readInputs, readSourceFiles, withoutDefaults } from "#core/share/inputs.ts";
import { child, listAt, textAt, type Value } from "#core/value/value.ts";
import { type Inputs, type Settings, settingsOf } from "../common/workspace.ts";
import type { RuleSetChoice, Snapshot } from "../state/replace.ts";
import { EMPTY_INPUTS } from "../state/workspace.ts";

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
export interface SavedTab extends Settings {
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
  /** The inputs that were replaced. Each has a record like the manifests', under its id. */
  readonly snapshots: readonly Omit<Snapshot, "inputs">[];
}

export interface SavedInputs {
  readonly inputs: Inputs;
  readonly leftOut: readonly LeftOut[];
}

export function writeRecord(record: object): string {
  return JSON.stringify({ version: STORAGE_VERSION, ...record });
}

export function writeInputs({ inputs, leftOut }: SavedInputs): string {
  const { files, against, profile, isExample, savesValues, unedited } = inputs;
  const shared = withoutDefaults({ ...inputs, leftOut });
  return writeRecord({ ...shared, files, against, profile, isExample, savesValues, unedited });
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
    ...settingsOf({ ...EMPTY_INPUTS, ...readInputs(record) }),
    snapshots: listAt(record, ["snapshots"]).map((snapshot) => ({
      id: textAt(snapshot, ["id"]) ?? "",
      label: textAt(snapshot, ["label"]) ?? "",
      replacedAt: Number(child(snapshot, "replacedAt")),
      ruleSet: readChoice(child(snapshot, "ruleSet")),
    })),
  };
}

function readChoice(choice: Value | undefined): RuleSetChoice | undefined {
  const rules = textAt(choice, ["rules"]);
  if (rules === undefined) return undefined;
  const [id, name, example] = ["id", "name", "example"].map((key) => textAt(choice, [key]));
  return { id: id ?? null, name: name || "Rules", rules, example };
}

export function readSavedInputs(text: string | null): SavedInputs | undefined {
  const record = readRecord(text);
  const shared = record === undefined ? undefined : readInputs(record);
  if (!shared) return undefined;
  const { leftOut = [], ...given } = shared;
  const inputs = {
    ...EMPTY_INPUTS,
    ...given,
    profile: textAt(record, ["profile"]),
    isExample: child(record, "isExample") === true,
    savesValues: child(record, "savesValues") === true,
    unedited: readSourceFiles(child(record, "unedited")),
  };
  return { inputs, leftOut };
}

function readRecord(text: string | null): Value | undefined {
  try {
    const record: Value = JSON.parse(text ?? "null");
    return child(record, "version") === STORAGE_VERSION ? record : undefined;
  } catch {
    return undefined;
  }
}
