import { use, useId, useState } from "react";
import type { RuleEdit } from "#core/findings/index.ts";
import type { Value } from "#core/value/index.ts";
import { messageOf } from "../state/notices.ts";
import { type Drafts, setRules, useDrafts } from "../state/rule-history.ts";
import { useWorkspace } from "../state/workspace.ts";
import { DraftOwner } from "./rule-ids.ts";
import { type EditMaker, edit, editedText } from "./rule-text.ts";

type Write<T> = (fields: T, written: Value) => readonly RuleEdit[];

interface Typing<T> {
  readonly fields: T;
  /** The rules before the first keystroke, how to write the fields into them, and where a draft goes. */
  readonly start: { readonly text: string; readonly write: Write<T>; readonly key: string };
  /** The rules and the drafts after the last keystroke. */
  readonly text: string;
  readonly drafts: Drafts;
}

export interface Draft<T> {
  readonly fields: T;
  /** Why the fields are not in the rules. */
  readonly problem: string | undefined;
  readonly change: (fields: T) => void;
  /** Drops the draft, along with an edit if there is one. Tells whether that worked. */
  readonly discard: (make?: EditMaker) => boolean;
}

/** Names a row among those of its rule: its list, and what the rules have for it, if anything yet. */
export function rowName(list: string, saved = ""): string {
  return `${list}\n${saved}`;
}

export function useHasDraft(row: string): boolean {
  const owner = use(DraftOwner);
  return useDrafts((drafts) => drafts.has(`${owner} ${row}`));
}

/**
 * Shows fields exactly as typed while the rules follow each keystroke. Every keystroke edits the text that the first
 * one met, so nothing half typed is left behind. Fields that cannot be written leave the rules as they were, and stay as
 * the row's draft until they are completed or removed.
 */
export function useDraft<T>(row: string, saved: T, write: Write<T>): Draft<T> {
  const group = useId();
  const key = `${use(DraftOwner)} ${row}`;
  const [typing, setTyping] = useState<Typing<T>>();
  const hasSameRules = useWorkspace((workspace) => workspace.rules === typing?.text);
  const hasSameDrafts = useDrafts((drafts) => drafts === typing?.drafts);
  const current = hasSameRules && hasSameDrafts ? typing : undefined;
  const draft = useDrafts((drafts) => drafts.get(key));

  function change(fields: T): void {
    const start = current?.start ?? { text: useWorkspace.getState().rules, write, key };
    let text = start.text;
    let drafts = without(start.key);
    try {
      text = editedText(start.text, (written) => start.write(fields, written));
    } catch (error) {
      drafts = new Map(drafts).set(start.key, { fields, problem: messageOf(error) });
    }
    setTyping({ fields, start, text, drafts });
    setRules(text, group, drafts);
  }

  return {
    fields: current?.fields ?? (draft?.fields as T | undefined) ?? saved,
    problem: draft?.problem,
    change,
    discard: (make = () => []) => edit(make, without(key)),
  };
}

function without(key: string): Drafts {
  const drafts = useDrafts.getState();
  return drafts.has(key) ? new Map([...drafts].filter(([other]) => other !== key)) : drafts;
}
