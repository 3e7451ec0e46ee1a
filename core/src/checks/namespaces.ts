import { kindId } from "../kinds/kind.ts";
import { targetNamespace } from "../manifest/namespace.ts";
import type { Outcome } from "../rules/outcome.ts";
import { memoize } from "../value/memoize.ts";
import { type Mapping, textAt } from "../value/value.ts";
import type { CheckContext } from "./check.ts";

export interface KnownNamespace {
  /** As it will be. */
  readonly value: Mapping;
  /** Absent if only the deployed state has it. */
  readonly outcome?: Outcome;
}

const NAMESPACE = "Namespace.core";

/** The Namespace objects of the input and the deployed state, by name. */
export const namespacesOf = memoize(({ deployed, outcomes }: CheckContext): ReadonlyMap<string, KnownNamespace> => {
  const all: KnownNamespace[] = [
    ...deployed.filter((manifest) => manifest.kind === "Namespace" && kindId(manifest) === NAMESPACE),
    ...outcomes
      .filter(({ manifest }) => manifest.kind === "Namespace" && kindId(manifest) === NAMESPACE)
      .map((outcome) => ({ value: outcome.value, outcome })),
  ];
  return new Map(all.map((each) => [textAt(each.value, ["metadata", "name"]) ?? "", each]));
});

/** The Namespace that an object goes to, if that is known. */
export function namespaceOf(object: Mapping, context: CheckContext): KnownNamespace | undefined {
  return namespacesOf(context).get(targetNamespace(object, context.namespace));
}
