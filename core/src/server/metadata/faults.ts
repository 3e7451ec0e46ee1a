import type { Path } from "../../value/path.ts";
import { remember } from "../../value/remember.ts";
import { removeAt } from "../../value/update.ts";
import { child, isList, isMapping, type Mapping, mappingAt, textAt, type Value, valueAt } from "../../value/value.ts";
import { itemSchema, propertySchema } from "../cel/schema.ts";
import { POD_TEMPLATE } from "../pod-template.ts";
import type { Submission } from "../submission.ts";
import { below, type Fault } from "./fault.ts";
import { mapFaults } from "./maps.ts";
import { podAnnotationProblem } from "./pod-annotations.ts";
import { faultsAtSites, POD_SPEC_SITES, SITES_BY_KIND } from "./sites.ts";
import { refusedKey, specialKeyFaults } from "./special-keys.ts";

const LABELS = ["metadata", "labels"];
const ANNOTATIONS = ["metadata", "annotations"];
const NAMESPACE_NAME = [...LABELS, "kubernetes.io/metadata.name"];
const LABEL_FIELD = /(labels|annotations|selector)$/i;

function holderFaults(holder: Value | undefined, dropsNulls: boolean, isTopLevel: boolean): Fault[] {
  return [
    ...below(LABELS, mapFaults(valueAt(holder, LABELS), "labels", dropsNulls)),
    ...below(ANNOTATIONS, mapFaults(valueAt(holder, ANNOTATIONS), "annotations", dropsNulls && !isTopLevel)),
  ];
}

const podSpecFaults = remember((spec: Mapping, dropsNulls: boolean): Fault[] =>
  below(["spec"], faultsAtSites(spec, POD_SPEC_SITES, dropsNulls)),
);

const podFaults = remember((pod: Mapping, dropsNulls: boolean, isTopLevel: boolean): Fault[] => {
  const spec = mappingAt(pod, ["spec"]);
  const special = Object.entries(mappingAt(pod, ANNOTATIONS) ?? {}).flatMap(([key, value]) => {
    const text = value === null && (isTopLevel || !dropsNulls) ? "" : value;
    const reason = typeof text === "string" && podAnnotationProblem(key, text, pod);
    return reason ? refusedKey([...ANNOTATIONS, key], reason) : [];
  });
  return [
    ...(isTopLevel ? [] : holderFaults(pod, dropsNulls, false)),
    ...special,
    ...(spec ? podSpecFaults(spec, dropsNulls) : []),
  ];
});

/** Inside a custom resource the server knows nothing of labels. It holds a map to the type that the schema gives it. */
function schemaFaults(value: Value, schema: Mapping | undefined, path: Path): Fault[] {
  if (!schema) return [];
  if (isList(value)) return value.flatMap((item, index) => schemaFaults(item, itemSchema(schema), [...path, index]));
  if (!isMapping(value)) return [];
  if (LABEL_FIELD.test(String(path.at(-1))) && textAt(schema, ["additionalProperties", "type"]) === "string") {
    return below(path, mapFaults(value, "text", true));
  }
  const embedded = path.length > 0 && child(schema, "x-kubernetes-embedded-resource") === true;
  return Object.entries(value).flatMap(([key, item]) => {
    if (key === "metadata" && (embedded || path.length === 0)) {
      return embedded ? below(path, holderFaults(value, true, false)) : [];
    }
    return schemaFaults(item, propertySchema(schema, key), [...path, key]);
  });
}

/** Bad keys, values and types in the maps that the server looks at. It needs nothing but the object itself. */
export const syntaxFaults = remember((object: Mapping, kindId: string, dropsNulls: boolean): readonly Fault[] => {
  // The server overwrites this label before it looks at it.
  const isOverwritten = kindId === "Namespace.core" && textAt(object, NAMESPACE_NAME) !== undefined;
  const podPath = POD_TEMPLATE.get(kindId);
  const pod = podPath && mappingAt(object, podPath);
  return [
    ...holderFaults(isOverwritten ? removeAt(object, NAMESPACE_NAME) : object, dropsNulls, true),
    ...faultsAtSites(object, SITES_BY_KIND.get(kindId) ?? [], dropsNulls),
    ...(pod ? below(podPath, podFaults(pod, dropsNulls, podPath.length === 0)) : []),
  ];
});

export function metadataFaults(submission: Submission): Fault[] {
  const { value, apiVersion, kind, kindId, clientSide, cluster } = submission;
  return [
    ...syntaxFaults(value, kindId, clientSide),
    ...specialKeyFaults(submission),
    ...schemaFaults(value, cluster.catalogFor(submission).schemaOf(apiVersion, kind), []),
  ];
}
