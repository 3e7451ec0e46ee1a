import { create } from "zustand";
import { count } from "#core/findings/words.ts";
import { equal, type Value } from "#core/value/value.ts";
import { newId } from "../common/unique-name.ts";
import {
  hasDeployedState,
  hasInput,
  hasValues,
  type Inputs,
  inputsOf,
  isUneditedExample,
  settingsOf,
} from "../common/workspace.ts";
import { notify } from "./notices.ts";
import { resetReview } from "./review.ts";
import { EMPTY_INPUTS, useWorkspace } from "./workspace.ts";

export interface RuleSetChoice {
  /** Null for rules that are not saved. They are from their first edit on. */
  readonly id: string | null;
  readonly name: string;
  /** The text when this tab last opened or saved it. */
  readonly rules: string;
  /** The id of the example that the rules started from. */
  readonly example?: string;
}

/** Inputs that were replaced, and can be brought back. */
export interface Snapshot {
  readonly id: string;
  readonly label: string;
  /** Milliseconds since 1970. */
  readonly replacedAt: number;
  /** Absent after a reload, when only the browser's storage has them. */
  readonly inputs?: Inputs;
  /** The rule set that was replaced along with them. */
  readonly ruleSet?: RuleSetChoice;
}

const MAX_SNAPSHOTS = 8;

export const REPLACED_TOPIC = "replaced";

/** The latest first. */
export const useSnapshots = create<readonly Snapshot[]>(() => []);

/** Puts other manifests, values or settings in place, with a notice that offers the way back. */
export function replaceWorkspace(parts: Partial<Inputs>, message: string): void {
  const before = putInputs(parts);
  notify({ topic: REPLACED_TOPIC, message, action: { label: "Undo", run: () => putInputs(before) } });
}

/** Keeps a snapshot of the present inputs, replaces some, and returns what those were. */
export function putInputs(parts: Partial<Inputs>, ruleSet?: RuleSetChoice): Partial<Inputs> {
  const present = inputsOf(useWorkspace.getState());
  const next = { ...present, ...parts };
  if (!areSame(present, next)) keepSnapshot(present, next, ruleSet);
  if (next.files !== present.files || next.chart !== present.chart || next.repository !== present.repository)
    resetReview();
  useWorkspace.setState(parts);
  return Object.fromEntries(Object.entries(present).filter(([key]) => key in parts));
}

function keepSnapshot(present: Inputs, next: Inputs, ruleSet: RuleSetChoice | undefined): void {
  const isRepeated = ({ inputs }: Snapshot): boolean => !!inputs && (areSame(inputs, present) || areSame(inputs, next));
  const others = useSnapshots.getState().filter((snapshot) => !isRepeated(snapshot));
  const snapshot = { id: newId(), label: describeInputs(present), replacedAt: Date.now(), inputs: present, ruleSet };
  useSnapshots.setState((holdsWork(present) ? [snapshot, ...others] : others).slice(0, MAX_SNAPSHOTS), true);
}

function holdsWork(inputs: Inputs): boolean {
  if (hasInput(inputs) && !isUneditedExample(inputs)) return true;
  if (hasDeployedState(inputs) || inputs.profile !== undefined) return true;
  return !inputs.isExample && !areSame(settingsOf(inputs), settingsOf(EMPTY_INPUTS));
}

/** Inputs are plain JSON, except for the fields that are undefined. */
function areSame(a: object, b: object): boolean {
  return Object.entries(a).every(([key, value]) => equal(value as Value, Reflect.get(b, key)));
}

function describeInputs(inputs: Inputs): string {
  const { files, chart, repository, namespace } = inputs;
  return [
    (chart ?? repository)?.name ??
      (files.length > 1 ? count(files.length, "file") : (files[0]?.name ?? "No manifests")),
    hasValues(inputs) && "values",
    namespace && `-n ${namespace}`,
    hasDeployedState(inputs) && "deployed state",
  ]
    .filter(Boolean)
    .join(", ");
}
