import { alignLists } from "./align.ts";
import type { Path } from "./path.ts";
import { child, equal, isList, isMapping, type Mapping, type Value } from "./value.ts";

export interface ValueDifference {
  /** In `after`. For a removed list item, the last step is its position in `before`. */
  readonly path: Path;
  /** Undefined for what was added, as `after` is for what was removed. */
  readonly before: Value | undefined;
  readonly after: Value | undefined;
}

/**
 * The leaves that differ. A mapping that appears or goes is one difference per key; a list item is one as a whole.
 * What `isWhole` accepts counts as a leaf.
 */
export function diffValues(
  before: Value | undefined,
  after: Value | undefined,
  isWhole?: (candidate: ValueDifference) => boolean,
): ValueDifference[] {
  const differences: ValueDifference[] = [];

  const compare = (old: Value | undefined, now: Value | undefined, path: Path): void => {
    if (old === now) return;
    const isLeaf = isWhole?.({ path, before: old, after: now });
    if (!isLeaf && isList(old) && isList(now)) {
      const origins = alignLists(old, now);
      const kept = new Set(origins);
      old.forEach((item, index) => {
        if (!kept.has(index)) differences.push({ path: [...path, index], before: item, after: undefined });
      });
      now.forEach((item, index) => {
        const origin = origins[index];
        if (origin === undefined) differences.push({ path: [...path, index], before: undefined, after: item });
        else compare(old[origin], item, [...path, index]);
      });
    } else if (!isLeaf && (comparesByKey(old, now) || comparesByKey(now, old))) {
      for (const key of Object.keys(old ?? {})) {
        const next = child(now, key);
        if (child(old, key) !== next) compare(child(old, key), next, [...path, key]);
      }
      for (const key of Object.keys(now ?? {})) {
        if (child(old, key) === undefined) compare(undefined, child(now, key), [...path, key]);
      }
    } else if (!equal(old, now)) {
      differences.push({ path, before: old, after: now });
    }
  };

  compare(before, after, []);
  return differences;
}

/** The same for two values that lie at a path, with that path before each difference's own. */
export function diffUnder(path: Path, before: Value | undefined, after: Value | undefined): ValueDifference[] {
  return diffValues(before, after).map((difference) => ({ ...difference, path: [...path, ...difference.path] }));
}

function comparesByKey(one: Value | undefined, other: Value | undefined): one is Mapping {
  if (!isMapping(one)) return false;
  return isMapping(other) || (other == null && Object.keys(one).length > 0);
}

/** Where the thing at `path` in `before` is in `after`, as list items shift. Undefined if its item is gone. */
export function followPath(before: Value | undefined, after: Value | undefined, path: Path): Path | undefined {
  const followed = [...path];
  let [old, now] = [before, after];
  for (const [depth, step] of path.entries()) {
    if (old === now) break;
    let next = step;
    if (typeof step === "number" && isList(old) && isList(now)) {
      next = alignLists(old, now).indexOf(step);
      if (next === -1) return undefined;
      followed[depth] = next;
    }
    [old, now] = [child(old, step), child(now, next)];
  }
  return followed;
}
