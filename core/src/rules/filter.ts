import type { Catalog } from "../kinds/catalog.ts";
import type { KindedObject } from "../kinds/kind.ts";
import type { Manifest } from "../manifest/model.ts";
import { compileGlob } from "../match/glob.ts";
import { matchesSelector, parseSelector } from "../match/selector.ts";
import { mappingAt, textAt } from "../value/value.ts";
import type { Filter, MetadataField, Rule } from "./model.ts";

/** An object as earlier rules left it. */
export interface Subject extends KindedObject {
  readonly manifest: Manifest;
}

export interface Scope {
  readonly catalog: Catalog;
  /** The release namespace. */
  readonly namespace: string | undefined;
}

export type FilterKey = keyof Filter;

export interface Condition {
  readonly key: FilterKey;
  readonly patterns: readonly string[];
  readonly holds: (subject: Subject) => boolean;
}

/** A rule's `match` and `exclude`, ready to test. Each filter is a list of conditions that must all hold. */
export interface Targeting {
  readonly match: readonly (readonly Condition[])[];
  readonly exclude: readonly (readonly Condition[])[];
  selects(subject: Subject): boolean;
}

export function nameOf({ value, manifest }: Subject): string {
  return textAt(value, ["metadata", "name"]) ?? manifest.name ?? manifest.generateName ?? "";
}

export function namespaceOf(subject: Subject, scope: Scope): string | undefined {
  if (!scope.catalog.isNamespaced(subject.group, subject.kind)) return undefined;
  const { value, manifest } = subject;
  return (
    textAt(value, ["metadata", "namespace"]) || (manifest.namespace ?? manifest.host?.namespace ?? scope.namespace)
  );
}

export function sourceOf({ manifest }: Subject): string {
  return manifest.source ?? manifest.file;
}

type Compile = (pattern: string, scope: Scope) => (subject: Subject) => boolean;

const byGlob =
  (read: (subject: Subject, scope: Scope) => string | undefined): Compile =>
  (pattern, scope) => {
    const matches = compileGlob(pattern);
    return (subject) => {
      const text = read(subject, scope);
      return text !== undefined && matches(text);
    };
  };

const bySelector =
  (field: MetadataField): Compile =>
  (pattern) => {
    const selector = parseSelector(pattern, field);
    return ({ value }) => matchesSelector(selector, mappingAt(value, ["metadata", field]));
  };

const COMPILERS: Record<FilterKey, Compile> = {
  kinds: (pattern, { catalog }) => catalog.kindMatcher(pattern),
  names: byGlob(nameOf),
  namespaces: byGlob(namespaceOf),
  sources: byGlob(sourceOf),
  labels: bySelector("labels"),
  annotations: bySelector("annotations"),
};

export function compileTargeting(rule: Rule, scope: Scope): Targeting {
  const compile = (filter: Filter): Condition[] =>
    (Object.keys(COMPILERS) as FilterKey[]).flatMap((key) => {
      const patterns = filter[key];
      const tests = patterns?.map((pattern) => COMPILERS[key](pattern, scope)) ?? [];
      return patterns ? { key, patterns, holds: (subject) => tests.some((test) => test(subject)) } : [];
    });
  const match = (rule.match.length > 0 ? rule.match : [filterOfPatch(rule)]).map(compile);
  const exclude = rule.exclude.map(compile);
  return { match, exclude, selects: (subject) => anyHolds(match, subject) && !anyHolds(exclude, subject) };
}

export function anyHolds(filters: Targeting["match"], subject: Subject): boolean {
  return filters.some((conditions) => conditions.every((condition) => condition.holds(subject)));
}

/** A patch as kustomize takes it names its own target. Without one, this filter is empty and every object passes it. */
function filterOfPatch({ patch }: Rule): Filter {
  const [apiVersion, kind] = [textAt(patch, ["apiVersion"]), textAt(patch, ["kind"])];
  const [name, namespace] = [textAt(patch, ["metadata", "name"]), textAt(patch, ["metadata", "namespace"])];
  const group = apiVersion === undefined ? "" : `.${apiVersion.includes("/") ? apiVersion.split("/")[0] : "core"}`;
  return {
    ...((kind || group) && { kinds: [(kind ?? "*") + group] }),
    ...(name && { names: [name] }),
    ...(namespace && { namespaces: [namespace] }),
  };
}
