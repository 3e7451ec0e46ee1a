import { clear, createStore, del, delMany, get, keys, set, type UseStore } from "idb-keyval";
import {
  KEY_PREFIX,
  RULE_SET_PREFIX,
  readRuleSet,
  readSavedInputs,
  readTab,
  type SavedInputs,
  type SavedRuleSet,
  type SavedTab,
  TAB_KEY,
  writeInputs,
  writeRecord,
} from "./format.ts";

// Where storage is blocked, reading finds nothing. Writing throws, and the caller tells the user.

/** Each tab saves inputs and snapshots of its own, and nothing says when a tab is closed for good. */
const RECORDS_KEPT = 30;

export interface ListedRuleSet extends SavedRuleSet {
  readonly id: string;
}

/** The latest first. */
export function listRuleSets(): ListedRuleSet[] {
  return orNothing(() => Object.keys(localStorage), [])
    .filter((key) => key.startsWith(RULE_SET_PREFIX))
    .flatMap((key) => loadRuleSet(key.slice(RULE_SET_PREFIX.length)) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

export function loadRuleSet(id: string): ListedRuleSet | undefined {
  const saved = readRuleSet(orNothing(() => localStorage.getItem(RULE_SET_PREFIX + id), null));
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
    readTab(orNothing(() => storage().getItem(TAB_KEY), null));
  return read(() => sessionStorage) ?? read(() => localStorage);
}

export function storeTab(tab: SavedTab): void {
  const record = writeRecord(tab);
  sessionStorage.setItem(TAB_KEY, record);
  localStorage.setItem(TAB_KEY, record);
}

export async function loadInputs(id: string): Promise<SavedInputs | undefined> {
  try {
    return readSavedInputs((await get<string>(id, manifestStore())) ?? null);
  } catch {
    return undefined;
  }
}

export async function storeInputs(id: string, saved: SavedInputs): Promise<void> {
  await set(id, writeInputs(saved), manifestStore());
  const others = (await keys(manifestStore())).filter((key) => key !== id);
  await delMany(others.slice(0, 1 - RECORDS_KEPT), manifestStore());
}

export async function dropInputs(id: string): Promise<void> {
  await del(id, manifestStore());
}

/** Other sites' pages may share the origin, so only our own keys go. */
export async function removeEverything(): Promise<void> {
  for (const storage of [localStorage, sessionStorage]) {
    for (const key of Object.keys(storage)) if (key.startsWith(KEY_PREFIX)) storage.removeItem(key);
  }
  await clear(manifestStore());
}

let database: UseStore | undefined;

function manifestStore(): UseStore {
  database ??= createStore("kubestamp", "manifests");
  return database;
}

function orNothing<T>(read: () => T, nothing: T): T {
  try {
    return read();
  } catch {
    return nothing;
  }
}
