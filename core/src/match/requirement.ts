/** A condition on one label. `key=value` is `In` with one value, and `key!=value` is `NotIn`. */
export interface Requirement {
  readonly key: string;
  readonly operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
  readonly values: readonly string[];
}

/** All requirements must hold, so an empty selector matches everything. */
export type Selector = readonly Requirement[];
