import { Refusal } from "../limits.ts";
import { decodeText } from "../manifest/decode.ts";
import { findObjects } from "../manifest/objects.ts";
import { splitDocuments } from "../manifest/split.ts";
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
  /** Every file below a folder, sorted. */
  list(folder: string): readonly string[];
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

export function repositoryOf(files: ReadonlyMap<string, Uint8Array>): Repository {
  const paths = [...files.keys()].sort();
  return { read: (path) => files.get(path), list: (folder) => paths.filter((path) => isInside(path, folder)) };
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

const parsedFilesOf = memoize((_: Repository) => new Map<string, Omit<FileObject, "root" | "value">[]>());

function readDocuments(repository: Repository, file: string): Omit<FileObject, "root" | "value">[] {
  const known = parsedFilesOf(repository).get(file);
  if (known) return known;
  const text = readText(repository, file);
  if (text === undefined) throw new RepositoryError(`${file} is not in the repository.`);
  let nextLine = 1;
  const documents = [...splitDocuments(text)].map((part, position) => {
    const firstLine = nextLine;
    nextLine += countBreaks(part);
    try {
      return { file, position, firstLine, document: readDocument(part) };
    } catch (error) {
      if (!(error instanceof YamlError)) throw error;
      const line = firstLine + error.line - 1;
      throw new RepositoryError(`${file} cannot be read at line ${line}: ${error.message}.`, { file, line });
    }
  });
  parsedFilesOf(repository).set(file, documents);
  return documents;
}

/** The location of a path of an object, or of its nearest parent that the file has. */
export function locationIn({ file, document, firstLine, root }: FileObject, path: Path = []): Location {
  return { file, line: firstLine + countBreaks(document.text, locate(document, [...root, ...path]).offset) };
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
    if (error instanceof Refusal) return error;
    throw error;
  }
}
