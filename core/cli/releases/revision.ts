import { existsSync } from "node:fs";
import { join } from "node:path";
import { folderOf, isInside, joinPath, listerOf } from "../../src/files/index.ts";
import type { LinkedFiles } from "../../src/kustomize/index.ts";
import { FatalRefusal, LIMITS, megabytes, orRefusal, Refusal } from "../../src/limits.ts";
import { groupBy, once } from "../../src/value/index.ts";
import { runGit } from "./git.ts";

interface Entry {
  readonly path: string;
  readonly mode: string;
  readonly id: string;
  readonly size: number;
  /** The checkout whose git has it, which for a submodule's file is the submodule. */
  readonly checkout: string;
}

const [LINK, SUBMODULE] = ["120000", "160000"];
const MAX_LINKS = 40;

/** A file is read along with its neighbours, up to this size, since starting git costs more than reading them. */
const BATCH_BYTES = 4 * 1024 * 1024;

/** Gives the files of a folder at any revision, or undefined if git lacks it. Revisions share what they have in common. */
export function revisionReader(folder: string): (revision: string) => LinkedFiles | undefined {
  const blobs = new Map<string, Uint8Array>();
  let keptBytes = 0;
  const load = (entries: readonly Entry[]): void => {
    const missing = entries.filter(({ id }) => !blobs.has(id));
    for (const [checkout, wanted] of groupBy(missing, (entry) => entry.checkout)) loadFrom(checkout, wanted);
  };
  const loadFrom = (checkout: string, wanted: readonly Entry[]): void => {
    const output = runGit(checkout, ["cat-file", "--batch"], wanted.map(({ id }) => `${id}\n`).join("")) ?? Buffer.of();
    keptBytes += output.length;
    if (keptBytes > LIMITS.repositoryBytes)
      throw new FatalRefusal(`The files to read from git exceed the limit of ${megabytes(LIMITS.repositoryBytes)}.`);
    for (let start = 0; start < output.length; ) {
      const body = output.indexOf("\n", start) + 1;
      const [id = "", , size] = output.toString("latin1", start, body - 1).split(" ");
      if (size) blobs.set(id, output.subarray(body, body + Number(size)));
      start = size ? body + Number(size) + 1 : body;
    }
  };
  return (revision) => {
    const entries = entriesAt(folder, revision);
    if (!entries) return undefined;
    load(entries.filter(({ mode, size }) => mode === LINK && size < 4096));
    return filesOfTree(revision, entries, (entry, batch) => {
      if (!blobs.has(entry.id)) load(batch);
      return blobs.get(entry.id);
    });
  };
}

/** With the files of each submodule that is checked out and has the recorded commit. */
function entriesAt(checkout: string, revision: string): Entry[] | undefined {
  const listing = runGit(checkout, ["ls-tree", "-r", "-l", "-z", "--end-of-options", revision])?.toString();
  if (listing === undefined) return undefined;
  return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)\0/g)].flatMap(
    ([, mode = "", id = "", size, path = ""]) => {
      const folder = join(checkout, path);
      const inner = mode === SUBMODULE && existsSync(join(folder, ".git")) ? entriesAt(folder, id) : undefined;
      if (inner) return inner.map((entry) => ({ ...entry, path: joinPath(path, entry.path) }));
      return { path, mode, id, size: Number(size) || 0, checkout };
    },
  );
}

function filesOfTree(
  revision: string,
  entries: readonly Entry[],
  contentOf: (entry: Entry, batch: readonly Entry[]) => Uint8Array | undefined,
): LinkedFiles {
  const byPath = new Map<string, Entry & { batch: readonly Entry[] }>();
  let [batch, bytes]: [Entry[], number] = [[], 0];
  for (const entry of entries) {
    if (bytes + entry.size > BATCH_BYTES) [batch, bytes] = [[], 0];
    bytes += entry.size;
    if (entry.mode !== SUBMODULE) batch.push(entry);
    byPath.set(entry.path, { ...entry, batch });
  }
  const refusal = (path: string, reason: string): Refusal => new Refusal(`${path} at ${revision} ${reason}.`);

  const realPath = (path: string): string => {
    let [real, links] = ["", 0];
    for (const steps = path.split("/"); steps.length > 0; ) {
      real = joinPath(real, steps.shift() ?? "");
      const entry = byPath.get(real);
      if (entry?.mode === SUBMODULE)
        throw refusal(
          real,
          "is a submodule, and its commit is not here. Get it with `git submodule update --init`, or with `git fetch` in it",
        );
      const target = entry?.mode === LINK ? Buffer.from(contentOf(entry, [entry]) ?? []).toString() : undefined;
      if (real === ".." || target?.startsWith("/")) throw refusal(path, "lies outside the repository");
      if (target === undefined) continue;
      if (++links > MAX_LINKS) throw refusal(path, "is a link that leads to itself");
      steps.unshift(...target.split("/"));
      real = folderOf(real);
    }
    return real;
  };

  let count = 0;
  /** As on a disk, links are followed, except one to a folder that holds the link. */
  const walk = (folder: string, shownAs: string, links: readonly string[]): string[] =>
    entries.flatMap(({ path, mode }) => {
      if (!isInside(path, folder)) return [];
      if (++count > LIMITS.files)
        throw new FatalRefusal(`${revision} holds more than the limit of ${LIMITS.files.toLocaleString("en")} files.`);
      const shown = joinPath(shownAs, path.slice(folder.length));
      if (mode === SUBMODULE) return `${shown}/`;
      const real = mode === LINK ? orRefusal(() => realPath(path)) : path;
      if (real instanceof Refusal) return /\.\w+$/.test(shown) ? shown : `${shown}/`;
      if (byPath.has(real)) return shown;
      return [...links, path].some((link) => isInside(link, real)) ? [] : walk(real, shown, [...links, path]);
    });
  const lister = once(() => listerOf(walk("", "", [])));

  return {
    realPath,
    list: (folder, isIgnored) => lister()(folder, isIgnored),
    read(path) {
      const entry = byPath.get(realPath(path));
      if (!entry) return undefined;
      if (entry.size > LIMITS.inputBytes)
        throw refusal(path, `is larger than the limit of ${megabytes(LIMITS.inputBytes)}`);
      const content = contentOf(entry, entry.batch);
      if (!content) throw refusal(path, "is missing from git, as in a partial clone");
      return content;
    },
  };
}
