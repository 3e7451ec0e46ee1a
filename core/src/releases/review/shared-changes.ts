/** A change that many objects have, such as a chart's version label, is told once. */

import type { Hunk, HunkLine } from "../../review/hunks.ts";
import { DOTS } from "../../secrets/masker.ts";
import { getOrCreate, groupBy } from "../../value/maps.ts";
import type { ObjectChange } from "./compare-release.ts";
import type { Review, ReviewedRelease } from "./model.ts";

const MIN_OBJECTS = 3;
const CONTEXT = 3;
const LABEL_OR_ANNOTATION = /(labels|annotations|selector)(\.[^.[]+|\["[^\]]+\])$/i;

/** One label or annotation, or else the changed lines that touch each other. */
function editsIn({ hunks }: ObjectChange): HunkLine[][] {
  const edits = new Map<unknown, HunkLine[]>();
  for (const { lines } of hunks) {
    let run = {};
    for (const line of lines) {
      if (line.type === "same") run = {};
      else getOrCreate(edits, LABEL_OR_ANNOTATION.test(line.path ?? "") ? line.path : run, () => []).push(line);
    }
  }
  // Masked values only look alike. The lines of a whole object have no path.
  return [...edits.values()].filter((lines) => lines.every(({ path, text }) => path && !text.includes(DOTS)));
}

export function takeOutShared(releases: readonly ReviewedRelease[]): Pick<Review, "releases" | "shared"> {
  const edits = releases.flatMap(({ id, changes }) =>
    changes.flatMap((change) =>
      editsIn(change).map((own) => {
        const indent = Math.min(...own.map(({ text }) => (text.trim() ? text.search(/\S/) : Infinity)));
        const lines = own.map(({ type, text }) => ({ type, text: text.slice(indent) }));
        return { id, change, own, lines, path: own[0]?.path?.replace(/\[\d+\]/g, "[]") ?? "" };
      }),
    ),
  );
  const groups = [...groupBy(edits, ({ path, lines }) => JSON.stringify([path, lines])).values()]
    .map((group) => ({ group, objects: new Set(group.map(({ change }) => change)).size }))
    .filter(({ objects }) => objects >= MIN_OBJECTS)
    .sort((a, b) => b.objects - a.objects);
  const told = new Set(groups.flatMap(({ group }) => group.flatMap(({ own }) => own)));
  return {
    shared: groups.map(({ group, objects }) => {
      const [{ path, lines }] = group;
      const names = [...new Set(group.map(({ change: { object } }) => `${object.kind} ${object.name ?? ""}`.trim()))];
      return { path, lines, objects, names, releases: [...new Set(group.map(({ id }) => id))] };
    }),
    releases: releases.map((release) => ({
      ...release,
      changes: release.changes.map((change) => ({
        ...change,
        hunks: change.hunks.flatMap((hunk) => without(hunk, told)),
      })),
    })),
  };
}

/** What is told elsewhere stands as it will be, and only near another change. */
function without(hunk: Hunk, told: ReadonlySet<HunkLine>): Hunk[] {
  if (!hunk.lines.some((line) => told.has(line))) return [hunk];
  const lines = hunk.lines.flatMap((line): HunkLine | [] =>
    !told.has(line) ? line : line.type === "added" ? { ...line, type: "same" } : [],
  );
  const first = lines.findIndex(({ type }) => type !== "same");
  const last = lines.findLastIndex(({ type }) => type !== "same");
  if (first === -1) return [];
  const heading = lines[first]?.path?.replace(/\.?[^.[]+$|\[[^[]*$/, "") ?? "";
  return [{ heading, lines: lines.slice(Math.max(0, first - CONTEXT), last + CONTEXT + 1) }];
}
