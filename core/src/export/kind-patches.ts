import type { KindCatalog } from "../kinds/catalog.ts";
import { type KindedObject, kindId } from "../kinds/kind.ts";
import { mapsAt } from "../kinds/place-spec.ts";
import { RESOURCES } from "../kinds/resources.ts";
import { isGlob } from "../match/glob.ts";
import type { Filter, MetadataField, Rule } from "../rules/model.ts";
import { groupBy } from "../value/maps.ts";
import type { Path } from "../value/path.ts";
import { setAt } from "../value/update.ts";

/** One rule's edit to one map, for whole kinds of objects. It names none, so it also reaches those that come later. */
export interface KindPatch {
  readonly rule: Rule;
  readonly place: string;
  /** Undefined for every kind, and for every group. */
  readonly kinds?: readonly string[];
  readonly group?: string;
  /** Selectors that must all hold. */
  readonly labels: readonly string[];
  readonly annotations: readonly string[];
  readonly path: Path;
  /** Null removes the key. */
  readonly entries: readonly (readonly [key: string, value: string | null])[];
  /** Whether every object that it targets is sure to have the map, so that a JSON patch can edit it. */
  readonly hasMap: boolean;
  /** The kinds in the input that it changes, once that is known. */
  readonly changedKinds?: readonly string[];
}

const FIELDS: readonly MetadataField[] = ["labels", "annotations"];

/** The conditions that a kustomize target can state. The release is the same for all objects of an export. */
const TARGETABLE: readonly string[] = ["kinds", "labels", "annotations", "releases"];

/** Their pod templates are patched even if the input has none of them. */
const COMMON_WORKLOADS = ["Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch", "CronJob.batch"];

/** kustomize drops the quotes from an object's annotation keys and a merge patch's keys, and then fails on these. */
export const NON_STRING_KEY =
  /^(true|True|TRUE|false|False|FALSE|null|Null|NULL|\d[\d_]*(\.[\d_]*)?([eE]-?\d+)?|0[xX][\da-fA-F_]+|0[oO][0-7_]+|0[bB][01_]+|\d{4}-\d\d?-\d\d?)$/;

/** What a rule says about kinds and labels, as patches. Whether they fit the objects at hand is for the caller to test. */
export function kindPatchesOf(rule: Rule, objects: readonly KindedObject[], catalog: KindCatalog): KindPatch[] {
  const filters = rule.match.length > 0 ? rule.match : [{}];
  const isTargetable = (filter: Filter): boolean => Object.keys(filter).every((key) => TARGETABLE.includes(key));
  if (rule.exclude.length > 0 || (rule.patch && rule.match.length === 0) || !filters.every(isTargetable)) return [];

  const present = new Set(objects.map(kindId));
  const known = [...objects, ...builtInKinds(catalog)];
  return filters.flatMap((filter) => {
    const patterns = filter.kinds?.includes("*") ? undefined : filter.kinds;
    const matchers = patterns?.map((pattern) => catalog.kindMatcher(pattern));
    const matched = known.filter((object) => matchers?.some((matches) => matches(object)) ?? true);
    const types = [...new Map(matched.map((object) => [kindId(object), object])).values()];
    const workloads = types.filter((type) => present.has(kindId(type)) || COMMON_WORKLOADS.includes(kindId(type)));
    const kinds = matchers && [...new Set(types.map(({ kind }) => kind))].sort();
    // The object's own labels come last, since the rule may pick objects by them.
    const patches = [...templatePatches(rule, workloads, catalog), ...objectPatches(rule, kinds)];
    return selectorsOf(filter).flatMap(({ labels, annotations }) =>
      patches.map((patch) => ({
        ...patch,
        labels: [...labels, ...patch.labels],
        annotations: [...annotations, ...patch.annotations],
      })),
    );
  });
}

/** Within a filter's list any selector may hold, so each needs a target of its own. */
function selectorsOf(filter: Filter): Pick<KindPatch, "labels" | "annotations">[] {
  const choices = (field: MetadataField): string[][] => filter[field]?.map((selector) => [selector]) ?? [[]];
  return choices("labels").flatMap((labels) => choices("annotations").map((annotations) => ({ labels, annotations })));
}

/** An empty object of each built-in kind, with its templates, for a filter to be tried on. */
function builtInKinds(catalog: KindCatalog): KindedObject[] {
  return [...RESOURCES].flatMap(([id, { builtIn }]) => {
    const [kind = "", ...rest] = id.split(".");
    const type = { kind, group: rest.join(".").replace(/^core$/, "") };
    const value = templatesOf(type, catalog).reduce((root, { path }) => setAt(root, path, {}), {});
    return builtIn ? { ...type, value } : [];
  });
}

/** The templates that each object of a built-in kind has. Those of a custom kind may be optional. */
function templatesOf(type: Omit<KindedObject, "value">, catalog: KindCatalog): { name: string; path: Path }[] {
  const { builtIn, table = [] } = catalog.knownPlacesOf(type);
  return table.flatMap(({ name, path }) => (builtIn && !path.includes("[") ? { name, path: path.split(".") } : []));
}

/** An entry that is left out here goes into a patch by name. */
function literalEntries(rule: Rule, field: MetadataField): KindPatch["entries"] {
  return rule[field].flatMap((operation) =>
    operation.op === "set" && !NON_STRING_KEY.test(operation.key) ? [[operation.key, operation.value] as const] : [],
  );
}

function objectPatches(rule: Rule, kinds: readonly string[] | undefined): KindPatch[] {
  if (!rule.places.includes("object") || kinds?.length === 0) return [];
  return FIELDS.flatMap((field): KindPatch[] => {
    const common = { rule, place: "object", kinds, labels: [], annotations: [], path: ["metadata", field] };
    const removals = rule[field]
      .filter(({ op, key }) => op === "remove" && !isGlob(key))
      .map(({ key }) => ({ ...common, [field]: [key], entries: [[key, null] as const], hasMap: true }));
    const entries = literalEntries(rule, field);
    // kustomize keeps notes of its own among an object's annotations, so that map is always there.
    return [...removals, ...(entries.length > 0 ? [{ ...common, entries, hasMap: field === "annotations" }] : [])];
  });
}

function templatePatches(rule: Rule, types: readonly KindedObject[], catalog: KindCatalog): KindPatch[] {
  const templates = types.flatMap((type) =>
    templatesOf(type, catalog)
      .filter(({ name }) => rule.places.some((place) => place === name))
      .map((template) => ({ ...template, ...type })),
  );
  const alike = groupBy(templates, ({ group, path }) => `${group} ${path}`);
  return [...alike.values()].flatMap(([first, ...others]) =>
    FIELDS.flatMap((field) => {
      const entries = literalEntries(rule, field);
      const path = mapsAt(first.path)[field];
      if (!path || entries.length === 0) return [];
      const { name: place, group } = first;
      const kinds = [first, ...others].map(({ kind }) => kind).sort();
      // A workload of the `apps` group must have a selector, and so labels on its pods.
      const hasMap = group === "apps" && field === "labels";
      return { rule, place, kinds, group, labels: [], annotations: [], path, entries, hasMap };
    }),
  );
}
