import { code } from "../findings/words.ts";
import { tableByKind } from "../kinds/kind.ts";
import {
  labelText,
  type Selector,
  type SelectorRequirement,
  satisfies,
  selectorFromMap,
  selectorFromValue,
} from "../match/selector.ts";
import type { Path } from "../value/path.ts";
import { child, isMapping, type Mapping, mappingAt, textAt, valueAt } from "../value/value.ts";
import { type ApplyResult, apply } from "./apply.ts";
import {
  hasManualSelector,
  JOB_NAME_LABELS,
  JOB_UID_LABELS,
  jobLabels,
  POD_LABELS,
  selectedJobUid,
} from "./generated-fields.ts";
import { operatorErrors } from "./metadata/maps.ts";
import type { MetadataError } from "./metadata/metadata-error.ts";
import { podMetadataUpdate } from "./pod-metadata-update.ts";
import type { Submission } from "./submission.ts";

/** Why a workload's own selector is refused. */
export interface SelectorMismatch extends MetadataError {
  /** The places at which a change can have caused it. */
  readonly causes: readonly Path[];
}

type SelectorRule = (applied: ApplyResult) => SelectorMismatch | undefined;

const SELECTOR = ["spec", "selector"];

function selectorError(summary: string, reason: string, remedy: string, path: Path = SELECTOR): SelectorMismatch {
  return { path, summary, reason, remedy, causes: [path] };
}

function missing(object: Mapping): SelectorMismatch {
  const summary = valueAt(object, SELECTOR) === undefined ? "it has no selector" : "its selector is empty";
  const reason = "A workload finds its pods by their labels.";
  return selectorError(summary, reason, "Give it a selector that names labels of its pod template.");
}

function describe({ key, operator, values }: SelectorRequirement): string {
  if (operator === "Exists") return `asks for ${code(key)}`;
  if (operator === "DoesNotExist") return `rules out ${code(key)}`;
  const labels = code(values.length === 1 ? `${key}=${values[0]}` : `${key} in (${values.join(",")})`);
  return `${operator === "In" ? "asks for" : "rules out"} ${labels}`;
}

function unmatched(object: Mapping, selector: Selector): SelectorMismatch | undefined {
  const [malformed] = operatorErrors(valueAt(object, SELECTOR));
  if (malformed)
    return selectorError(malformed.summary, malformed.reason, malformed.remedy, [...SELECTOR, ...malformed.path]);

  const labels = mappingAt(object, POD_LABELS);
  const unmet = selector.filter((requirement) => !satisfies(requirement, labelText(labels, requirement.key)));
  const [first] = unmet;
  if (!first) return undefined;
  const actual = labelText(labels, first.key);
  const template = actual === undefined ? "lacks that label" : `has ${code(`${first.key}=${actual}`)}`;
  return {
    path: POD_LABELS,
    summary: "its selector does not match its pod template",
    reason: `The selector ${describe(first)}, and the template ${template}.`,
    remedy: "Keep the labels that the selector names as they are, and put what is new under another key.",
    causes: [
      [...SELECTOR, "matchExpressions"],
      ...unmet.flatMap(({ key }) => [POD_LABELS, SELECTOR, [...SELECTOR, "matchLabels"]].map((map) => [...map, key])),
    ],
  };
}

const required =
  (read: typeof selectorFromValue): SelectorRule =>
  ({ after }) => {
    const selector = read(valueAt(after, SELECTOR));
    return selector.length === 0 ? missing(after) : unmatched(after, selector);
  };

const jobSelector: SelectorRule = ({ before, after }) => {
  if (!isMapping(valueAt(after, SELECTOR))) {
    const reason = "Without its selector, generated or not, a Job cannot find its pods.";
    return { ...missing(after), reason, remedy: "Leave `selector` and `manualSelector` as they were." };
  }
  const selector = selectorFromValue(valueAt(after, SELECTOR));
  if (hasManualSelector(after)) return unmatched(after, selector);

  const generated = jobLabels(after, textAt(after, ["metadata", "uid"]) ?? selectedJobUid(after) ?? "");
  if (!selector.every((requirement) => satisfies(requirement, labelText(generated, requirement.key)))) {
    const reason = "The server generates a Job's selector, unless `manualSelector` is true.";
    const error = selectorError("it may not have this selector", reason, "Remove the selector.");
    return { ...error, causes: [SELECTOR, ["spec", "manualSelector"]] };
  }
  const had = (job: Mapping | undefined, key: string): boolean => child(mappingAt(job, POD_LABELS), key) !== undefined;
  if ([...JOB_NAME_LABELS, ...JOB_UID_LABELS].some((key) => had(before, key) && !had(after, key))) {
    const reason = "Dropping the template's `labels`, or leaving them null, drops those that the server generated too.";
    const remedy = "Keep the map, if only as `labels: {}`.";
    return selectorError("its selector no longer matches its pod template", reason, remedy, POD_LABELS);
  }
  return unmatched(after, selector);
};

const cronJobSelector: SelectorRule = ({ after }) => {
  const spec = ["spec", "jobTemplate", "spec"];
  const hasSelector = valueAt(after, [...spec, "selector"]) !== undefined;
  if (!hasSelector && valueAt(after, [...spec, "manualSelector"]) !== true) return undefined;
  const field = hasSelector ? "selector" : "manualSelector";
  const reason = "The server generates a selector for each of a CronJob's Jobs.";
  return selectorError(`its Job template may not have a \`${field}\``, reason, "Remove it.", [...spec, field]);
};

const SELECTOR_RULES = tableByKind<SelectorRule>([
  ["apps", "Deployment ReplicaSet DaemonSet StatefulSet", required(selectorFromValue)],
  ["core", "ReplicationController", required(selectorFromMap)],
  ["batch", "Job", jobSelector],
  ["batch", "CronJob", cronJobSelector],
]);

export function mismatchOf(submission: Submission): SelectorMismatch | undefined {
  const rule = SELECTOR_RULES.get(submission.kindId);
  return rule?.(
    podMetadataUpdate(submission) ? { before: submission.deployed, after: submission.value } : apply(submission),
  );
}
