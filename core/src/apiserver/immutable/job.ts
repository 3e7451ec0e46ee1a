import { textAt, valueAt } from "../../value/value.ts";
import { allowing, ignoringEmpty, immutableAt, type ObjectUpdate, type UpdateError } from "./update.ts";

const TEMPLATE = ["spec", "template"];
const AFFINITY = [...TEMPLATE, "spec", "affinity"];

/** What a queue may still set on a Job that waits. */
const MUTABLE_WHILE_SUSPENDED = [
  [...TEMPLATE, "metadata", "labels"],
  [...TEMPLATE, "metadata", "annotations"],
  [...TEMPLATE, "spec", "nodeSelector"],
  [...TEMPLATE, "spec", "tolerations"],
  [...TEMPLATE, "spec", "schedulingGates"],
  [...AFFINITY, "nodeAffinity"],
];

const REMEDY = "Leave the Job alone, or have it recreated: delete it first, rename it, or make it a hook.";

export function* jobRule(update: ObjectUpdate): Iterable<UpdateError> {
  const { before, after } = update;
  if (valueAt(before, ["spec", "suspend"]) === true && !valueAt(before, ["status", "startTime"])) {
    const rest = [AFFINITY, [...TEMPLATE, "metadata"]].reduce(ignoringEmpty, allowing(update, MUTABLE_WHILE_SUSPENDED));
    const reason = "A suspended Job lets only its pods' labels, annotations and node placement change.";
    yield* immutableAt(rest, TEMPLATE, reason, REMEDY);
  } else {
    const reason = "A Job's pod template, labels and annotations included, cannot change once the Job exists.";
    yield* immutableAt(update, TEMPLATE, reason, REMEDY);
  }

  const isIndexed = textAt(after, ["spec", "completionMode"]) === "Indexed";
  if (!isIndexed || valueAt(after, ["spec", "completions"]) !== valueAt(after, ["spec", "parallelism"])) {
    const reason = "Only an Indexed Job may change it, and only together with an equal `parallelism`.";
    yield* immutableAt(update, ["spec", "completions"], reason, REMEDY);
  }
}
