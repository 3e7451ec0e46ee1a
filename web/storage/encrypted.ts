import { bytesToUtf8, randomBytes } from "@noble/ciphers/utils.js";
import { wrap } from "comlink";
import { createStore, delMany, get, keys, set } from "idb-keyval";
import { fromBase64Url, toBase64Url } from "#core/share/index.ts";
import { getOrCreate, once } from "#core/value/index.ts";
import { type FlatInputs, flatten, unflatten } from "../common/flat-input.ts";
import type { Inputs } from "../common/input.ts";
import { newId } from "../common/unique-name.ts";
import type { Snapshot } from "../state/replace.ts";
import { cipher, encrypt } from "./cipher.ts";
import {
  ENCRYPTED_KEY,
  type EncryptedRecord,
  encryptedContent,
  encryptedRecord,
  inputRecord,
  KEY_COOKIE,
  readRecord,
  type SplitRecord,
  writeRecord,
} from "./format.ts";

export interface TabInputs {
  readonly present: Inputs;
  readonly snapshots: readonly Snapshot[];
}

/** A field with more characters goes to IndexedDB, once, and is not written again until it changes. */
const LARGE_FIELD = 16_000;
/** After this, a tab that the browser restores counts as closed. */
const RESTORE_MS = 60_000;
/** Nothing says when a tab is closed for good, so its parts go by age. */
const PART_LIFE_MS = 7 * 24 * 3_600_000;

const partStore = once(() => createStore("kubestamp-encrypted", "parts"));
/** Names the parts that a tab has deleted. Another may still need them, as a duplicate does. */
const deletions = new BroadcastChannel(ENCRYPTED_KEY);

let record = readRecord(encryptedRecord, () => sessionStorage.getItem(ENCRYPTED_KEY));
const storedKey = record && !isReopened(record) ? decryptKey(record) : undefined;
if (!storedKey) record = undefined;
const key = storedKey ?? randomBytes(32);
/** The id of each field that IndexedDB has. */
const stored = new Map<unknown, string>();

/** Browsers bring `sessionStorage` back with a closed tab, and with the last session. They call that going back. */
function isReopened({ leftAt = Date.now() }: EncryptedRecord): boolean {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "back_forward" && Date.now() - leftAt > RESTORE_MS;
}

function cookie(): string {
  return new RegExp(`(?:^|; )${KEY_COOKIE}=([\\w-]{43})(;|$)`).exec(document.cookie)?.[1] ?? "";
}

/** Undefined once the browser has dropped the cookie. */
function decryptKey(saved: EncryptedRecord): Uint8Array | undefined {
  try {
    return cipher(fromBase64Url(cookie())).decrypt(fromBase64Url(saved.key));
  } catch {
    return undefined;
  }
}

/** Throws where cookies are blocked. With no `Path`, the cookie is for the page's folder. */
function encryptKey(): string {
  // biome-ignore lint/suspicious/noDocumentCookie: a page on plain HTTP has no `cookieStore`.
  if (!cookie()) document.cookie = `${KEY_COOKIE}=${toBase64Url(randomBytes(32))}; SameSite=Strict`;
  return toBase64Url(cipher(fromBase64Url(cookie())).encrypt(key));
}

/** Some megabytes would block the page for a fifth of a second, just as their preview arrives. */
function encryptInWorker(content: object): Promise<Uint8Array> {
  const worker = new Worker(new URL("./cipher-worker.ts", import.meta.url), { type: "module" });
  return new Promise<Uint8Array>((resolve, reject) => {
    worker.onerror = () => reject(new Error("The page could not load its cipher."));
    wrap<typeof encrypt>(worker)(key, content).then(resolve, reject);
  }).finally(() => worker.terminate());
}

function decrypt(bytes: Uint8Array): string {
  return bytesToUtf8(cipher(key).decrypt(bytes));
}

