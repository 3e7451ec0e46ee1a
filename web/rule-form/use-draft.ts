import { useId, useState } from "react";
import type { RuleEdit } from "#core/findings/finding.ts";
import type { Value } from "#core/value/value.ts";
import { messageOf } from "../state/notices.ts";
import { setRules } from "../state/rule-history.ts";
import { useWorkspace } from "../state/workspace.ts";
import { editedText } from "./rule-text.ts";

type Write<T> = (fields: T, written: Value) => readonly RuleEdit[];

interface Typing<T> {
  readonly fields: T;
  readonly problem: string | undefined;
  /** The rules before the first keystroke, and how to write the fields into them. */
  readonly start: { readonly text: string; readonly write: Write<T> };
  /** The rules after the last keystroke. */
  readonly text: string;
}

export interface Draft<T> {
  readonly fields: T;
  /** Why the fields are not in the rules. */
  readonly problem: string | undefined;
  readonly change: (fields: T) => void;
}

/**
 * Shows fields exactly as typed while the rules follow each keystroke. Every keystroke edits the text that the first
 * one met, so nothing half typed is left behind, and fields that cannot be written leave the rules as they were.
 * Any other change to the rules ends the draft, unless it is a new row's and so exists nowhere else.
 */
export function useDraft<T>(saved: T, write: Write<T>, isNew = false): Draft<T> {
  const group = useId();
  const [typing, setTyping] = useState<Typing<T>>();
  const isCurrent = useWorkspace((workspace) => workspace.rules === typing?.text);
  const shown = isCurrent || (isNew && typing?.problem) ? typing : undefined;

  function change(fields: T): void {
    const start = isCurrent && typing ? typing.start : { text: useWorkspace.getState().rules, write };
    let text = start.text;
    let problem: string | undefined;
    try {
      text = editedText(start.text, (written) => start.write(fields, written));
    } catch (error) {
      problem = messageOf(error);
    }
    setTyping({ fields, problem, start, text });
    setRules(text, group);
  }

  return { fields: shown ? shown.fields : saved, problem: shown?.problem, change };
}
