import { notifyFailure } from "../state/notices.ts";

/** Tells whether it worked. If not, the user has been told why. */
export async function copyText(text: string | Promise<string>): Promise<boolean> {
  try {
    if (!navigator.clipboard) copyThroughSelection(await text);
    else if (typeof text === "string") await navigator.clipboard.writeText(text);
    // Safari lets a press write to the clipboard only before anything is awaited.
    else await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    return true;
  } catch (error) {
    notifyFailure("Nothing was copied", error);
    return false;
  }
}

/** A page served over plain HTTP, as on many a company network, has no `navigator.clipboard`. */
function copyThroughSelection(text: string): void {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  // Safari copies only while something is selected.
  const selected = document.createElement("span");
  selected.className = "visually-hidden";
  selected.textContent = "copy";
  (document.activeElement?.closest("[role=dialog]") ?? document.body).append(selected);
  getSelection()?.selectAllChildren(selected);
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  selected.remove();
  if (!copied) throw new Error("The browser does not let this page use the clipboard.");
}

export function download(name: string, content: string | Uint8Array): void {
  const part = typeof content === "string" ? content : content.slice();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([part], { type: "application/octet-stream" }));
  // A browser would join the folders into the name.
  link.download = name.replace(/^.*[\\/]/, "");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