/** `present` is absent if the browser has lost a part of it. */
export async function loadEncrypted(): Promise<(Partial<TabInputs> & { isBehind?: boolean }) | undefined> {
  const content = readRecord(encryptedContent, () => record && decrypt(fromBase64Url(record.content)));
  if (!content) return undefined;
  const loading = new Map<string, Promise<unknown>>();
  async function join({ fields, parts }: SplitRecord): Promise<Inputs | undefined> {
    const large = Object.entries(parts).map(async ([field, id]) => [
      field,
      await getOrCreate(loading, id, () => loadPart(id)),
    ]);
    return Promise.all(large).then(
      (entries) => unflatten({ ...fields, ...Object.fromEntries(entries) }),
      () => undefined,
    );
  }
  const snapshots = content.snapshots.map(async (each) => ({
    ...each,
    inputs: each.inputs && (await join(each.inputs)),
  }));
  return { present: await join(content.present), snapshots: await Promise.all(snapshots), isBehind: record?.isBehind };
}

async function loadPart(id: string): Promise<unknown> {
  const bytes = await get<Uint8Array>(id, partStore());
  const [value] = Object.values(readRecord(inputRecord, () => bytes && decrypt(bytes)) ?? {});
  if (value === undefined) throw new Error(`The part ${id} is lost.`);
  stored.set(value, id);
  return value;
}

function textLength(value: unknown): number {
  if (typeof value === "string") return value.length;
  return Object.values(value ?? {}).reduce((sum: number, inner) => sum + textLength(inner), 0);
}

function largeFields({ present, snapshots }: TabInputs): Map<unknown, string> {
  const all = [present, ...snapshots.flatMap(({ inputs }) => inputs ?? [])];
  const fields = all.flatMap((inputs) => Object.entries(flatten(inputs)));
  return new Map(
    fields.flatMap(([field, value]) =>
      typeof value === "object" && textLength(value) > LARGE_FIELD ? [[value, field]] : [],
    ),
  );
}

/** Stores the large fields, and then writes what `latest` gives by that time. */
export async function saveEncrypted(latest: () => TabInputs): Promise<void> {
  await deleteOldParts();
  for (const [value, field] of largeFields(latest())) {
    if (stored.has(value)) continue;
    const id = newId();
    await set(id, await encryptInWorker({ [field]: value }), partStore());
    stored.set(value, id);
  }
  if (!writeEncrypted(latest())) return;
  const needed = largeFields(latest());
  const unneeded = [...stored].flatMap(([value, id]) => (needed.has(value) ? [] : id));
  if (unneeded.length > 0) await deleteParts(unneeded);
}

/** Writes at once, with any large field that is not stored yet. False if that does not fit, or cannot be kept. */
export function writeEncrypted({ present, snapshots }: TabInputs): boolean {
  const split = (inputs: Inputs): { fields: FlatInputs; parts: object } => {
    const entries = Object.entries(flatten(inputs));
    return {
      fields: Object.fromEntries(entries.filter(([, value]) => !stored.has(value))),
      parts: Object.fromEntries(entries.map(([field, value]) => [field, stored.get(value)])),
    };
  };
  const content = encrypt(key, {
    present: split(present),
    snapshots: snapshots.map((each) => ({ ...each, inputs: each.inputs && split(each.inputs) })),
  });
  if (tryToWrite({ content: toBase64Url(content) })) return true;
  if (record) tryToWrite({ ...record, isBehind: true });
  return false;
}

function tryToWrite(fields: Omit<EncryptedRecord, "key">): boolean {
  try {
    const next = { ...fields, key: encryptKey() };
    sessionStorage.setItem(ENCRYPTED_KEY, writeRecord(next));
    record = next;
    return true;
  } catch {
    return false;
  }
}

export function markLeft(isLeft: boolean): void {
  if (record) tryToWrite({ ...record, leftAt: isLeft ? Date.now() : undefined });
}

export async function deleteOldParts(olderThanMs = PART_LIFE_MS): Promise<void> {
  const oldest = newId(Date.now() - olderThanMs);
  const old = (await keys<string>(partStore())).filter((id) => id < oldest);
  if (old.length > 0) await deleteParts(old);
}

async function deleteParts(ids: string[]): Promise<void> {
  forget(ids);
  await delMany(ids, partStore());
  deletions.postMessage(ids);
}

/** Tells whether this tab had one of them. */
function forget(ids: readonly string[]): boolean {
  return [...stored].filter(([value, id]) => ids.includes(id) && stored.delete(value)).length > 0;
}

export function onPartsLost(saveAgain: () => void): void {
  deletions.onmessage = ({ data }) => forget(data) && saveAgain();
}
