import type { Path } from "../value/path.ts";
import { remember } from "../value/remember.ts";
import { child, isList, isMapping, type Mapping, mappingAt, type Value, valueAt } from "../value/value.ts";

/** A mapping in a custom resource, with its part of the CRD's schema. */
export interface SpecNode {
  readonly path: Path;
  readonly value: Mapping;
  readonly schema: Mapping | undefined;
  /** Set if the mapping is a pod template: what says so. */
  readonly podTemplateBy?: "schema" | "structure";
}

export function schemaOfKey(schema: Mapping | undefined, key: string): Mapping | undefined {
  return mappingAt(schema, ["properties", key]) ?? mappingAt(schema, ["additionalProperties"]);
}

/** An object's `spec` and every mapping below it, but nothing inside a pod template. */
export function specNodes(object: Mapping, schema: Mapping | undefined): readonly SpecNode[] {
  const spec = mappingAt(object, ["spec"]);
  return spec ? walkSpec(spec, schemaOfKey(schema, "spec")) : [];
}

const walkSpec = remember((spec: Mapping, specSchema: Mapping | undefined): SpecNode[] => {
  const nodes: SpecNode[] = [];
  const visit = (value: Value | undefined, schema: Mapping | undefined, path: Path): void => {
    if (isList(value)) {
      const items = mappingAt(schema, ["items"]);
      for (const [index, item] of value.entries()) if (typeof item === "object") visit(item, items, [...path, index]);
    } else if (isMapping(value)) {
      const podTemplateBy = path.length > 1 ? recognisePodTemplate(value, schema) : undefined;
      nodes.push({ path, value, schema, podTemplateBy });
      if (podTemplateBy) return;
      for (const [key, item] of Object.entries(value)) {
        if (typeof item === "object") visit(item, schemaOfKey(schema, key), [...path, key]);
      }
    }
  };
  visit(spec, specSchema, ["spec"]);
  return nodes;
});

function recognisePodTemplate(value: Mapping, schema: Mapping | undefined): SpecNode["podTemplateBy"] {
  const containers = valueAt(schema, ["properties", "spec", "properties", "containers"]);
  if (containers !== undefined && mappingAt(schema, ["properties", "metadata"])) return "schema";
  return isList(valueAt(value, ["spec", "containers"])) ? "structure" : undefined;
}

/** The pod templates of a kind that no table knows. */
export function discoverPodTemplates(object: Mapping, schema: Mapping | undefined): SpecNode[] {
  return specNodes(object, schema).filter((node) => node.podTemplateBy);
}

/** Whether the schema lists a template's `metadata` without its labels, as CRD generators do by default. */
export function schemaDropsMetadata(template: SpecNode): boolean {
  const metadata = mappingAt(template.schema, ["properties", "metadata"]);
  if (!metadata || child(template.schema, "x-kubernetes-embedded-resource") === true) return false;
  return child(metadata, "x-kubernetes-preserve-unknown-fields") !== true && !schemaOfKey(metadata, "labels");
}
