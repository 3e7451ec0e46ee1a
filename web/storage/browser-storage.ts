import { clear, createStore, delMany, get, keys, set } from "idb-keyval";
import { once } from "#core/value/index.ts";
import type { FlatInputs } from "../common/flat-input.ts";
import type { Settings } from "../common/input.ts";
import {
  inputRecord,
  KEY_COOKIE,
  KEY_PREFIX,
  RULE_SET_PREFIX,
  readRecord,
  ruleSetRecord,
  type SavedRuleSet,
  type SavedTab,
  TAB_KEY,
  tabRecord,
  writeRecord,
} from "./format.ts";

// Where storage is blocked, reading finds nothing. Writing throws, and the caller tells the user.

/** Each tab saves inputs and snapshots of its own, and nothing says when a tab is closed for good. */
const RECORDS_KEPT = 30;

const manifestStore = once(() => createStore("kubestamp", "manifests"));

export type ListedRuleSet = SavedRuleSet & { readonly id: string };

/** The latest first. */
export function listRuleSets(): ListedRuleSet[] {
  return storedKeys()
    .filter((key) => key.startsWith(RULE_SET_PREFIX))
    .flatMap((key) => loadRuleSet(key.slice(RULE_SET_PREFIX.length)) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

export function loadRuleSet(id: string): ListedRuleSet | undefined {
  const saved = readRecord(ruleSetRecord, () => localStorage.getItem(RULE_SET_PREFIX + id));
  return saved && { id, ...saved };
}

export function storeRuleSet(id: string, name: string, rules: string): void {
  localStorage.setItem(RULE_SET_PREFIX + id, writeRecord({ name, rules, savedAt: Date.now() }));
}

export function removeRuleSet(id: string): void {
  localStorage.removeItem(RULE_SET_PREFIX + id);
}

/** This tab's own, and for a new tab that of the tab that was used last. */
export function loadTab(): SavedTab | undefined {
  const read = (storage: () => Storage): SavedTab | undefined =>
    readRecord(tabRecord, () => storage().getItem(TAB_KEY));
  return read(() => sessionStorage) ?? read(() => localStorage);
}

export function storeTab(tab: Omit<SavedTab, keyof Settings> & Settings): void {
  const record = writeRecord(tab);
  sessionStorage.setItem(TAB_KEY, record);
  localStorage.setItem(TAB_KEY, record);
}

export async function loadInputs(id: string): Promise<FlatInputs | undefined> {
  try {
    const text = await get<string>(id, manifestStore());
    return readRecord(inputRecord, () => text);
  } catch {
    return undefined;
  }
}

export function listInputs(): Promise<string[]> {
  return keys(manifestStore());
}

export async function storeInputs(id: string, inputs: FlatInputs): Promise<void> {
  await set(id, writeRecord(inputs), manifestStore());
  const others = (await listInputs()).filter((key) => key !== id);
  await delMany(others.slice(0, 1 - RECORDS_KEPT), manifestStore());
}

/** Other sites' pages may share the origin, so only our own keys go. */
export async function removeEverything(): Promise<void> {
  for (const storage of [localStorage, sessionStorage]) {
    for (const key of Object.keys(storage)) if (key.startsWith(KEY_PREFIX)) storage.removeItem(key);
  }
  // biome-ignore lint/suspicious/noDocumentCookie: a page on plain HTTP has no `cookieStore`.
  document.cookie = `${KEY_COOKIE}=; Max-Age=0`;
  await clear(manifestStore());
}

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
