export function pickFiles(onPick: (files: File[]) => void, { isFolder = false } = {}): void {
  const input = document.createElement("input");
  input.type = "file";
  input[isFolder ? "webkitdirectory" : "multiple"] = true;
  input.onchange = () => onPick([...(input.files ?? [])]);
  input.click();
}
