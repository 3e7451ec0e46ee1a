import { findSettablePaths, parsePathPattern } from "../match/path-pattern.ts";
import { toJson } from "../value/json.ts";
import { type Path, startsWith } from "../value/path.ts";
import { equal, isList, isMapping, type Mapping, mappingAt, textAt, type Value } from "../value/value.ts";
import type { KindCatalog } from "./catalog.ts";
import { lastKey, type ResourceNode, resourceNodes, schemaOfKey } from "./discover.ts";
import { canonicalKindId, type KindedObject, tableByKind } from "./kind.ts";
import { unreachablePathsOf } from "./place-spec.ts";

/** A pod's `spec`, or a mapping in which an operator's resource takes some of its fields. It may not exist yet. */
export interface PodSpecPlace {
  readonly path: Path;
  /** Set for an operator's mapping: its own name for a pod's field, if it takes that field with this value. */
  readonly nameOf?: (field: string, value: Value) => string | undefined;
  /** It has no pods of its own, and only holds some fields for those of the mapping above it. */
  readonly isPart?: boolean;
}

interface OperatorFields extends Pick<PodSpecPlace, "isPart"> {
  readonly path: string;
  readonly fields: string;
  /** Its fields replace those of the mapping above it, so a new one would hide what that has. */
  readonly overrides?: boolean;
  /** It makes pods only if it has `enabled: true`. */
  readonly hasSwitch?: boolean;
}

const SCHEDULING = "nodeSelector tolerations affinity";
const PLACEMENT = `${SCHEDULING} topologySpreadConstraints`;
const MONITOR = `${PLACEMENT} priorityClassName imagePullSecrets securityContext serviceAccountName containers
  initContainers volumes hostAliases dnsPolicy dnsConfig`;
const STEP = `${SCHEDULING} securityContext serviceAccountName schedulerName`;

const argoWorkflow = (path: string): OperatorFields[] => [
  { path, fields: `${STEP} podPriorityClassName imagePullSecrets volumes` },
  { path: `${path}.templates[]`, fields: `${STEP} priorityClassName`, isPart: true, overrides: true },
];

/** From the operators' CRDs: the fields of a pod's spec that each mapping takes. A CRD in the input outranks these. */
const OPERATOR_FIELDS = tableByKind<readonly OperatorFields[]>([
  ["monitoring.coreos.com", "Prometheus PrometheusAgent Alertmanager ThanosRuler", [{ path: "spec", fields: MONITOR }]],
  [
    "postgresql.cnpg.io",
    "Cluster",
    [
      { path: "spec", fields: "topologySpreadConstraints priorityClassName imagePullSecrets schedulerName" },
      { path: "spec.affinity", fields: "nodeSelector tolerations", isPart: true },
    ],
  ],
  [
    "opentelemetry.io",
    "OpenTelemetryCollector TargetAllocator",
    [
      { path: "spec", fields: `${PLACEMENT} priorityClassName podSecurityContext initContainers volumes` },
      { path: "spec.targetAllocator", fields: `${PLACEMENT} podSecurityContext`, hasSwitch: true },
    ],
  ],
  ["argoproj.io", "Workflow WorkflowTemplate ClusterWorkflowTemplate", argoWorkflow("spec")],
  ["argoproj.io", "CronWorkflow", argoWorkflow("spec.workflowSpec")],
]);

/** One alone proves nothing: many kinds have a `nodeSelector` that picks nodes for some other purpose. */
const SIGNS_OF_PODS = [...SCHEDULING.split(" "), "imagePullSecrets", "priorityClassName"];
/** A container has some fields of the same names as a pod. */
const CONTAINER = /containers?$|^(script|sidecars)$/i;

export function podSpecsOf(object: KindedObject, catalog: KindCatalog): PodSpecPlace[] {
  const templates = catalog.podTemplatesOf(object).map((path) => ({ path: [...path, "spec"] }));
  if (templates.length > 0 || catalog.knownPlacesOf(object).builtIn) return templates;
  const table = OPERATOR_FIELDS.get(canonicalKindId(object));
  if (!table) return nodesOf(object, catalog).flatMap((node) => (declaresPods(node) ? operatorPlace(node) : []));
  return table.flatMap((row) =>
    findSettablePaths(object.value, parsePathPattern(row.path)).flatMap((path) => {
      const value = mappingAt(object.value, path) ?? {};
      const schema = path.reduce(
        (outer, step) => (typeof step === "number" ? mappingAt(outer, ["items"]) : schemaOfKey(outer, step)),
        schemaOf(object, catalog),
      );
      return row.hasSwitch && value.enabled !== true ? [] : operatorPlace({ path, value, schema }, row);
    }),
  );
}

/**
 * The fields of a patch that do not reach some pods, by the mapping that stands for those. That is an operator's mapping
 * that lacks the field, or any other that shows signs of pods or holds the same field.
 */
