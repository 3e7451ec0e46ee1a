import { diffUnder, type ValueDifference } from "../../value/diff.ts";
import type { Path } from "../../value/path.ts";
import { removeAt, setAt } from "../../value/update.ts";
import { equal, type Mapping, mappingAt, valueAt } from "../../value/value.ts";
import type { Submission } from "../submission.ts";

/** An object before and after an apply, as the server compares the two. */
export interface ObjectUpdate {
  readonly before: Mapping;
  readonly after: Mapping;
  readonly submission: Submission;
}

/** Why the server refuses a change to one field. */
export interface UpdateError {
  readonly path: Path;
  /** A sentence that states the server's rule. */
  readonly reason: string;
  readonly remedy?: string;
  /** What differs, from the object's root. */
  readonly differences: readonly ValueDifference[];
  /** The field may change, only not like this. */
  readonly restricted?: boolean;
  /** The verdict hangs on something that the input does not tell. */
  readonly uncertain?: boolean;
}

export type UpdateRule = (update: ObjectUpdate) => Iterable<UpdateError>;

type Versions = Pick<ObjectUpdate, "before" | "after">;

export function differencesAt({ before, after }: Versions, path: Path): ValueDifference[] {
  return diffUnder(path, valueAt(before, path), valueAt(after, path));
}

/** The keys that a mapping has in either version. */
export function keysAt({ before, after }: Versions, path: Path): string[] {
  return Object.keys({ ...mappingAt(before, path), ...mappingAt(after, path) });
}

export function differs({ before, after }: Versions, path: Path): boolean {
  return !equal(valueAt(before, path), valueAt(after, path));
}

/** Objects to any change at a path. */
export function immutableAt(update: Versions, path: Path, reason: string, remedy?: string): UpdateError[] {
  return differs(update, path) ? [{ path, reason, remedy, differences: differencesAt(update, path) }] : [];
}

/** Hides the changes at some paths, by writing their new values into the old object. */
export function allowing(update: ObjectUpdate, paths: readonly Path[]): ObjectUpdate {
  let { before } = update;
  for (const path of paths) {
    const value = valueAt(update.after, path);
    before = value === undefined ? removeAt(before, path) : setAt(before, path, value);
  }
  return { ...update, before };
}

/** Removes a mapping from both objects where it is empty. */
export function ignoringEmpty(update: ObjectUpdate, path: Path): ObjectUpdate {
  const prune = (object: Mapping): Mapping => (equal(valueAt(object, path), {}) ? removeAt(object, path) : object);
  return { ...update, before: prune(update.before), after: prune(update.after) };
}
