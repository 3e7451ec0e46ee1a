import { type PathPattern, parsePathPattern } from "../match/path-pattern.ts";
import { type Selector, selectorFromValue } from "../match/selector.ts";
import type { Path } from "../value/path.ts";
import { listAt, type Mapping, mappingAt, type Value } from "../value/value.ts";
import { inNamespace, inNamespacesMatching } from "./traits.ts";

/** Where a selector stands. */
export interface Site {
  readonly selector: Selector;
  /** The mapping that holds it. Undefined if it is an item of a list. */
  readonly parent: Mapping | undefined;
  readonly object: Mapping;
  readonly namespace: string;
}

/** One way in which a kind selects other objects. */
export interface Relation {
  readonly pattern: PathPattern;
  /** A `LabelSelector`, a plain map, or a plain map under the key `labels`. */
  readonly shape: "labelSelector" | "map" | "labels";
  /** The `tableId` of what it selects. Absent for any kind. */
  readonly selects?: string;
  /** What an absent selector matches. An empty one matches everything, or nothing if this is `noneEvenIfEmpty`. */
  readonly absent: "all" | "none" | "noneEvenIfEmpty";
  /** The selector with its reach added, as alternatives: none if it does not apply. By default, the own namespace. */
  readonly reach?: (site: Site) => readonly Selector[];
  /** The items of the nearest list are alternatives, so only what they match together counts. */
  readonly anyItem?: boolean;
  /** Narrows the selector to the pods behind a Service, given as `namespace/name`. */
  readonly behindService?: (site: Site) => string;
  /** Whether the `selectors` place may edit it. */
  readonly editable?: boolean;
  /** Opens a message, before the name of the object: "A peer of". */
  readonly part?: string;
  readonly effects: Effects;
}

/** Consequences, as sentences. A change that has none is not reported. */
export interface Effects {
  readonly lost?: string;
  /** Takes the place of `lost` when nothing is left. */
  readonly emptied?: string;
  readonly gained?: string;
  readonly gap?: string;
}

export function relation(path: string, traits: Partial<Relation> & Pick<Relation, "effects">): Relation {
  return { pattern: parsePathPattern(path), shape: "labelSelector", absent: "none", ...traits };
}

export function textsAt(root: Value | undefined, path: Path): string[] {
  return listAt(root, path).filter((item) => typeof item === "string");
}

export const ownNamespace = ({ selector, namespace }: Site): Selector[] => [[...selector, inNamespace(namespace)]];

export const everywhere = ({ selector }: Site): Selector[] => [selector];

/** The namespaces that a `LabelSelector` beside this one picks; the own namespace if there is none. */
export function namespacesBy(key: string): (site: Site) => Selector[] {
  return (site) => {
    const namespaces = mappingAt(site.parent, [key]);
    if (!namespaces) return ownNamespace(site);
    return [[...site.selector, ...inNamespacesMatching(selectorFromValue(namespaces))]];
  };
}
