import { randomBytes } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { Refusal } from "../src/limits.ts";
import { causeOf } from "./system-error.ts";

export interface FileChange {
  readonly path: string;
  /** Undefined removes the file. */
  readonly content: string | Uint8Array | undefined;
  readonly executable?: boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Makes all of the changes or none. A file keeps its mode, and a link stays a link. Throws a `Refusal`. */
export function writeAllOrNone(changes: readonly FileChange[]): void {
  // Node runs no listener before this function ends, so a signal cannot stop it halfway.
  const postpone = (): void => {};
  for (const signal of SIGNALS) process.on(signal, postpone);
  const undo: (() => void)[] = [];
  const leftovers: string[] = [];
  const move = (from: string, to: string): void => {
    renameSync(from, to);
    undo.push(() => renameSync(to, from));
  };
  let current = "";
  try {
    for (const { path, content, executable } of changes) {
      current = path;
      const exists = existsSync(path);
      const target = exists && content !== undefined ? realpathSync(path) : path;
      const draft = join(dirname(target), `.kubestamp-${randomBytes(6).toString("hex")}`);
      if (content !== undefined) {
        makeFolder(dirname(target), undo);
        undo.push(() => rmSync(draft, { force: true }));
        writeFileSync(draft, content, { flag: "wx", mode: exists ? 0o600 : 0o666 });
        if (executable || exists) chmodSync(draft, executable ? 0o755 : statSync(target).mode);
      }
      if (exists) {
        move(target, `${draft}.old`);
        leftovers.push(`${draft}.old`);
      }
      if (content !== undefined) move(draft, target);
    }
    for (const path of leftovers) rmSync(path);
  } catch (error) {
    for (const step of undo.toReversed()) step();
    throw new Refusal(`Cannot write ${current}: ${causeOf(error)}. No file was changed.`);
  } finally {
    for (const signal of SIGNALS) process.off(signal, postpone);
  }
}

function makeFolder(folder: string, undo: (() => void)[]): void {
  if (existsSync(folder)) return;
  makeFolder(dirname(folder), undo);
  mkdirSync(folder);
  undo.push(() => rmdirSync(folder));
}

/** The path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  return existsSync(path) || dirname(path) === path
    ? realpathSync(path)
    : join(realPath(dirname(path)), basename(path));
}
