import type { KindCatalog } from "../kinds/catalog.ts";
import { type KindedObject, kindId } from "../kinds/kind.ts";
import type { Path } from "../value/path.ts";
import { child, listAt, type Value, valueAt } from "../value/value.ts";
import generated from "./merge-keys.json" with { type: "json" };

/** How one field of a built-in type merges. A field with no rule merges as a JSON merge patch does. */
export interface FieldRule {
  /** The type of the field, or of its items. */
  readonly type?: string;
  /** For a list that merges: the fields that identify an item, or none for a set of scalars. */
  readonly keys?: readonly string[];
  /** A mapping that is replaced whole. */
  readonly replace?: boolean;
}

/** What scripts/generate-merge-keys.ts writes. */
export interface MergeKeyTable {
  readonly kubernetes: string;
  /** From `Kind.group` to its type. */
  readonly kinds: Readonly<Record<string, string>>;
  readonly types: Readonly<Record<string, Readonly<Record<string, FieldRule>>>>;
}

export interface MergeKey {
  readonly name: string;
  /** What an item that lacks the key counts as. */
  readonly fallback?: Value;
}

/** How a value merges. A list and its items share one shape. */
export interface MergeSchema {
  readonly keys?: readonly MergeKey[];
  readonly replace?: boolean;
  /** kubectl knows this list, and looks at its first key only. */
  readonly builtIn?: boolean;
  field(name: string): MergeSchema;
}

export interface PatchedObject extends KindedObject {
  readonly apiVersion: string;
}

const TABLE: MergeKeyTable = generated;
const PLAIN: MergeSchema = { field: () => PLAIN };

function builtInShape({ type, keys, replace }: FieldRule): MergeSchema {
  const fields = type === undefined ? undefined : TABLE.types[type];
  return {
    keys: keys?.map((name) => (name === "protocol" ? { name, fallback: "TCP" } : { name })),
    replace,
    builtIn: true,
    field(name) {
      const rule = fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
      return rule ? builtInShape(rule) : PLAIN;
    },
  };
}

function schemaShape(schema: Value | undefined): MergeSchema {
  if (schema === undefined) return PLAIN;
  const item = child(schema, "items") ?? schema;
  const keys = listAt(schema, ["x-kubernetes-list-map-keys"])
    .filter((name) => typeof name === "string")
    .map((name) => ({ name, fallback: valueAt(item, ["properties", name, "default"]) }));
  return {
    keys: keys.length > 0 ? keys : undefined,
    field: (name) => schemaShape(valueAt(item, ["properties", name]) ?? child(item, "additionalProperties")),
  };
}

/** A shape that is `inner` at a path, in every item of the lists on the way, and `outer` elsewhere. */
function graft(outer: MergeSchema, path: Path, inner: MergeSchema): MergeSchema {
  const [step, ...rest] = path.filter((name) => typeof name === "string");
  if (step === undefined) return { ...outer, field: inner.field };
  return { ...outer, field: (name) => (name === step ? graft(outer.field(name), rest, inner) : outer.field(name)) };
}

function customShape(target: PatchedObject, catalog: KindCatalog): MergeSchema {
  const pod = builtInShape({ type: "core.v1.PodTemplateSpec" });
  // The items of a list share their schema, so one path covers all of them.
  const paths = new Map(
    catalog
      .podTemplatesOf(target)
      .map((path) => [JSON.stringify(path.filter((step) => typeof step === "string")), path]),
  );
  const schema = schemaShape(catalog.schemaOf(target.apiVersion, target.kind));
  return [...paths.values()].reduce((result, path) => graft(result, path, pod), schema);
}

/** From the table for a built-in kind. For any other, from its pod templates and from its CRD in the input. */
export function mergeSchemaOf(target: PatchedObject, catalog: KindCatalog): MergeSchema {
  const type = TABLE.kinds[kindId(target)];
  const body = type ? builtInShape({ type }) : customShape(target, catalog);
  return graft(body, ["metadata"], builtInShape({ type: "meta.v1.ObjectMeta" }));
}
