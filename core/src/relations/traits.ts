import type { Requirement, Selector } from "../match/selector.ts";

/**
 * What a target is, and where, is kept among its labels, under keys that no valid label has. The reach of a selector
 * is then a few more requirements, and one index serves them all.
 */
export const TRAIT = {
  /** A `tableId`. For the pods that an object makes it is `Pod.core`. */
  type: "@type",
  group: "@group",
  resource: "@resource",
  namespace: "@namespace",
  /** The kind and name of the object that stands in the input. */
  ownerKind: "@ownerKind",
  ownerName: "@ownerName",
} as const;

export const POD = "Pod.core";
export const NAMESPACE = "Namespace.core";
export const NAMESPACE_NAME_LABEL = "kubernetes.io/metadata.name";

export function isTrait(key: string): boolean {
  return key.startsWith("@");
}

/** The key under which a target carries a label of its namespace. */
export function namespaceTrait(label: string): string {
  return label === NAMESPACE_NAME_LABEL ? TRAIT.namespace : `${TRAIT.namespace}/${label}`;
}

export function oneOf(key: string, values: readonly string[]): Requirement {
  return { key, operator: "In", values };
}

export function inNamespace(...names: string[]): Requirement {
  return oneOf(TRAIT.namespace, names);
}

/** Of a namespace that is not in the input only the name is known, so asking for more finds nothing in it. */
export function inNamespacesMatching(selector: Selector): Selector {
  return selector.map((requirement) => ({ ...requirement, key: namespaceTrait(requirement.key) }));
}
