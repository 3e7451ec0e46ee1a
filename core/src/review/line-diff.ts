import { diffArrays } from "diff";

/** A line of a diff, with its position from 0 in each text. Where it is absent from one, that is where it would be. */
export interface DiffRow {
  readonly type: "same" | "added" | "removed";
  readonly old: number;
  readonly now: number;
}

/** Past this, the two texts have little in common, and all of one against all of the other says as much. */
const MAX_EDIT_LENGTH = 3000;

/** The changed lines in groups, each with `context` unchanged lines around it. */
export function diffRows(before: readonly string[], after: readonly string[], context: number): DiffRow[][] {
  const runs = diffArrays([...before], [...after], { maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  const groups: DiffRow[][] = [[]];
  let [old, now] = [0, 0];
  for (const [index, { added, removed, count }] of runs.entries()) {
    const type = added ? "added" : removed ? "removed" : "same";
    const [head, tail] = [index === 0 ? 0 : context, index === runs.length - 1 ? 0 : context];
    for (let line = 0; line < count; line++) {
      if (type !== "same" || line < head || line >= count - tail) groups.at(-1)?.push({ type, old, now });
      else if (line === head) groups.push([]);
      if (!added) old++;
      if (!removed) now++;
    }
  }
  return groups.filter((group) => group.length > 0);
}
