import { FatalRefusal, LIMITS, megabytes, Refusal } from "../limits.ts";
import { decodeText } from "../manifest/decode.ts";
import { findObjects } from "../manifest/objects.ts";
import { splitDocuments } from "../manifest/split.ts";
import { getOrCreate } from "../value/maps.ts";
import { memoize } from "../value/memoize.ts";
import type { Path } from "../value/path.ts";
import { child, isMapping, type Mapping, type Value } from "../value/value.ts";
import { locate, type YamlDocument } from "../yaml/document.ts";
import { YamlError } from "../yaml/error.ts";
import { countBreaks } from "../yaml/lines.ts";
import { readDocument } from "../yaml/read.ts";

/** The files of a git repository. Paths start at its root, which is "", and have forward slashes. */
export interface Repository {
  /** Undefined if there is no such file. Throws a `Refusal` for one that cannot be read, or lies outside. */
  read(path: string): Uint8Array | undefined;
  /** The same, for a file that may turn out to be of no use, and so is not kept. */
  peek?(path: string): Uint8Array | undefined;
  /** The files below a folder, sorted. A folder that cannot be read stands for its files, and ends with a slash. */
  list(folder: string, withIgnored?: boolean): readonly string[];
  readonly git?: GitFacts;
}

export interface GitFacts {
  /** The addresses of its remotes, as `addressOf` gives them. */
  readonly remotes: readonly string[];
  /** The one that is checked out. */
  readonly branch?: string;
  /** The untracked files and folders that git ignores. */
  readonly ignored: readonly string[];
}

export interface Location {
  readonly file: string;
  /** From 1. */
  readonly line: number;
}

/** A mapping in a YAML file of the repository: a whole document, or an item of a `List`. */
export interface FileObject {
  readonly file: string;
  /** Which of the file's documents, from 0. */
  readonly position: number;
  readonly document: YamlDocument;
  readonly firstLine: number;
  readonly root: Path;
  readonly value: Mapping;
}

/** A cause for which something in the repository cannot be used, and where that is. */
export class RepositoryError extends Refusal {
  constructor(
    message: string,
    readonly location?: Location,
  ) {
    super(message);
  }
}

export function repositoryOf(files: ReadonlyMap<string, Uint8Array>, git?: GitFacts): Repository {
  const paths = [...files.keys()].sort();
  const ignored = new Set(git?.ignored);
  const isIgnored = (path: string, folder: string): boolean =>
    path !== folder && (ignored.has(path) || isIgnored(folderOf(path), folder));
  return {
    git,
    read: (path) => files.get(path),
    list: (folder, withIgnored = ignored.size === 0) =>
      paths.filter((path) => isInside(path, folder) && (withIgnored || !isIgnored(path, folder))),
  };
}

/** The host and path of a repository's URL, which are the same over https, ssh and oci. It holds no credentials. */
export function addressOf(url: string): string {
  return url
    .toLowerCase()
    .replace(/^[a-z][\w+.-]*:\/\//, "")
    .replace(/^.*@|[?#][^@]*$/g, "")
    .replace(/^([^/:]*):(\d+(?=\/))?\/?/, "$1/")
    .replace(/(\.git)?\/*$/, "");
}

export function joinPath(...parts: string[]): string {
  const steps: string[] = [];
  for (const step of parts.join("/").split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "" && step !== ".") steps.push(step);
  }
  return steps.join("/");
}

export function folderOf(path: string): string {
  return joinPath(path, "..");
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function isInside(path: string, folder: string): boolean {
  return folder === "" || path.startsWith(`${folder}/`);
}

export function readText(repository: Repository, file: string): string | undefined {
  const bytes = repository.read(file);
  try {
    return bytes && decodeText(bytes);
  } catch (error) {
    throw error instanceof Refusal ? new RepositoryError(`${file}: ${error.message}`, { file, line: 1 }) : error;
  }
}

/** The objects of a file, or with `anyMapping` also its documents that have no `kind`. Throws a `RepositoryError`. */
export function readObjects(repository: Repository, file: string, anyMapping = false): readonly FileObject[] {
  return readDocuments(repository, file).flatMap((entry) => {
    const { value } = entry.document;
    if (anyMapping) return isMapping(value) ? { ...entry, root: [], value } : [];
    return findObjects(value).objects.map(({ root, value }) => ({ ...entry, root, value }));
  });
}

type FileDocument = Omit<FileObject, "root" | "value">;

const parsedFilesOf = memoize((_: Repository) => new Map<string, FileDocument[] | Refusal>());
const amountParsed = memoize((_: Repository) => ({ bytes: 0, nodes: 0 }));

function countParsed(repository: Repository, file: string, bytes: number, nodes: number): void {
  const total = amountParsed(repository);
  total.bytes += bytes;
  total.nodes += nodes;
  if (total.bytes <= LIMITS.inputBytes && total.nodes <= LIMITS.nodes) return;
  const limit =
    total.nodes > LIMITS.nodes ? `${LIMITS.nodes.toLocaleString("en")} keys and values` : megabytes(LIMITS.inputBytes);
  throw new FatalRefusal(`With ${file}, the repository's manifests exceed the limit of ${limit}.`);
}

function readDocuments(repository: Repository, file: string): FileDocument[] {
  const known = getOrCreate(parsedFilesOf(repository), file, () => orRefusal(() => parseFile(repository, file)));
  if (known instanceof Refusal) throw known;
  return known;
}

function parseFile(repository: Repository, file: string): FileDocument[] {
  const text = readText(repository, file);
  if (text === undefined) throw new RepositoryError(`${file} is not in the repository.`);
  countParsed(repository, file, text.length, 0);
  let nextLine = 1;
  return [...splitDocuments(text)].map((part, position) => {
    const firstLine = nextLine;
    nextLine += countBreaks(part);
    try {
      const document = readDocument(part);
      countParsed(repository, file, 0, document.layout.size);
      return { file, position, firstLine, document };
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      const line = firstLine + error.line - 1;
      throw new RepositoryError(`${file} cannot be read at line ${line}: ${error.message}.`, { file, line });
    }
  });
}

/** The location of a path of an object, or of its nearest parent that the file has. */
export function locationIn({ file, document, firstLine, root }: FileObject, path: Path = []): Location {
  return { file, line: firstLine + countBreaks(document.text, locate(document, [...root, ...path]).offset) };
}

export function formatLocation({ file, line }: Location): string {
  return `${file}:${line}`;
}

/** SOPS signs all values of a file, encrypted or not, so any edit makes it unreadable. */
export function isEncrypted(value: Value | undefined): boolean {
  return child(child(value, "sops"), "mac") !== undefined;
}

/** The result, or the `Refusal` that was thrown in its place. */
export function orRefusal<T>(compute: () => T): T | Refusal {
  try {
    return compute();
  } catch (error) {
    if (error instanceof Refusal && !(error instanceof FatalRefusal)) return error;
    throw error;
  }
}
