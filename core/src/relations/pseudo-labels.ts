import type { Selector, SelectorRequirement } from "../match/selector.ts";
import { formatPath, type Path } from "../value/path.ts";
import { type Mapping, textAt } from "../value/value.ts";

/**
 * What a target is, and where, is kept among its labels, under keys that no valid label has. The reach of a selector
 * is then a few more requirements, and one index serves them all.
 */
export const PSEUDO_LABEL = {
  /** A `canonicalKindId`. For the pods that an object makes it is `Pod.core`. */
  type: "@type",
  group: "@group",
  kind: "@kind",
  resource: "@resource",
  namespace: "@namespace",
  /** The kind and name of the object in the input. */
  ownerKind: "@ownerKind",
  ownerName: "@ownerName",
  /** The `mapId` of a template's labels in a custom resource. */
  map: "@map",
  /** Nothing has this one. A selector asks for it to reach the pods behind a Service that is not in the input. */
  service: "@service",
} as const;

export const POD = "Pod.core";
export const NAMESPACE = "Namespace.core";
export const NAMESPACE_NAME_LABEL = "kubernetes.io/metadata.name";

export function isPseudoLabel(key: string): boolean {
  return key.startsWith("@");
}

/** The key under which a target carries a label of its namespace. */
export function namespaceLabelKey(label: string): string {
  return label === NAMESPACE_NAME_LABEL ? PSEUDO_LABEL.namespace : `${PSEUDO_LABEL.namespace}/${label}`;
}

export function isNamespaceLabel(key: string): boolean {
  return key.startsWith(`${PSEUDO_LABEL.namespace}/`);
}

/** Names one label map of one object. */
export function mapId(object: Mapping, namespace: string, path: Path): string {
  return [textAt(object, ["kind"]), namespace, textAt(object, ["metadata", "name"]), formatPath(path)].join(" ");
}

export function oneOf(key: string, values: readonly string[]): SelectorRequirement {
  return { key, operator: "In", values };
}

export function inNamespace(...names: string[]): SelectorRequirement {
  return oneOf(PSEUDO_LABEL.namespace, names);
}

/** Of a namespace that is not in the input only the name is known, so any other term is left open. */
export function inNamespacesMatching(selector: Selector): Selector {
  return selector.map((requirement) => ({ ...requirement, key: namespaceLabelKey(requirement.key) }));
}
