/**
 * Changes the user's files. Each is replaced by one rename, so it is whole at every instant, even if the process is killed.
 * write-file-atomic and atomically do not fit: they write one file at a time, and go on where its owner cannot be kept.
 */
import { createHash, randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refusal } from "../src/limits.ts";
import { getOrCreate } from "../src/value/index.ts";
import { causeOf, tryTo } from "./system-error.ts";

export interface FileChange {
  readonly path: string;
  /** What the file held when the change was worked out. Undefined if there was none. */
  readonly original: Uint8Array | undefined;
  /** Undefined removes the file. */
  readonly content: string | Uint8Array | undefined;
  readonly executable?: boolean;
}

interface StagedChange extends FileChange {
  /** The file itself, where `path` is a link. */
  readonly target: string;
  readonly stats: fs.Stats | undefined;
  /** The temporary file that has the content. */
  readonly draft: string | undefined;
}

type Undo = (() => void)[];

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const EXECUTABLE = 0o755;

/**
 * Makes all of the changes or none. A file keeps its owner and mode, and a link stays a link. `read` has further files that
 * the changes rest on, with what they held. Throws a `Refusal`.
 */
export function writeAllOrNone(all: readonly FileChange[], read: ReadonlyMap<string, Uint8Array> = new Map()): void {
  // Node runs no listener before this function ends, so a signal cannot stop it halfway.
  const postpone = (): void => {};
  for (const signal of SIGNALS) process.on(signal, postpone);
  const undo: Undo = [];
  try {
    const changes = all.filter((change) => tryTo(`write ${change.path}`, () => !isInEffect(change)));
    if (changes.length === 0) return;
    const listings = new Map<string, string[]>();
    const staged = changes.map((change) => tryTo(`write ${change.path}`, () => stage(change, listings, undo)));
    for (const [path, bytes] of [...read, ...changes.map(({ path, original }) => [path, original] as const)])
      tryTo(`write ${path}`, () => requireUnchanged(path, bytes));
    for (const change of staged) tryTo(`write ${change.path}`, () => commit(change, undo));
  } catch (error) {
    const failures = undo.toReversed().flatMap(failureOf);
    throw new Refusal([messageOf(error), ...(failures.length > 0 ? failures : ["No file was changed."])].join(" "));
  } finally {
    for (const signal of SIGNALS) process.off(signal, postpone);
  }
}

/** Undefined for a pipe too, which can be read only once. */
export function readIfRegular(path: string): Uint8Array | undefined {
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(path) : undefined;
}

export function changedMeanwhile(path: string): Refusal {
  return new Refusal(`${path} has changed since it was read. Run the command again.`);
}

function isInEffect({ path, original, content, executable }: FileChange): boolean {
  return isSame(original, content) && (!executable || (fs.statSync(path).mode & 0o100) !== 0);
}

function stage(change: FileChange, listings: Map<string, string[]>, undo: Undo): StagedChange {
  const { path, content, executable } = change;
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats) requireReplaceable(path, stats);
  const target = stats && content !== undefined ? fs.realpathSync(path) : path;
  if (content === undefined) return { ...change, target, stats, draft: undefined };

  const folder = dirname(target);
  makeFolder(folder, undo);
  // A run that was killed leaves its drafts behind.
  const prefix = draftPrefix(target);
  for (const name of getOrCreate(listings, folder, () => fs.readdirSync(folder)))
    if (name.startsWith(prefix)) fs.rmSync(join(folder, name), { force: true });
  const draft = writeDraft(target, content, stats, executable);
  undo.push(() => fs.rmSync(draft, { force: true }));
  return { ...change, target, stats, draft };
}

/** A rename asks only the folder for permission, and would part the file from its other names. */
function requireReplaceable(path: string, { nlink, mode }: fs.Stats): void {
  if (nlink > 1) throw new Refusal(`Cannot write ${path}: it has another hard link, which would keep the old text.`);
  // root passes the test below whatever the mode is.
  if ((mode & 0o222) === 0) throw new Refusal(`Cannot write ${path}: it is read-only.`);
  fs.accessSync(path, fs.constants.W_OK);
}

function draftPrefix(target: string): string {
  return `.kubestamp-${createHash("sha256").update(basename(target)).digest("hex").slice(0, 8)}-`;
}

function writeDraft(target: string, content: string | Uint8Array, like?: fs.Stats, executable = false): string {
  const draft = join(dirname(target), draftPrefix(target) + randomBytes(4).toString("hex"));
  try {
    fs.writeFileSync(draft, content, { flag: "wx", mode: like ? 0o600 : 0o666, flush: true });
    if (like) keepOwner(draft, target, like);
    if (like || executable) fs.chmodSync(draft, like && !executable ? like.mode : EXECUTABLE);
    return draft;
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

function keepOwner(draft: string, target: string, { uid, gid }: fs.Stats): void {
  const own = fs.statSync(draft);
  try {
    if (own.uid !== uid || own.gid !== gid) fs.chownSync(draft, uid, gid);
  } catch (error) {
    throw new Refusal(
      `Cannot write ${target}: its owner and group, ${uid}:${gid}, cannot be kept (${causeOf(error)}).`,
    );
  }
}

function commit({ path, target, stats, draft, original, content }: StagedChange, undo: Undo): void {
  // The open file shows an edit that lands between the check and the rename. Windows replaces no file that is open.
  const old = original && process.platform !== "win32" ? fs.openSync(path, "r") : undefined;
  try {
    requireUnchanged(path, original);
    if (draft) fs.renameSync(draft, target);
    else fs.rmSync(target);
    const last = old === undefined ? original : fs.readFileSync(old);
    undo.push(() =>
      tryTo(`write ${path} back as it was`, () => {
        if (!isSame(readIfRegular(target), content))
          throw new Refusal(`${path} was written, and has been edited since.`);
        if (last) fs.renameSync(writeDraft(target, last, stats), target);
        else fs.rmSync(target);
      }),
    );
    if (!isSame(last, original)) throw changedMeanwhile(path);
  } finally {
    if (old !== undefined) fs.closeSync(old);
  }
}

function requireUnchanged(path: string, original: Uint8Array | undefined): void {
  if (!isSame(readIfRegular(path), original)) throw changedMeanwhile(path);
}

function isSame(a: Uint8Array | undefined, b: string | Uint8Array | undefined): boolean {
  return a === undefined || b === undefined ? a === b : Buffer.from(b).equals(a);
}

function makeFolder(folder: string, undo: Undo): void {
  if (fs.existsSync(folder)) return;
  makeFolder(dirname(folder), undo);
  fs.mkdirSync(folder);
  undo.push(() => fs.rmdirSync(folder));
}

function failureOf(step: () => void): string[] {
  try {
    step();
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

function messageOf(error: unknown): string {
  return error instanceof Refusal ? error.message : `${causeOf(error)}.`;
}
