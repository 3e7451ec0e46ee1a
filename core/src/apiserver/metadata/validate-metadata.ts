import { schemaOfKey } from "../../kinds/discover.ts";
import { memoize } from "../../value/memoize.ts";
import type { Path } from "../../value/path.ts";
import { removeAt } from "../../value/update.ts";
import { child, isList, isMapping, type Mapping, mappingAt, textAt, type Value, valueAt } from "../../value/value.ts";
import { itemSchema } from "../cel/schema.ts";
import { POD_TEMPLATE } from "../pod-template.ts";
import type { Submission } from "../submission.ts";
import { mapErrors } from "./maps.ts";
import { type MetadataError, withPathPrefix } from "./metadata-error.ts";
import { podAnnotationProblem } from "./pod-annotations.ts";
import { refusedKey, specialKeyErrors } from "./special-keys.ts";
import { FIELDS_BY_KIND, POD_SPEC_FIELDS, validateFields } from "./validated-fields.ts";

const LABELS = ["metadata", "labels"];
const ANNOTATIONS = ["metadata", "annotations"];
const NAMESPACE_NAME = [...LABELS, "kubernetes.io/metadata.name"];
const LABEL_FIELD = /(labels|annotations|selector)$/i;

function objectMetaErrors(parent: Value | undefined, dropsNulls: boolean, isTopLevel: boolean): MetadataError[] {
  return [
    ...withPathPrefix(LABELS, mapErrors(valueAt(parent, LABELS), "labels", dropsNulls)),
    ...withPathPrefix(ANNOTATIONS, mapErrors(valueAt(parent, ANNOTATIONS), "annotations", dropsNulls && !isTopLevel)),
  ];
}

const podSpecErrors = memoize((spec: Mapping, dropsNulls: boolean): MetadataError[] =>
  withPathPrefix(["spec"], validateFields(spec, POD_SPEC_FIELDS, dropsNulls)),
);

const podErrors = memoize((pod: Mapping, dropsNulls: boolean, isTopLevel: boolean): MetadataError[] => {
  const spec = mappingAt(pod, ["spec"]);
  const special = Object.entries(mappingAt(pod, ANNOTATIONS) ?? {}).flatMap(([key, value]) => {
    const text = value === null && (isTopLevel || !dropsNulls) ? "" : value;
    const reason = typeof text === "string" && podAnnotationProblem(key, text, pod);
    return reason ? refusedKey([...ANNOTATIONS, key], reason) : [];
  });
  return [
    ...(isTopLevel ? [] : objectMetaErrors(pod, dropsNulls, false)),
    ...special,
    ...(spec ? podSpecErrors(spec, dropsNulls) : []),
  ];
});

/** Inside a custom resource the server knows nothing of labels. It holds a map to the type that the schema gives it. */
function schemaErrors(value: Value, schema: Mapping | undefined, path: Path): MetadataError[] {
  if (!schema) return [];
  if (isList(value)) return value.flatMap((item, index) => schemaErrors(item, itemSchema(schema), [...path, index]));
  if (!isMapping(value)) return [];
  if (LABEL_FIELD.test(String(path.at(-1))) && textAt(schema, ["additionalProperties", "type"]) === "string") {
    return withPathPrefix(path, mapErrors(value, "text", true));
  }
  const embedded = path.length > 0 && child(schema, "x-kubernetes-embedded-resource") === true;
  return Object.entries(value).flatMap(([key, item]) => {
    if (key === "metadata" && (embedded || path.length === 0)) {
      return embedded ? withPathPrefix(path, objectMetaErrors(value, true, false)) : [];
    }
    return schemaErrors(item, schemaOfKey(schema, key), [...path, key]);
  });
}

/** Bad keys, values and types in the maps that the server looks at. It needs nothing but the object itself. */
export const syntaxErrors = memoize(
  (object: Mapping, kindId: string, dropsNulls: boolean): readonly MetadataError[] => {
    // The server overwrites this label before it looks at it.
    const isOverwritten = kindId === "Namespace.core" && textAt(object, NAMESPACE_NAME) !== undefined;
    const podPath = POD_TEMPLATE.get(kindId);
    const pod = podPath && mappingAt(object, podPath);
    return [
      ...objectMetaErrors(isOverwritten ? removeAt(object, NAMESPACE_NAME) : object, dropsNulls, true),
      ...validateFields(object, FIELDS_BY_KIND.get(kindId) ?? [], dropsNulls),
      ...(pod ? withPathPrefix(podPath, podErrors(pod, dropsNulls, podPath.length === 0)) : []),
    ];
  },
);

export function metadataErrors(submission: Submission): MetadataError[] {
  const { value, apiVersion, kind, kindId, method, cluster } = submission;
  return [
    ...syntaxErrors(value, kindId, method === "client-side"),
    ...specialKeyErrors(submission),
    ...schemaErrors(value, cluster.catalogFor(submission).schemaOf(apiVersion, kind), []),
  ];
}
