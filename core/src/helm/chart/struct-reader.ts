import { child, isList, isMapping, type Mapping, type Value } from "../../value/value.ts";
import { formatFloat } from "../functions/go-numbers.ts";

/**
 * Reads YAML as Go reads it into a struct: keys match in any case, what is missing or null is empty, a number or a
 * boolean will do for a string, and any other wrong type is an error.
 */
export class StructReader {
  private readonly mapping: Mapping;

  constructor(
    value: Value | undefined,
    private readonly fail: (reason: string) => never,
    private readonly path = "",
  ) {
    const mapping = value ?? {};
    this.mapping = isMapping(mapping) ? mapping : fail(`${path || "the document"} must be a mapping`);
  }

  /** Undefined for null too. */
  value(name: string): Value | undefined {
    const lowerName = name.toLowerCase();
    const key = Object.keys(this.mapping)
      .filter((written) => written.toLowerCase() === lowerName)
      .sort()
      .at(-1);
    return key === undefined ? undefined : (child(this.mapping, key) ?? undefined);
  }

  text(name: string): string {
    return this.asText(this.value(name), name);
  }

  flag(name: string): boolean {
    const value = this.value(name) ?? false;
    return typeof value === "boolean" ? value : this.wrong(name, "true or false");
  }

  list(name: string): readonly Value[] {
    const value = this.value(name) ?? [];
    return isList(value) ? value : this.wrong(name, "a list");
  }

  texts(name: string): string[] {
    return this.list(name).map((item, index) => this.asText(item, `${name}[${index}]`));
  }

  textMap(name: string): Map<string, string> | undefined {
    if (this.value(name) === undefined) return undefined;
    const entries = Object.entries(this.struct(name).mapping);
    return new Map(entries.map(([key, item]) => [key, this.asText(item, `${name}.${key}`)]));
  }

  struct(name: string): StructReader {
    return new StructReader(this.value(name), this.fail, this.pathOf(name));
  }

  structs(name: string): StructReader[] {
    return this.list(name).map((item, index) =>
      item === null
        ? this.wrong(`${name}[${index}]`, "a mapping")
        : new StructReader(item, this.fail, this.pathOf(`${name}[${index}]`)),
    );
  }

  private asText(value: Value | undefined, name: string): string {
    if (typeof value === "number" && !Number.isSafeInteger(value)) return formatFloat32(value);
    return typeof value === "object" && value !== null ? this.wrong(name, "a string") : String(value ?? "");
  }

  private pathOf(name: string): string {
    return this.path === "" ? name : `${this.path}.${name}`;
  }

  private wrong(name: string, expected: string): never {
    return this.fail(`${this.pathOf(name)} must be ${expected}`);
  }
}

/** With the fewest digits that give the same 32-bit float, so `appVersion: 1.10` is "1.1". */
function formatFloat32(value: number): string {
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== Math.fround(value)) digits++;
  return formatFloat(Number(value.toPrecision(digits)));
}