export function missedPodFields(
  object: KindedObject,
  patch: Mapping,
  catalog: KindCatalog,
): { path?: Path; fields: string[] }[] {
  const [places, templates] = [podSpecsOf(object, catalog), catalog.podTemplatesOf(object)];
  if (places.length === 0) return [{ fields: Object.keys(patch) }];
  const others = nodesOf(object, catalog).filter(
    ({ path }) => !templates.some((each) => startsWith(path, each)) && !places.some((each) => equal(each.path, path)),
  );
  const missedAt = (path: Path, hasPods: boolean, takers: readonly PodSpecPlace[]) => {
    const own = Object.entries(mappingAt(object.value, path) ?? {});
    const holds = (field: string): boolean =>
      own.some(([key, value]) => (/patch$/i.test(key) ? toJson(value).includes(field) : namesOf(field).includes(key)));
    const isTaken = (field: string): boolean =>
      takers.some(({ nameOf }) => !nameOf || nameOf(field, patch[field] ?? null));
    return { path, fields: Object.keys(patch).filter((field) => (hasPods || holds(field)) && !isTaken(field)) };
  };
  const withParts = (place: PodSpecPlace): PodSpecPlace[] =>
    places.filter((each) => each === place || (each.isPart && startsWith(each.path, place.path)));
  return [
    ...places.map((place) => missedAt(place.path, !place.isPart, withParts(place))),
    ...others.map((node) => missedAt(node.path, showsPods(node), [])),
  ];
}

const schemaOf = ({ value, kind }: KindedObject, catalog: KindCatalog): Mapping | undefined =>
  catalog.schemaOf(textAt(value, ["apiVersion"]) ?? "", kind);

/** The mappings of a custom resource in which a pod's fields could lie. */
function nodesOf(object: KindedObject, catalog: KindCatalog): ResourceNode[] {
  if (catalog.knownPlacesOf(object).builtIn) return [];
  return resourceNodes(object.value, schemaOf(object, catalog)).filter(
    (node) =>
      !node.inPolicy && (declaresPods(node) || !(node.value.enabled === false || CONTAINER.test(lastKey(node.path)))),
  );
}

function declaresPods({ schema }: ResourceNode): boolean {
  return SIGNS_OF_PODS.filter((field) => mappingAt(schema, ["properties", field])).length > 1;
}

function showsPods(node: ResourceNode): boolean {
  const { tolerations, imagePullSecrets, containers, affinity, priorityClassName, nodeSelector } = node.value;
  const picksNodes = isMapping(nodeSelector) && Object.values(nodeSelector).some((each) => typeof each === "string");
  const hasField = [tolerations, imagePullSecrets, containers].some(isList) || isMapping(affinity) || priorityClassName;
  return Boolean(hasField || picksNodes || node.podTemplate || declaresPods(node));
}

/** Whether an operator is known to make pods from the object, wherever their fields may lie. */
export function makesPods(object: KindedObject, catalog: KindCatalog): boolean {
  const { table = [], custom } = catalog.knownPlacesOf(object);
  return (
    [...table, ...custom].some((spec) => (spec.name === "pods" || spec.reachesPods) && !spec.helperPods) ||
    podSpecsOf(object, catalog).length > 0
  );
}

/** The same, or the object has fields that suggest so. */
export function mayMakePods(object: KindedObject, catalog: KindCatalog): boolean {
  const isUnknown = !catalog.knownPlacesOf(object).table;
  const suggestsPods = (node: ResourceNode): boolean =>
    showsPods(node) || (isUnknown && ("replicas" in node.value || ("image" in node.value && node.path.length === 1)));
  return makesPods(object, catalog) || nodesOf(object, catalog).some(suggestsPods);
}

/** The pod templates that an object leaves out, although its operator makes those pods all the same. */
export function absentPodTemplates(object: KindedObject, catalog: KindCatalog): Path[] {
  return (catalog.knownPlacesOf(object).table ?? [])
    .filter(({ isPodTemplate }) => isPodTemplate)
    .flatMap((spec) => unreachablePathsOf(spec, object.value).map(({ path }) => path.slice(0, -1)));
}

/** Beside a `podSecurityContext`, a `securityContext` is a container's. */
const namesOf = (field: string): string[] => [`pod${field.charAt(0).toUpperCase()}${field.slice(1)}`, field];

function operatorPlace(node: Pick<ResourceNode, "path" | "value" | "schema">, row?: OperatorFields): PodSpecPlace {
  const properties = mappingAt(node.schema, ["properties"]);
  // An operator's `resources` are a container's.
  const fields = (properties ? Object.keys(properties) : (row?.fields.split(/\s+/) ?? [])).filter(
    (field) => field !== "resources" && !(row?.overrides && node.value[field] == null),
  );
  return {
    path: node.path,
    isPart: row?.isPart,
    nameOf(field, value) {
      const name = namesOf(field).find((each) => fields.includes(each));
      return name && (!properties || fitsSchema(value, mappingAt(properties, [name]))) ? name : undefined;
    },
  };
}

/** A field of the same name may have another shape, as a `nodeSelector` that is a label selector does. */
function fitsSchema(value: Value, schema: Mapping | undefined): boolean {
  if (!schema) return false;
  if (value === null || schema["x-kubernetes-preserve-unknown-fields"] === true) return true;
  if (isList(value)) return value.every((item) => fitsSchema(item, mappingAt(schema, ["items"])));
  if (!isMapping(value)) return schema.type !== "object" && schema.type !== "array";
  return Object.entries(value).every(([key, inner]) => key[0] === "$" || fitsSchema(inner, schemaOfKey(schema, key)));
}

/** Whether one variable of a container has `$(NAME)` of another in its value. */
export function refersTo(from: Value, to: Value): boolean {
  return textAt(from, ["value"])?.includes(`$(${textAt(to, ["name"])})`) ?? false;
}
