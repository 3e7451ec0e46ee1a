import { create } from "zustand";
import type { MetadataField } from "#core/rules/index.ts";
import type { Position } from "./edits/structure.ts";

/** Where the focus goes after an edit. With no position it goes to the form itself. */
export interface FocusTarget extends Partial<Position> {
  /** The whole card, a control of its heading, or the kind of empty row that a new rule starts with. */
  readonly part: "card" | "grip" | "name" | MetadataField | "patch" | "require";
}

interface FormFocus {
  readonly target?: FocusTarget;
  /** Rules are known by their position, so when that shifts, their cards start afresh. */
  readonly generation: number;
}

export const useFormFocus = create<FormFocus>(() => ({ generation: 0 }));

/** To call after an edit that adds, moves or removes a rule or a layer. */
export function moveFocus(target: FocusTarget): void {
  useFormFocus.setState(({ generation }) => ({ target, generation: generation + 1 }));
}

/** The part of this rule or layer that is to have the focus, if any. */
export function useFocusPart({ layer, rule }: Partial<Position>): FocusTarget["part"] | undefined {
  return useFormFocus(({ target }) =>
    target && target.layer === layer && target.rule === rule ? target.part : undefined,
  );
}

export function focusTaken(): void {
  useFormFocus.setState({ target: undefined });
}
