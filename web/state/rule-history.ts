import { create } from "zustand";
import { dismiss, notify } from "./notices.ts";
import { useWorkspace } from "./workspace.ts";

/** Rows of the form that cannot be written to the rules yet, each with the reason. */
export type Drafts = ReadonlyMap<string, { readonly fields: unknown; readonly problem: string }>;

interface Step {
  readonly rules: string;
  readonly drafts: Drafts;
}

interface RuleHistory {
  readonly past: readonly Step[];
  readonly future: readonly Step[];
  /** The latest change, if the next may join it in one undo step. */
  readonly open?: { readonly group: string; readonly time: number };
}

const MAX_STEPS = 200;
const PAUSE_MS = 1_000;

export const useDrafts = create<Drafts>(() => new Map());

/** How many rows on show say that they are not applied yet. The drafts also hold those of removed rules, for undo. */
export const useUnappliedRows = create(() => 0);

/** One history for typing, drafts, form edits and fixes. It starts again with each rule set that is opened. */
export const useRuleHistory = create<RuleHistory>(() => ({ past: [], future: [] }));

/** Changes with the same `group`, such as the keystrokes in one field, are one undo step until the user pauses. */
export function setRules(rules: string, group?: string, drafts = useDrafts.getState()): void {
  const before = present();
  if (rules === before.rules && drafts === before.drafts) return;
  const { past, open } = useRuleHistory.getState();
  const time = Date.now();
  const joins = open !== undefined && open.group === group && time - open.time < PAUSE_MS;
  travel(
    { rules, drafts },
    {
      past: joins ? past : [...past, before].slice(-MAX_STEPS),
      future: [],
      open: group === undefined ? undefined : { group, time },
    },
  );
}

let lastEdit: Promise<unknown> | undefined;

/** Runs an edit that takes time after those before it. Undo waits for it too, or it would take back an earlier one. */
export function queueEdit<T>(edit: () => Promise<T>): Promise<T> {
  const done = (lastEdit?.then(edit, edit) ?? edit()).finally(() => {
    if (lastEdit === done) lastEdit = undefined;
  });
  lastEdit = done;
  return done;
}

export function undo(): void {
  if (lastEdit) queueEdit(async () => stepBack());
  else stepBack();
}

function stepBack(): void {
  const { past, future } = useRuleHistory.getState();
  travel(past.at(-1), { past: past.slice(0, -1), future: [...future, present()] });
}

export function redo(): void {
  const { past, future } = useRuleHistory.getState();
  travel(future.at(-1), { past: [...past, present()], future: future.slice(0, -1) });
}

/** Tells of the latest change. The offer goes with the next one, which is what its button would then undo. */
export function offerUndo(message: string): void {
  notify({ topic: "undo", message, action: { label: "Undo", run: undo } });
  const stop = useRuleHistory.subscribe(() => {
    dismiss("undo");
    stop();
  });
}

export function forgetRuleHistory(): void {
  useRuleHistory.setState({ past: [], future: [] }, true);
}

function present(): Step {
  return { rules: useWorkspace.getState().rules, drafts: useDrafts.getState() };
}

function travel(step: Step | undefined, history: RuleHistory): void {
  if (!step) return;
  useRuleHistory.setState(history, true);
  useDrafts.setState(step.drafts, true);
  if (step.rules !== useWorkspace.getState().rules) useWorkspace.setState({ rules: step.rules });
}
