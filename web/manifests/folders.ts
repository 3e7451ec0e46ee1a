const MANIFEST_FILE = /\.(ya?ml|json)$/i;

/** The manifests among a folder's files, named by their path and sorted by it, as the command reads them. */
function manifestsAmong(files: readonly File[]): File[] {
  return files.filter((file) => MANIFEST_FILE.test(file.name)).sort((a, b) => (a.name < b.name ? -1 : 1));
}

function named(file: File, path: string): File {
  return new File([file], path.replace(/^\//, ""));
}

export function pickFolder(onPick: (files: File[]) => void): void {
  const input = document.createElement("input");
  input.type = "file";
  input.webkitdirectory = true;
  input.onchange = () =>
    onPick(manifestsAmong([...(input.files ?? [])].map((file) => named(file, file.webkitRelativePath))));
  input.click();
}

/** Files count whatever they are called; of a folder, only its manifests do. Call it during the drop event. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return manifestsAmong(await filesBelow(entry));
    return item.getAsFile() ?? [];
  });
  return (await Promise.all(found)).flat();
}

async function filesBelow(entry: FileSystemEntry): Promise<File[]> {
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
