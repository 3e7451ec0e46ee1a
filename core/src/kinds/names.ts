import { compileGlob, isGlob } from "../match/glob.ts";
import { listAt, type Mapping, textAt } from "../value/value.ts";
import { canonicalKindId, type GroupKind } from "./kind.ts";
import { RESOURCES } from "./resources.ts";

/** The resource's name in API paths and RBAC rules: what its CRD says, else the regular English plural. */
export function pluralOf(kind: string, crd: Mapping | undefined): string {
  const declared = textAt(crd, ["spec", "names", "plural"]);
  if (declared !== undefined) return declared;
  const singular = kind.toLowerCase();
  if (singular.endsWith("endpoints")) return singular;
  if (/(s|x|ch|sh)$/.test(singular)) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}

/** Everything that kubectl would take for a kind, in lower case. */
function namesOf(type: GroupKind, crd: Mapping | undefined): string[] {
  const declared = [textAt(crd, ["spec", "names", "singular"]), ...listAt(crd, ["spec", "names", "shortNames"])];
  return [
    type.kind.toLowerCase(),
    pluralOf(type.kind, crd),
    ...declared.filter((name) => typeof name === "string"),
    ...(RESOURCES.get(canonicalKindId(type))?.shortNames ?? []),
  ];
}

/** Compiles `name` or `name.group`. A glob in the name sees the kind alone, or `*s` would match every plural. */
export function compileKindPattern(pattern: string): (type: GroupKind, crd: Mapping | undefined) => boolean {
  const text = pattern.trim().toLowerCase();
  const [name = ""] = text.split(".", 1);
  const matches = compileGlob(text);
  return (type, crd) => {
    const suffix = name === text ? "" : `.${type.group.toLowerCase() || "core"}`;
    const names = isGlob(name) ? [type.kind.toLowerCase()] : namesOf(type, crd);
    return names.some((candidate) => matches(candidate + suffix));
  };
}
