import { useMemo, useRef } from "react";
import { shownChanges, usePreview } from "../engine/preview.ts";
import { useReview } from "../state/review.ts";
import type { ListedObject } from "../worker/overview.ts";
import { byKind, filterObjects } from "./rows.ts";

/** The objects under review, in the order of both the list and the cards. */
export function useRows(): readonly ListedObject[] {
  const objects = usePreview((preview) => preview.inventory?.objects);
  const changes = usePreview(shownChanges);
  const removed = usePreview((preview) => preview.upgrade?.removed);
  const tallies = usePreview((preview) => preview.checks?.byObject);
  const filter = useReview((review) => review.filter);
  const sorted = useMemo(() => byKind([...(objects ?? []), ...(removed ?? [])]), [objects, removed]);
  const rows = useMemo(() => filterObjects(sorted, filter, { changes, tallies }), [sorted, filter, changes, tallies]);

  // Most edits leave the list as it was, and then nothing that was laid out for it is redone.
  const last = useRef(rows);
  if (rows.length !== last.current.length || rows.some((row, index) => row !== last.current[index]))
    last.current = rows;
  return last.current;
}
