import { tableByKind } from "../../kinds/kind.ts";
import { findAll, type PathPattern, parsePathPattern } from "../../match/path-pattern.ts";
import { BUILT_IN_RELATIONS } from "../../relations/built-in-relations.ts";
import { POD_RELATIONS } from "../../relations/pod-relations.ts";
import type { Relation } from "../../relations/relation.ts";
import { child, type Value } from "../../value/value.ts";
import { expressionErrors, mapErrors, operatorErrors, selectorErrors } from "./maps.ts";
import { type MetadataError, withPathPrefix } from "./metadata-error.ts";

type Validator = (value: Value, dropsNulls: boolean) => MetadataError[];

/** A place below an object's metadata at which the server looks at labels or annotations. */
export interface ValidatedField {
  readonly pattern: PathPattern;
  readonly validate: Validator;
}

const fields =
  (validate: Validator) =>
  (...patterns: string[]): ValidatedField[] =>
    patterns.map((pattern) => ({ pattern: parsePathPattern(pattern), validate }));

const labelMap: Validator = (map, dropsNulls) => mapErrors(map, "labels", dropsNulls);
const labelSelector: Validator = (selector, dropsNulls) => [
  ...selectorErrors(selector, dropsNulls),
  ...operatorErrors(selector),
];
const typesOnly = fields((map) => mapErrors(map, "text", true));
/** The check `selector-mismatch` looks at the operators of these. */
const ownSelector = fields(selectorErrors)("spec.selector");

/** The server validates each selector of a built-in kind by its shape. */
function selectorOf({ pattern, shape }: Relation): ValidatedField {
  if (shape === "nodeSelectorTerm") return { pattern, validate: (term) => expressionErrors(term, true) };
  return { pattern, validate: shape === "map" ? labelMap : labelSelector };
}

const CLAIM = "volumes[].ephemeral.volumeClaimTemplate";
const PREFERRED_NODES = "affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[].preference";

export const POD_SPEC_FIELDS: readonly ValidatedField[] = [
  ...POD_RELATIONS.map((relation) => selectorOf({ ...relation, pattern: relation.pattern.slice(1) })),
  ...fields(labelMap)(`${CLAIM}.metadata.labels`),
  ...fields((map, dropsNulls) => mapErrors(map, "annotations", dropsNulls))(`${CLAIM}.metadata.annotations`),
  ...fields(labelSelector)(`${CLAIM}.spec.selector`),
  ...fields((term) => expressionErrors(term, false))(PREFERRED_NODES),
];

const bothMaps = (parent: string): string[] => [`${parent}.metadata.labels`, `${parent}.metadata.annotations`];

/** Besides the object's own metadata and its pod template. A workload's row replaces the one from its relations. */
export const FIELDS_BY_KIND = tableByKind<readonly ValidatedField[]>([
  ...BUILT_IN_RELATIONS.map(([group, kinds, relations]) => [group, kinds, relations.map(selectorOf)] as const),
  ["apps", "Deployment ReplicaSet DaemonSet", ownSelector],
  [
    "apps",
    "StatefulSet",
    [
      ...ownSelector,
      ...typesOnly(...bothMaps("spec.volumeClaimTemplates[]")),
      ...fields(labelSelector)("spec.volumeClaimTemplates[].spec.selector"),
    ],
  ],
  ["batch", "Job", ownSelector],
  ["batch", "CronJob", typesOnly(...bothMaps("spec.jobTemplate"))],
  ["core", "ReplicationController", typesOnly("spec.selector")],
]);

export function validateFields(root: Value, all: readonly ValidatedField[], dropsNulls: boolean): MetadataError[] {
  const present = all.filter(({ pattern }) => child(root, String(pattern[0])) !== undefined);
  return present.flatMap(({ pattern, validate }) =>
    findAll(root, pattern).flatMap(({ path, value }) => withPathPrefix(path, validate(value, dropsNulls))),
  );
}
