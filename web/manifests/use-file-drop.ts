import { useEffect, useEffectEvent } from "react";
import { dropped, type Picked } from "../ui/folders.ts";

/** Gives an open dialog the files that are dropped anywhere on the page, except on a field that takes them itself. */
export function useFileDrop(onPick: ((picked: Promise<Picked>) => void) | undefined): void {
  const onDrop = useEffectEvent((event: DragEvent) => {
    if (!onPick || !event.dataTransfer?.types.includes("Files")) return;
    event.stopPropagation();
    onPick(dropped(event.dataTransfer));
  });
  useEffect(() => {
    document.addEventListener("drop", onDrop);
    return () => document.removeEventListener("drop", onDrop);
  }, []);
}
