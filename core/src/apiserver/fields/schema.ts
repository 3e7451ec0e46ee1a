import type { KindCatalog } from "../../kinds/catalog.ts";
import { groupOf } from "../../kinds/kind.ts";
import { getOrCreate } from "../../value/maps.ts";
import { memoize, once } from "../../value/memoize.ts";
import { child, isMapping, type List, listAt, type Mapping, mappingAt, textAt, valueAt } from "../../value/value.ts";
import corrections from "./corrections.json" with { type: "json" };
import { type Format, formatOf } from "./formats.ts";
import generated from "./table.json" with { type: "json" };

/** What scripts/generate-field-table.ts writes. */
export interface FieldTable {
  /** The version of the server that it was generated from, and the last one whose new fields it has. */
  readonly kubernetes: string;
  readonly newest: string;
  /** From `apiVersion Kind` to its type. */
  readonly kinds: Readonly<Record<string, string>>;
  /**
   * A field is its type, with `[]` before it for a list and `{}` for a map, and then such as `;required;keys=name`.
   * A type that has the field `*` takes any other field too.
   */
  readonly types: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

/** What a value has to be, in a built-in kind or in a custom resource. */
export interface Schema {
  /** A JSON type, or `int32`, `int-or-string`, `quantity`, `base64`, `time` or `any`. */
  readonly type: string;
  readonly struct?: () => Struct;
  /** Of a list's items, or of a mapping's entries other than the struct's fields. Without it, there may be none. */
  readonly items?: Schema;
  readonly isRequired?: boolean;
  /** The fields that tell a list's items apart, or none for a set of scalars. */
  readonly keys?: readonly string[];
  /** Whether the server itself refuses two items with one key. Otherwise only server-side apply does. */
  readonly isUnique?: boolean;
  readonly choices?: List;
  readonly format?: Format;
  /** For a part of a custom resource: what its CRD says. */
  readonly source?: Mapping;
}

export interface Struct {
  /** The type's name in the table. Empty in a custom resource. */
  readonly name: string;
  readonly fields: ReadonlyMap<string, Schema>;
  readonly required: readonly string[];
}

export const FIELD_TABLE: FieldTable = generated;

/**
 * Where the server's validation, in kubernetes/kubernetes pkg/apis, differs from its OpenAPI documents or goes beyond them.
 * Each entry is a setting as the table has them, with the fields that get it. `optional` takes `required` back.
 */
export const CORRECTIONS: Readonly<Record<string, readonly string[]>> = corrections;

const correctionsByField = once(() => {
  const byField = new Map<string, string[]>();
  for (const [setting, fields] of Object.entries(CORRECTIONS)) {
    for (const field of fields) getOrCreate(byField, field, () => []).push(setting);
  }
  return byField;
});

const ANY: Schema = { type: "any" };
const builtInTypes = new Map<string, Schema>();

function structOf(name: string, fields: readonly (readonly [string, Schema])[]): Struct {
  return {
    name,
    fields: new Map(fields),
    required: fields.flatMap(([key, { isRequired }]) => (isRequired ? key : [])),
  };
}

/** A type is decoded when an object first has it, so the table costs nothing at the start. */
export function builtInType(name: string): Schema {
  return getOrCreate(builtInTypes, name, () => {
    const fields = FIELD_TABLE.types[name];
    if (!fields) return { type: name };
    const decode = ([field, text]: [string, string]) =>
      [field, builtInField([...text.split(";"), ...(correctionsByField().get(`${name}.${field}`) ?? [])])] as const;
    const struct = once(() => structOf(name, Object.entries(fields).map(decode)));
    return { type: "object", struct, items: "*" in fields ? ANY : undefined };
  });
}

function builtInField([type = "", ...written]: readonly string[]): Schema {
  const settings = new Map(written.map((setting) => setting.split("=") as [string, string | undefined]));
  const listed = (name: string) => settings.get(name)?.split("|").filter(Boolean);
  const isRequired = settings.has("required") && !settings.has("optional");
  const format = settings.get("format");
  const nested = (text: string): Schema => {
    const isContainer = /^(\[]|{})/.test(text);
    const own = isContainer
      ? { type: text.startsWith("[") ? "array" : "object", items: nested(text.slice(2)) }
      : builtInType(text);
    // With one shape for all schemas, the walk through an object stays fast.
    return {
      type: own.type,
      struct: "struct" in own ? own.struct : undefined,
      items: own.items,
      isRequired,
      keys: text === type ? listed("keys") : undefined,
      isUnique: settings.has("unique"),
      choices: isContainer ? undefined : listed("choices"),
      format: isContainer || !format ? undefined : formatOf(format),
      source: undefined,
    };
  };
  return nested(type);
}

const fromCrd = memoize((source: Mapping, isRoot: boolean): Schema => {
  const has = (extension: string): boolean => child(source, `x-kubernetes-${extension}`) === true;
  const isOpen = has("preserve-unknown-fields");
  const inner = child(source, source.type === "array" ? "items" : "additionalProperties");
  const required = listAt(source, ["required"]);
  const own = (): [string, Schema][] =>
    Object.entries(mappingAt(source, ["properties"]) ?? {}).map(([name, property]) => {
      const isRequired = required.includes(name) && child(property, "default") === undefined;
      return [name, { ...(isMapping(property) ? fromCrd(property, false) : ANY), isRequired }];
    });
  const ofObject: [string, Schema][] = [
    ["apiVersion", { type: "string", isRequired: !isRoot }],
    ["kind", { type: "string", isRequired: !isRoot }],
    ["metadata", isRoot ? builtInType("ObjectMeta") : ANY],
  ];
  const isObject = isRoot || has("embedded-resource");
  const fields = (): [string, Schema][] =>
    [...own(), ...(isObject ? ofObject : [])].map(([name, field]) => [name, isRoot && name === "status" ? ANY : field]);
  const isKeyed = ["map", "set"].includes(textAt(source, ["x-kubernetes-list-type"]) ?? "");
  const isFree = inner === true || isOpen;
  return {
    type: has("int-or-string") ? "int-or-string" : (textAt(source, ["type"]) ?? "any"),
    struct: source.type === "object" ? once(() => structOf("", fields())) : undefined,
    items: isMapping(inner) && !(isOpen && source.type === "array") ? fromCrd(inner, false) : isFree ? ANY : undefined,
    keys: isKeyed ? listAt(source, ["x-kubernetes-list-map-keys"]).map(String) : undefined,
    isUnique: true,
    choices: listAt(source, ["enum"]).length > 0 ? listAt(source, ["enum"]) : undefined,
    source,
  };
});

/** The schema of a built-in kind, or of one whose CRD the catalog has. */
export function schemaOfKind(apiVersion: string, kind: string, catalog: KindCatalog): Schema | undefined {
  const builtIn = FIELD_TABLE.kinds[`${apiVersion} ${kind}`];
  if (builtIn) return builtInType(builtIn);
  const crd = catalog.crdOf(groupOf(apiVersion), kind);
  const source = crd && catalog.schemaOf(apiVersion, kind);
  // The schema of an older CRD need not list every field.
  const isComplete = crd?.apiVersion === "apiextensions.k8s.io/v1" && !valueAt(crd, ["spec", "preserveUnknownFields"]);
  return source && isComplete ? fromCrd(source, true) : undefined;
}

/** Any step other than text is an item of a list. */
export function schemaAt(root: Schema | undefined, path: readonly (string | number | null)[]): Schema | undefined {
  let schema = root;
  for (const step of path) {
    if ((typeof step === "string") === (schema?.type === "array")) return undefined;
    schema = (typeof step === "string" && schema?.struct?.().fields.get(step)) || schema?.items;
  }
  return schema;
}
