import { type MergeSchema, mergeSchemaOf } from "../patch/merge-schema.ts";
import { memoize } from "../value/memoize.ts";
import { removeAt, setAt } from "../value/update.ts";
import { isList, type List, type Mapping, mappingAt, valueAt } from "../value/value.ts";
import type { ApplyMethod } from "./deployers.ts";
import { ON_CREATE } from "./generated-fields.ts";
import { isLive, previousManifest } from "./live.ts";
import { mapEntries, mapItems } from "./map-values.ts";
import { normalForm } from "./normal-form.ts";
import { POD_TEMPLATE } from "./pod-template.ts";
import type { Submission } from "./submission.ts";
import { mergeThreeWay, withoutNulls } from "./three-way-merge.ts";

/** An object as the server holds it before and after an apply, with defaults and in normal form. */
export interface ApplyResult {
  /** Undefined if the object is created. */
  readonly before: Mapping | undefined;
  readonly after: Mapping;
}

const ANNOTATIONS = ["metadata", "annotations"];
const VERSIONS = ["spec", "versions"];

/** The object's own annotations as kubectl sends them: here alone, a null is an empty text. */
export function sentAnnotations(object: Mapping): Mapping {
  return mapEntries(mappingAt(object, ANNOTATIONS) ?? {}, (value) => value ?? "");
}

const withoutSchemas = memoize((versions: List): List => mapItems(versions, (item) => removeAt(item, ["schema"])));

export const asSent = memoize((object: Mapping, kindId: string): Mapping => {
  const sent = mappingAt(object, ANNOTATIONS) ? setAt(object, ANNOTATIONS, sentAnnotations(object)) : object;
  // Schemas run to megabytes, and may change freely.
  const versions = kindId === "CustomResourceDefinition.apiextensions.k8s.io" ? valueAt(sent, VERSIONS) : undefined;
  return isList(versions) ? setAt(sent, VERSIONS, withoutSchemas(versions)) : sent;
});

const stored = memoize((object: Mapping, kindId: string, method: ApplyMethod, exists: boolean): Mapping => {
  const sent = asSent(object, kindId);
  const normal = normalForm(method === "client-side" ? withoutNulls(sent) : sent);
  return ON_CREATE.get(kindId)?.(normal, exists) ?? normal;
});

/** The manifest that the deployed object came from. */
export function previouslySent({ deployed, updatesItself, kindId }: Submission): Mapping | undefined {
  if (!deployed) return undefined;
  return !updatesItself && isLive(deployed) ? previousManifest(deployed, kindId) : asSent(deployed, kindId);
}

/** Merges a submission into what the server holds. `status` is not the manifest's to change. */
export function mergeInto(live: Mapping, submission: Submission, shape: MergeSchema | undefined): Mapping {
  const sent = removeAt(asSent(submission.value, submission.kindId), ["status"]);
  const previous = removeAt(previouslySent(submission) ?? {}, ["status"]);
  return mergeThreeWay({ sent, previous, live }, { shape, clientSide: submission.method !== "server-side" });
}

/** Most rules leave a pod's spec alone, and it is most of a workload. Only in a Job does the server compare it. */
function withoutSharedPodSpec(submission: Submission): Submission {
  const { value, deployed, kindId } = submission;
  const template = kindId === "Job.batch" ? undefined : POD_TEMPLATE.get(kindId);
  const spec = template?.length ? [...template, "spec"] : undefined;
  if (!deployed || !spec || valueAt(value, spec) !== valueAt(deployed, spec)) return submission;
  return { ...submission, value: removeAt(value, spec), deployed: withoutPodSpec(deployed, kindId) };
}

const withoutPodSpec = memoize(
  (object: Mapping, kindId: string): Mapping => removeAt(object, [...(POD_TEMPLATE.get(kindId) ?? []), "spec"]),
);

/** Plays the apply of a built-in kind through. A pod's spec that both sides share may be left out of the result. */
export const apply = memoize((whole: Submission): ApplyResult => {
  const submission = withoutSharedPodSpec(whole);
  const { value, deployed, kindId, method } = submission;
  if (!deployed) return { before: undefined, after: stored(value, kindId, method, false) };

  const before = stored(deployed, kindId, method, true);
  const shape = mergeSchemaOf(submission, submission.cluster.catalogFor(submission));
  return { before, after: normalForm(mergeInto(before, submission, shape)) };
});
