import { pickFiles } from "./pick-files.ts";

/** What the user picked or dropped. A folder's files are named by their path, which starts with the folder. */
export interface Picked {
  readonly files: readonly File[];
  readonly folders: readonly (readonly File[])[];
  /** What tells a checkout's remotes, its branch and its tracked files. They are apart, so that nothing stores them. */
  readonly gitFiles?: readonly File[];
}

/** They can hold thousands of files, none of which is a manifest or a part of a chart. */
const SKIPPED_FOLDER = /(?:^|\/)(?:\.git|node_modules)(?:\/|$)/;

const GIT_FILE = /[^/]\/\.git(?:\/config|\/HEAD|\/index)?$/;

function isWanted(path: string): boolean {
  return GIT_FILE.test(path) || !SKIPPED_FOLDER.test(path);
}

function pickedOf(files: readonly File[], folders: readonly (readonly File[])[]): Picked {
  const isOfGit = ({ name }: File): boolean => GIT_FILE.test(name);
  const others = folders.map((folder) => folder.filter((file) => !isOfGit(file)));
  return { files, folders: others, gitFiles: folders.flat().filter(isOfGit) };
}

/** A `new File` would block the page until the browser's own process has answered. */
function named(file: File, path: string): File {
  return Object.defineProperty(file, "name", { value: path.replace(/^\//, "") });
}

export function pickFolder(onPick: (picked: Picked) => void): void {
  const pick = (all: File[]): void => {
    const files = all.filter((file) => isWanted(file.webkitRelativePath));
    onPick(pickedOf([], [files.map((file) => named(file, file.webkitRelativePath))]));
  };
  pickFiles(pick, { isFolder: true });
}

/** Call it during the drop event. */
export async function dropped({ items }: DataTransfer): Promise<Picked> {
  const files: File[] = [];
  const folders: Promise<File[]>[] = [];
  for (const item of items) {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) folders.push(filesBelow(entry));
    else if (file) files.push(file);
  }
  return pickedOf(files, await Promise.all(folders));
}

async function filesBelow(entry: FileSystemEntry): Promise<File[]> {
  if (!isWanted(entry.fullPath)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [named(file, entry.fullPath)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const below: Promise<File[]>[] = [];
  // A reader hands out its entries in batches.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return (await Promise.all(below)).flat();
    below.push(...batch.map(filesBelow));
  }
}
