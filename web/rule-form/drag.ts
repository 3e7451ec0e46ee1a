import { type DOMAttributes, type DragEvent, useState } from "react";
import { move } from "./actions.ts";
import type { Position } from "./edits/structure.ts";

let dragged: Position | undefined;

export function dragSource(at: Position): DOMAttributes<HTMLElement> {
  return {
    onDragStart(event) {
      dragged = at;
      event.dataTransfer.effectAllowed = "move";
      event.dataTransfer.setData("application/x-kubestamp-position", JSON.stringify(at));
      const card = event.currentTarget.closest("fieldset");
      if (card) event.dataTransfer.setDragImage(card, 16, 16);
    },
    onDragEnd() {
      dragged = undefined;
    },
  };
}

/** What is dropped takes this position. A layer takes a rule as its first, and a rule leaves a layer to its own. */
export function useDropTarget(at: Position): DOMAttributes<HTMLElement> & { "data-drop": boolean } {
  const [isOver, setOver] = useState(false);
  const take = (event: DragEvent): Position | undefined => {
    if (!dragged || (dragged.rule === undefined && at.rule !== undefined)) return undefined;
    event.preventDefault();
    event.stopPropagation();
    return dragged;
  };
  return {
    "data-drop": isOver,
    onDragOver: (event) => setOver(take(event) !== undefined),
    onDragLeave: () => setOver(false),
    onDrop(event) {
      setOver(false);
      const from = take(event);
      if (from) move(from, from.rule === undefined ? at : { rule: 0, ...at });
    },
  };
}
