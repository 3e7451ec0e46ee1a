import type { CheckName } from "../findings/catalog.ts";
import type { RuleAddress, RuleRef } from "../findings/finding.ts";
import type { CustomPlace, PlaceName } from "../kinds/place.ts";
import type { List, Mapping } from "../value/value.ts";

/** All keys must hold; in a key's list any item may. */
export interface Filter {
  readonly kinds?: readonly string[];
  readonly names?: readonly string[];
  readonly namespaces?: readonly string[];
  readonly sources?: readonly string[];
  /** kubectl selector strings. */
  readonly labels?: readonly string[];
  readonly annotations?: readonly string[];
}

export type MetadataField = "labels" | "annotations";

/** What a rule does to one label or annotation. Only `remove` takes a glob as its key. */
export type Operation =
  | { readonly op: "set" | "default"; readonly key: string; readonly value: string }
  | { readonly op: "remove"; readonly key: string }
  | { readonly op: "copyFrom" | "renameFrom"; readonly key: string; readonly from: string }
  | { readonly op: "append"; readonly key: string; readonly items: readonly string[] };

export interface Rule extends RuleRef {
  /** Position among all rules of the rule set, from 0. */
  readonly order: number;
  /** The name as written; `name` falls back to `#N`. */
  readonly title?: string;
  /** The rule's own switch. It runs only if its layer is switched on too. */
  readonly enabled: boolean;
  /** As written: any filter may hold, and none means every object. */
  readonly match: readonly Filter[];
  readonly exclude: readonly Filter[];
  readonly places: readonly PlaceName[];
  readonly embedded: boolean;
  readonly patch?: Mapping;
  readonly jsonPatch?: List;
  readonly labels: readonly Operation[];
  readonly annotations: readonly Operation[];
  readonly accept: readonly CheckName[];
  readonly location: { readonly file: string; readonly line: number };
}

export interface Layer {
  /** As written, or `#N`. */
  readonly name: string;
  readonly title?: string;
  readonly enabled: boolean;
  /** The path is empty for a file that has a plain `rules:` list. */
  readonly address: RuleAddress;
  readonly rules: readonly Rule[];
}

/** A fault in a rule file. Lines and columns count from 1, and the end is exclusive. */
export interface RuleProblem {
  readonly message: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

/** All rule files, as one stack of layers. With any problem it has no layers: half a rule set is never applied. */
export interface RuleSet {
  readonly layers: readonly Layer[];
  readonly customPlaces: readonly CustomPlace[];
  readonly problems: readonly RuleProblem[];
}
