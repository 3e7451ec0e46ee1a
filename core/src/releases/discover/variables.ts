/** Flux's `postBuild`: `SubstituteVariables` in fluxcd/pkg, kustomize/. No variable is filled in here. */

import { FileError, formatLocation, type Location } from "../../files/files.ts";
import { code } from "../../findings/words.ts";
import type { Path } from "../../value/path.ts";
import { child, isList, isMapping, listAt, mappingAt, textAt, type Value } from "../../value/value.ts";
import { locationIn } from "../repository.ts";
import { IDLE_FIELDS } from "./known-fields.ts";
import { metadataOf, originOf, type Resource } from "./resource.ts";

export function withPostBuild(owner: Resource, resource: Resource): Resource {
  const postBuild = mappingAt(owner.value, ["spec", "postBuild"]);
  const hasVariables =
    Object.keys(mappingAt(postBuild, ["substitute"]) ?? {}).length + listAt(postBuild, ["substituteFrom"]).length > 0;
  const isExempt = ["labels", "annotations"].some(
    (field) => textAt(resource.value, ["metadata", field, "kustomize.toolkit.fluxcd.io/substitute"]) === "disabled",
  );
  const runs = hasVariables || child(postBuild, "substituteStrategy") === "Always";
  return runs && !isExempt ? { ...resource, substitutedBy: owner } : resource;
}

/** A text of the resource as Flux leaves it, with `$` for `$$`. Throws a `FileError` if it holds a variable. */
export function substitutedText({ substitutedBy }: Resource, text: string, where: () => Location): string {
  if (!substitutedBy) return text;
  return text.replace(/\$\$|\$\{\w*/g, (found) => {
    if (found === "$$") return "$";
    const owner = `${code(metadataOf(substitutedBy).name)} (${formatLocation(locationIn(substitutedBy.base))})`;
    throw new FileError(
      `The Kustomization ${owner} fills in ${code(`${found}}`)} at ${formatLocation(where())}, and kubestamp does not.`,
      where(),
    );
  });
}

/** The same for its name, its namespace and its `spec`. */
export function substituted(resource: Resource): Resource {
  if (!resource.substitutedBy) return resource;
  const visit = (value: Value, path: Path): Value => {
    const text = (given: string, at: Path): string => substitutedText(resource, given, () => originOf(resource, at));
    if (IDLE_FIELDS.has(path.slice(1).join("."))) return value;
    if (typeof value === "string") return text(value, path);
    if (isList(value)) return value.map((item, index) => visit(item, [...path, index]));
    if (!isMapping(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [text(key, [...path, key]), visit(item, [...path, key])]),
    );
  };
  visit({ name: metadataOf(resource).name, namespace: metadataOf(resource).namespace ?? "" }, ["metadata"]);
  return { ...resource, value: { ...resource.value, spec: visit(resource.value.spec ?? null, ["spec"]) } };
}
