/** The server's verdict on the lists that kubectl and Helm 3 cannot patch item by item. */
import { code } from "../../findings/words.ts";
import { formatPath, startsWith } from "../../value/path.ts";
import { setAt } from "../../value/update.ts";
import { type PatchedList, type PatchResult, patchedLists } from "../repeated-keys.ts";
import type { Submission } from "../submission.ts";
import { isClearedWithType, schemaFor } from "./field-errors.ts";
import { type FieldProblem, invalid } from "./problem.ts";
import { problemsIn } from "./validate.ts";

export const REPLACE_ONCE = "replace the deployed object once, as `kubectl replace` does";

function refusalOf(
  result: PatchResult,
  { path, keys: [key] }: PatchedList,
  submission: Submission,
): FieldProblem | undefined {
  if (result === "no-key") {
    const summary = `has an item with no ${code(key)}, here or as deployed, and no patch can be made for such a list`;
    return invalid(path, summary, `Leave that item out. If it is deployed, ${REPLACE_ONCE}.`);
  }
  const cause = `has two items with one ${code(key)}, here or as deployed`;
  const remedy = `Keep only one of the two, or ${REPLACE_ONCE}.`;
  if (result === "order") return invalid(path, `${cause}, and the patch for it would not fit their order`, remedy);
  const schema = schemaFor(submission);
  const patched = { ...submission, value: setAt(submission.value, path, result) };
  const problem = (schema ? problemsIn(patched.value, schema) : []).find(
    (each) =>
      !["server-side", "unknown"].includes(each.type) &&
      startsWith(each.path, path) &&
      !isClearedWithType(each.path, patched),
  );
  if (!problem) return undefined;
  const field = formatPath(problem.path.slice(path.length + 1));
  return invalid(
    path,
    `${cause}. The patch mixes them up, and then ${field ? code(field) : "an item"} ${problem.summary}`,
    remedy,
  );
}

/** Only what is refused in each of the possible outcomes. */
export function patchErrors(submission: Submission): FieldProblem[] {
  return patchedLists(submission).flatMap((list) => {
    const refusals = list.results.map((result) => refusalOf(result, list, submission));
    return (refusals.every(Boolean) && refusals[0]) || [];
  });
}

/** The lists that may be accepted, although not as the manifest has them. */
export function acceptedLists(submission: Submission): PatchedList[] {
  return patchedLists(submission).filter((list) => list.results.some((result) => !refusalOf(result, list, submission)));
}
