import { clear, createStore, del, delMany, get, keys, set, type UseStore } from "idb-keyval";
import {
  KEY_PREFIX,
  RULE_SET_PREFIX,
  readManifestsRecord,
  readRuleSet,
  readTab,
  type SavedManifests,
  type SavedRuleSet,
  type SavedTab,
  TAB_KEY,
  writeRecord,
} from "./format.ts";

// Where storage is blocked, reading finds nothing. Writing throws, and the caller tells the user.

/** Each tab saves manifests of its own, and nothing says when a tab is closed for good. */
const MANIFESTS_KEPT = 10;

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

export function dropRuleSet(id: string): void {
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

export async function loadManifests(id: string): Promise<SavedManifests | undefined> {
  try {
    return readManifestsRecord((await get<string>(id, manifestStore())) ?? null);
  } catch {
    return undefined;
  }
}

export async function storeManifests(id: string, manifests: SavedManifests): Promise<void> {
  await set(id, writeRecord(manifests), manifestStore());
  const others = (await keys(manifestStore())).filter((key) => key !== id);
  await delMany(others.slice(0, 1 - MANIFESTS_KEPT), manifestStore());
}

export async function dropManifests(id: string): Promise<void> {
  await del(id, manifestStore());
}

/** Other sites' pages may share the origin, so only our own keys go. */
export async function dropEverything(): Promise<void> {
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
