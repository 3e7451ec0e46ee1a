import { create } from "zustand";
import { dismiss, notify } from "./notices.ts";
import { useWorkspace } from "./workspace.ts";

interface RuleHistory {
  readonly past: readonly string[];
  readonly future: readonly string[];
  /** The latest change, if the next may join it in one undo step. */
  readonly open?: { readonly group: string; readonly time: number };
  /** The present text came by undo or redo. */
  readonly isRetraced?: boolean;
}

const MOST_STEPS = 200;
const PAUSE_MS = 1_000;

/** One history for typing, form edits, fixes and whatever replaces the rules. */
export const useRuleHistory = create<RuleHistory>(() => ({ past: [], future: [] }));

/** Changes with the same `group`, such as the keystrokes in one field, are one undo step until the user pauses. */
export function setRules(text: string, group?: string): void {
  const { rules } = useWorkspace.getState();
  if (text === rules) return;
  const { past, open } = useRuleHistory.getState();
  const time = Date.now();
  const joins = open !== undefined && open.group === group && time - open.time < PAUSE_MS;
  useRuleHistory.setState({
    past: joins ? past : [...past, rules].slice(-MOST_STEPS),
    future: [],
    isRetraced: false,
    open: group === undefined ? undefined : { group, time },
  });
  useWorkspace.setState({ rules: text });
}

export function undo(): void {
  const { past, future } = useRuleHistory.getState();
  travel(past.at(-1), { past: past.slice(0, -1), future: [...future, useWorkspace.getState().rules] });
}

export function redo(): void {
  const { past, future } = useRuleHistory.getState();
  travel(future.at(-1), { past: [...past, useWorkspace.getState().rules], future: future.slice(0, -1) });
}

/** Tells of the latest change. The offer goes with the next one, which is what its button would then undo. */
export function offerUndo(message: string): void {
  notify({ topic: "undo", message, action: { label: "Undo", run: undo } });
  const stop = useWorkspace.subscribe((now, before) => {
    if (now.rules === before.rules) return;
    dismiss("undo");
    stop();
  });
}

export function forgetRuleHistory(): void {
  useRuleHistory.setState({ past: [], future: [] }, true);
}

function travel(rules: string | undefined, history: RuleHistory): void {
  if (rules === undefined) return;
  useRuleHistory.setState({ ...history, isRetraced: true }, true);
  useWorkspace.setState({ rules });
}
