import { type Mapping, textAt } from "../value/value.ts";

/** The namespace that a namespaced object is deployed to: its own, or else that of the release. */
export function targetNamespace(object: Mapping, releaseNamespace: string | undefined): string {
  return textAt(object, ["metadata", "namespace"]) || releaseNamespace || "default";
}
