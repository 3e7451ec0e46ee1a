import { child, isMapping, listAt, type Mapping, mappingAt, textAt, type Value } from "../value/value.ts";

/** A condition on one label. `key=value` is `In` with one value, and `key!=value` is `NotIn`. */
export interface SelectorRequirement {
  readonly key: string;
  readonly operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
  readonly values: readonly string[];
}

/** All requirements must hold, so an empty selector matches everything. */
export type Selector = readonly SelectorRequirement[];

const INTEGER = /^[+-]?\d+$/;
const EXPRESSION_OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist"] as const;

/** A plain key/value selector, as a Service has. A null entry asks for nothing, since kubectl drops it. */
export function selectorFromMap(map: Value | undefined): Selector {
  if (!isMapping(map)) return [];
  return Object.keys(map).flatMap((key): SelectorRequirement[] => {
    const value = labelText(map, key);
    return value === undefined ? [] : [{ key, operator: "In", values: [value] }];
  });
}

/** A `LabelSelector`: `matchLabels` and `matchExpressions`. What an absent one means is left to the caller. */
export function selectorFromValue(labelSelector: Value | undefined): Selector {
  return [
    ...selectorFromMap(mappingAt(labelSelector, ["matchLabels"])),
    ...listAt(labelSelector, ["matchExpressions"]).map(requirementFromExpression),
  ];
}

function requirementFromExpression(expression: Value): SelectorRequirement {
  const key = textAt(expression, ["key"]) ?? "";
  const operator = EXPRESSION_OPERATORS.find((name) => name === child(expression, "operator"));
  // An unknown operator selects nothing.
  if (!operator) return { key, operator: "In", values: [] };
  return { key, operator, values: listAt(expression, ["values"]).map((value) => scalarText(value) ?? "") };
}

export function matchesSelector(selector: Selector, labels: Mapping | undefined): boolean {
  return selector.every((requirement) => satisfies(requirement, labelText(labels, requirement.key)));
}

/** Whether a label's value, or its absence, meets a requirement on that label. */
export function satisfies({ operator, values }: SelectorRequirement, value: string | undefined): boolean {
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  switch (operator) {
    case "In":
      return values.includes(value);
    case "NotIn":
      return !values.includes(value);
    case "Exists":
      return true;
    case "DoesNotExist":
      return false;
    case "Gt":
      return INTEGER.test(value) && Number(value) > Number(values[0]);
    case "Lt":
      return INTEGER.test(value) && Number(value) < Number(values[0]);
  }
}

/** A label's value as text. A null counts as absent, and an unquoted number or boolean as its spelling. */
export function labelText(labels: Value | undefined, key: string): string | undefined {
  return scalarText(child(labels, key));
}

function scalarText(value: Value | undefined): string | undefined {
  return value === undefined || typeof value === "object" ? undefined : String(value);
}
