import { type ReactNode, useEffect, useState } from "react";
import { isInOverlay, isTextField } from "../ui/targets.ts";
import { droppedFiles } from "./folders.ts";
import styles from "./manifests.module.css";
import { openFiles, openPasted } from "./open.ts";

/** Takes files that are dropped, and text that is pasted, wherever nothing else in the page has a use for them. */
export function FileDrop(): ReactNode {
  const [isOver, setOver] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function onDrag(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Else the browser would leave the page for the file.
      event.preventDefault();
      const isOurs = !document.querySelector("[role=dialog]");
      setOver(isOurs && event.type === "dragover");
      if (isOurs && event.type === "drop") openFiles(droppedFiles(event.dataTransfer));
    }
    addEventListener("dragover", onDrag, { signal, capture: true });
    addEventListener("drop", onDrag, { signal, capture: true });
    addEventListener("dragleave", (event) => event.relatedTarget || setOver(false), { signal });
    addEventListener("paste", onPaste, { signal });
    return () => listening.abort();
  }, []);

  return isOver && <div className={styles.drop}>Drop files or folders to replace the manifests</div>;
}

function onPaste({ clipboardData }: ClipboardEvent): void {
  const focused = document.activeElement;
  if (!clipboardData || (focused && (isTextField(focused) || isInOverlay(focused)))) return;
  const text = clipboardData.getData("text/plain");
  if (clipboardData.files.length > 0) openFiles([...clipboardData.files]);
  else if (text.trim() !== "") openPasted(text);
}
