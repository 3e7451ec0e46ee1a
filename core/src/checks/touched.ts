/** Which objects a check must look at to find all that the rules cause. It spares `apply` most of the checks' time. */
import { labelKeyProblem, labelValueProblem } from "../apiserver/metadata/syntax.ts";
import { ANNOTATION_LIMIT } from "../apiserver/size.ts";
import { wellKnownKey } from "../kinds/well-known.ts";
import type { Change, Outcome } from "../rules/outcome.ts";
import { getOrCreate } from "../value/maps.ts";
import type { Check, CheckContext } from "./check.ts";
import { deployerDependent } from "./deployed/deployer-dependent.ts";
import { immutable } from "./immutable.ts";
import { invalidMetadata } from "./invalid-metadata.ts";
import { ineffectiveValue } from "./keys/ineffective.ts";
import { lifeCycle } from "./keys/lifecycle.ts";
import { misplaced } from "./keys/misplaced.ts";
import { notChecked } from "./not-checked.ts";
import { changedCustomWorkload } from "./refused-later/custom-workloads.ts";
import { templateMetadata } from "./refused-later/template-metadata.ts";
import { restart } from "./restart.ts";
import { selectorMismatch } from "./selector-mismatch.ts";
import { tooLarge } from "./too-large.ts";
import { unknownApi } from "./unknown-api.ts";

/** The checks in which an ordinary entry plays no part. */
const BLIND_TO_ORDINARY = [
  ...[immutable, invalidMetadata, notChecked, unknownApi, templateMetadata, changedCustomWorkload],
  ...[misplaced, ineffectiveValue, lifeCycle],
];

/** Keys that the API server or a deployer may read. `app.kubernetes.io` is for people. */
const RESERVED_KEY = /(?<!^app\.)kubernetes\.io\/|k8s\.io\/|helm\.sh\/|argoproj\.io\/|fluxcd\.io\/|^deprecated\./;

/** The verdict on other objects depends on these. */
const READ_BY_OTHERS = ["Namespace", "StorageClass"];

/** No character of YAML takes more bytes than this in JSON. */
const JSON_GROWTH = 8;

function isOrdinaryKey(key: string): boolean {
  return !labelKeyProblem(key) && !RESERVED_KEY.test(key) && !wellKnownKey(key);
}

function mayBeTooLarge({ manifest: { section }, changes }: Outcome): boolean {
  const length = changes.reduce((sum, { path, after }) => sum + `${path}${after}`.length, section.text.length);
  return length * JSON_GROWTH > ANNOTATION_LIMIT || Boolean(section.document?.aliases.size);
}

/** A check that is not among the keys looks at every object, as those on selectors must. */
export function touchedObjects({ outcomes, catalog }: CheckContext): Map<Check, readonly Outcome[]> {
  const verdicts = new Map<string, boolean>();
  /** A valid entry that means nothing to any tool, on an object itself or on the pods of a workload in `apps`. */
  const isOrdinary = ({ path, after, place }: Change, group: string): boolean => {
    const key = String(path.at(-1));
    return (
      (place?.name === "object" || (place?.name === "pods" && group === "apps")) &&
      typeof after === "string" &&
      getOrCreate(verdicts, key, () => isOrdinaryKey(key)) &&
      !(path.at(-2) === "labels" && labelValueProblem(after))
    );
  };
  const changed = outcomes.filter(({ changes }) => changes.length > 0);
  // A CRD may have a rule that every update must meet, such as `self > oldSelf`.
  const isUnusual = ({ manifest: { group, kind }, changes }: Outcome): boolean =>
    catalog.crdOf(group, kind) !== undefined || !changes.every((change) => isOrdinary(change, group));
  const unusual = new Set(changed.filter(isUnusual));
  if ([...unusual].some(({ manifest }) => READ_BY_OTHERS.includes(manifest.kind))) return new Map();

  const unusualOr = (isAlso: (outcome: Outcome) => boolean) =>
    changed.filter((each) => unusual.has(each) || isAlso(each));
  const relabelled = unusualOr(({ changes }) => changes.some(({ place }) => place?.name === "pods"));
  const large = unusualOr(mayBeTooLarge);
  return new Map([
    ...BLIND_TO_ORDINARY.map((check): [Check, Outcome[]] => [check, [...unusual]]),
    [selectorMismatch, relabelled],
    [restart, relabelled],
    [tooLarge, large],
    [deployerDependent, large],
  ]);
}
