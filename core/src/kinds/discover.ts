import { memoize } from "../value/memoize.ts";
import type { Path } from "../value/path.ts";
import {
  child,
  isList,
  isMapping,
  type List,
  type Mapping,
  mappingAt,
  textAt,
  type Value,
  valueAt,
} from "../value/value.ts";
import { groupOf, type KindedObject } from "./kind.ts";

/** A whole manifest inside a custom resource, as Crossplane's Object or a ManifestWork holds one. */
export interface WrappedManifest extends KindedObject {
  readonly path: Path;
}

/** A mapping in a custom resource, with its part of the CRD's schema. */
export interface ResourceNode {
  readonly path: Path;
  readonly value: Mapping;
  readonly schema: Mapping | undefined;
  /** The nearest wrapped manifest: this mapping, or one above it. */
  readonly wrapped: WrappedManifest | undefined;
  /** Inside a policy, what looks like an object is often a pattern that describes other objects. */
  readonly inPolicy: boolean;
  /** Set if the mapping is shaped like a pod template. Only a `guess` is not edited. */
  readonly podTemplate?: "schema" | "structure" | "guess";
}

const NOT_CONTENT = new Set(["metadata", "status", "sops"]);
const POLICY_KIND = /(Policy|Constraint|ConstraintTemplate|Assert|Assertion)$/;
const POLICY_GROUP = /(policy|policies|kyverno|gatekeeper)\./;
const PATTERN_KEY =
  /pattern$|conditions?$|^(match|when|exclude|objectDefinition|assert|error|expect(ed)?|validate|deny|forbid(den)?)$/i;
const TEMPLATE_KEY = /(template|templateSpec|pod)$/i;
const WILDCARD = /^!|[*?]/;

export function schemaOfKey(schema: Mapping | undefined, key: string): Mapping | undefined {
  return mappingAt(schema, ["properties", key]) ?? mappingAt(schema, ["additionalProperties"]);
}

export function isPolicy(object: Mapping): boolean {
  return POLICY_KIND.test(textAt(object, ["kind"]) ?? "") || POLICY_GROUP.test(textAt(object, ["apiVersion"]) ?? "");
}

/** Every mapping in an object's content, but nothing inside a pod template. */
export function resourceNodes(object: Mapping, schema?: Mapping): readonly ResourceNode[] {
  return Object.entries(object).flatMap(([key, field]) =>
    typeof field === "object" && field !== null && !NOT_CONTENT.has(key)
      ? walkField(field, key, schemaOfKey(schema, key), isPolicy(object))
      : [],
  );
}

/** By field, so that an edit to the object's own metadata keeps the result. */
const walkField = memoize((field: Mapping | List, name: string, schema: Mapping | undefined, inPolicy: boolean) => {
  const nodes: ResourceNode[] = [];
  const visit = (value: Value, above: Omit<ResourceNode, "value">): void => {
    const { path } = above;
    if (isList(value)) {
      const schema = mappingAt(above.schema, ["items"]);
      for (const [index, item] of value.entries()) {
        if (typeof item === "object") visit(item, { ...above, schema, path: [...path, index] });
      }
    } else if (isMapping(value)) {
      const wrapped = asWrappedManifest(value, path);
      const isPattern = PATTERN_KEY.test(lastKey(path)) || child(value, "complianceType") !== undefined;
      const inPolicy = above.inPolicy || isPattern || (wrapped !== undefined && isPolicy(value));
      const node = { ...above, value, inPolicy, wrapped: wrapped ?? above.wrapped };
      const podTemplate = path.length > 1 || name !== "spec" ? recognisePodTemplate(node) : undefined;
      nodes.push(podTemplate ? { ...node, podTemplate } : node);
      if (podTemplate) return;
      for (const [key, item] of Object.entries(value)) {
        if (typeof item !== "object") continue;
        visit(item, { wrapped: node.wrapped, inPolicy, schema: schemaOfKey(node.schema, key), path: [...path, key] });
      }
    }
  };
  visit(field, { path: [name], schema, wrapped: undefined, inPolicy });
  return nodes;
});

/** The key of a mapping, or of the list that it is in. */
export function lastKey(path: Path): string {
  return path.findLast((step) => typeof step === "string") ?? "";
}

function asWrappedManifest(value: Mapping, path: Path): WrappedManifest | undefined {
  const [apiVersion, kind] = [textAt(value, ["apiVersion"]), textAt(value, ["kind"])];
  const isWhole = isMapping(child(value, "metadata")) || isMapping(child(value, "spec"));
  return apiVersion && kind && isWhole ? { path, value, group: groupOf(apiVersion), kind } : undefined;
}

function recognisePodTemplate({ path, value, schema, wrapped, inPolicy }: ResourceNode): ResourceNode["podTemplate"] {
  const containers = valueAt(value, ["spec", "containers"]);
  const isDeclared =
    valueAt(schema, ["properties", "spec", "properties", "containers"]) !== undefined &&
    mappingAt(schema, ["properties", "metadata"]) !== undefined;
  if (isDeclared) return inPolicy ? "guess" : "schema";
  if (!isList(containers)) return undefined;
  if (inPolicy || path[0] !== "spec") return "guess";

  // An operator completes a template, whereas a wrapped manifest has to be complete: if it is not, it is a pattern.
  const isNamedTemplate = TEMPLATE_KEY.test(lastKey(path));
  const mustBeComplete = wrapped !== undefined && !(wrapped.value === value && isNamedTemplate);
  const isContainer = (container: Value): boolean => {
    const given = ["name", "image"].flatMap((field) => textAt(container, [field]) || []);
    const isNamed = isNamedTemplate || Boolean(textAt(container, ["name"]));
    return isNamed && given.length >= (mustBeComplete ? 2 : 1) && !given.some((text) => WILDCARD.test(text));
  };
  const isSure = containers.length > 0 ? containers.every(isContainer) : isNamedTemplate && !mustBeComplete;
  return isSure ? "structure" : "guess";
}

/** The pod templates of a kind that no table knows, where there is no doubt about them. */
export function discoverPodTemplates(object: Mapping, schema: Mapping | undefined): ResourceNode[] {
  return resourceNodes(object, schema).filter(({ podTemplate }) => podTemplate && podTemplate !== "guess");
}

/** Whether the schema lists a template's `metadata` without its labels, as CRD generators do by default. */
export function schemaDropsMetadata(template: ResourceNode): boolean {
  const metadata = mappingAt(template.schema, ["properties", "metadata"]);
  if (!metadata || child(template.schema, "x-kubernetes-embedded-resource") === true) return false;
  return child(metadata, "x-kubernetes-preserve-unknown-fields") !== true && !schemaOfKey(metadata, "labels");
}

/** The innermost wrapped manifest that a path leads into. */
export function wrappedManifestAt(object: Mapping, path: Path): WrappedManifest | undefined {
  for (let length = path.length; length > 0; length--) {
    const value = mappingAt(object, path.slice(0, length));
    const wrapped = value && asWrappedManifest(value, path.slice(0, length));
    if (wrapped) return wrapped;
  }
  return undefined;
}
