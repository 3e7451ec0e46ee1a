/** What the user picked or dropped. A folder's files are named by their path, which starts with the folder. */
export interface Picked {
  readonly files: readonly File[];
  readonly folders: readonly (readonly File[])[];
}

/** They can hold thousands of files, none of which is a manifest or a part of a chart. */
const SKIPPED_FOLDER = /(?:^|\/)(?:\.git|node_modules)(?:\/|$)/;

function named(file: File, path: string): File {
  return new File([file], path.replace(/^\//, ""));
}

export function pickFolder(onPick: (picked: Picked) => void): void {
  const input = document.createElement("input");
  input.type = "file";
  input.webkitdirectory = true;
  input.onchange = () => {
    const files = [...(input.files ?? [])].filter((file) => !SKIPPED_FOLDER.test(file.webkitRelativePath));
    onPick({ files: [], folders: [files.map((file) => named(file, file.webkitRelativePath))] });
  };
  input.click();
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
  return { files, folders: await Promise.all(folders) };
}

async function filesBelow(entry: FileSystemEntry): Promise<File[]> {
  if (SKIPPED_FOLDER.test(entry.name)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [named(file, entry.fullPath)];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  // A reader hands out its entries in batches.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await filesBelow(child)));
  }
}
