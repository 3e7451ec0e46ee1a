/**
 * A Go value, as a template sees it. Maps and lists are mutable, because `set` and `merge` change their argument.
 *
 * | Go | Here |
 * |---|---|
 * | `nil` | `null` |
 * | `string` | a byte string: one character for each byte of UTF-8 (see bytes.ts) |
 * | `float64` | `number` |
 * | `int` | `bigint` |
 * | `int64` and the other integers | `SizedInt` |
 * | slices and maps | `GoList` and `GoMap` |
 * | structs and pointers | `GoObject` |
 */
export type GoValue = null | boolean | string | number | bigint | SizedInt | GoList | GoMap | GoObject;

/**
 * The Go types that a parameter may have, and what the implementation receives for each. The evaluator checks and
 * converts arguments as Go does: a constant fits any number type that holds it, and any other value must have the type.
 */
export interface ArgumentTypes {
  any: GoValue;
  string: string;
  bool: boolean;
  int: number;
  int64: bigint;
  uint32: number;
  float64: number;
  /** `map[string]interface {}`. For nil, it is an empty map with `isNil`. */
  map: GoMap;
  /** `[]interface {}`, and no other slice. */
  list: GoList;

  "time.Time": GoObject;
  "*semver.Version": GoObject;
  "sprig.certificate": GoObject;
}

export type ParameterType = keyof ArgumentTypes;
/** Only the last parameter may be variadic. Its arguments arrive as one array. */
export type Parameter = ParameterType | `...${ParameterType}`;

export interface TemplateFunction {
  readonly parameters: readonly Parameter[];
  /** Takes one argument for each parameter, and then the `CallContext`. To fail, it throws an `Error` with Go's message. */
  readonly call: (...args: never[]) => GoValue;
}

export type Methods = Readonly<Record<string, TemplateFunction>>;

interface Typed {
  /** What `%T` prints, where that is not `[]interface {}` or `map[string]interface {}`. */
  goType?: string;
  /** A nil slice or map is empty, but JSON and YAML write it as `null`. */
  isNil?: boolean;
  /** The methods of a named type, bound to this value. */
  methods?: Methods;
}

export interface GoList extends Array<GoValue>, Typed {}
export interface GoMap extends Map<string, GoValue>, Typed {}

/** An integer of another type than `int`. */
export class SizedInt {
  constructor(
    readonly value: bigint,
    readonly kind: "int64" | "uint64" | "uint8",
    /** For a named type such as `time.Duration`: its name, what its `String` method gives, and its other methods. */
    readonly named?: { readonly goType: string; readonly text: string; readonly methods?: Methods },
  ) {}
}

export interface GoObjectParts {
  /** What `%T` prints. With a leading `*`, the value is a pointer to a struct. */
  readonly goType: string;
  /** The exported fields, in the order of their declaration. */
  readonly fields?: GoMap;
  readonly methods?: Methods;
  /** The `String` method, which printing uses. */
  readonly text?: () => string;
  /** What JSON and YAML write, if not the fields. */
  readonly json?: () => GoValue;
}

/** A struct, or a pointer to one. Subclass it to carry state that templates do not see. */
export class GoObject {
  readonly goType: string;
  readonly fields: GoMap;
  readonly methods: Methods;
  readonly text: (() => string) | undefined;
  readonly json: () => GoValue;

  constructor(parts: GoObjectParts) {
    this.goType = parts.goType;
    this.fields = parts.fields ?? new Map();
    this.methods = parts.methods ?? {};
    this.text = parts.text;
    this.json = parts.json ?? (() => this.fields);
  }
}

export const isList = (value: GoValue | undefined): value is GoList => Array.isArray(value);
export const isMap = (value: GoValue | undefined): value is GoMap => value instanceof Map;

export const int64 = (value: bigint): SizedInt => new SizedInt(BigInt.asIntN(64, value), "int64");

/** Marks `items` itself as a slice of the given type, such as `[]string`. */
export const typedList = (goType: string, items: GoValue[]): GoList => Object.assign(items, { goType });
export const nilList = (goType = "[]interface {}"): GoList => Object.assign([], { goType, isNil: true });

export const nilMap = (): GoMap => Object.assign(new Map(), { isNil: true });

export const isNil = (value: GoValue): boolean =>
  value === null || ((isMap(value) || isList(value)) && value.isNil === true);

/** One character of a byte string, as Go gives it for an index. */
export const uint8 = (byte: string): SizedInt => new SizedInt(BigInt(byte.charCodeAt(0)), "uint8");

export const typedMap = (goType: string, entries: Iterable<readonly [string, GoValue]>): GoMap =>
  Object.assign(new Map(entries), { goType });

/** Go's `[]byte`. JSON writes it as base64, and `toString` as text. */
export class ByteSlice extends GoObject {
  constructor(private readonly given: string) {
    super({ goType: "[]uint8", json: () => btoa(this.bytes) });
  }

  get bytes(): string {
    return this.given;
  }
}

/** The value of an integer of any type. */
export function integerOf(value: GoValue): bigint | undefined {
  if (typeof value === "bigint") return value;
  return value instanceof SizedInt ? value.value : undefined;
}

/** Byte strings sort as Go's strings do. */
export const sortedKeys = (map: GoMap): string[] => [...map.keys()].sort();

/** The name of the value's `reflect.Kind`. */
export function kindOf(value: GoValue): string {
  switch (typeof value) {
    case "string":
      return "string";
    case "boolean":
      return "bool";
    case "number":
      return "float64";
    case "bigint":
      return "int";
  }
  if (value === null) return "invalid";
  if (isMap(value)) return "map";
  if (isList(value) || value instanceof ByteSlice) return "slice";
  if (value instanceof SizedInt) return value.kind;
  return value.goType.startsWith("*") ? "ptr" : "struct";
}

/** What `%T` prints. */
export function typeOf(value: GoValue): string {
  if (value === null) return "<nil>";
  if (typeof value !== "object") return kindOf(value);
  if (isMap(value)) return value.goType ?? "map[string]interface {}";
  if (isList(value)) return value.goType ?? "[]interface {}";
  return value instanceof SizedInt ? (value.named?.goType ?? value.kind) : value.goType;
}

/** Whether `if` takes its first branch. */
export function isTrue(value: GoValue): boolean {
  if (typeof value === "number") return value !== 0;
  if (typeof value !== "object" || value === null) return Boolean(value);
  if (isMap(value)) return value.size > 0;
  if (isList(value)) return value.length > 0;
  if (value instanceof SizedInt) return value.value !== 0n;
  return value instanceof ByteSlice ? value.bytes !== "" : true;
}

/** What a map gives for a key that it lacks. */
export function zeroItemOf({ goType }: GoMap): GoValue {
  if (goType === "map[string]string") return "";
  return goType === "engine.files" ? new ByteSlice("") : null;
}
