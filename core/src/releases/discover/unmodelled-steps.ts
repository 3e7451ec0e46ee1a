/** The steps of a kustomization that are not carried out. A resource that one of them may change is not checked. */

import { selects } from "../../apps/patches.ts";
import { readText } from "../../files/files.ts";
import { joinPath } from "../../files/paths.ts";
import { orRefusal, Refusal } from "../../limits.ts";
import { toJson } from "../../value/json.ts";
import { child, isList, isMapping, listAt, mappingAt, textAt, type Value } from "../../value/value.ts";
import { readYaml } from "../../yaml/read.ts";
import type { FileObject } from "../repository.ts";
import { notModelled } from "./fields.ts";
import type { Additions, BuildLog } from "./model.ts";
import { asUnchecked, deploysOthers, type Resource, resourceOf } from "./resource.ts";

/** It also notes whether the build follows a renamed ConfigMap, since the same `configurations` say that. */
export function markUnmodelled(
  log: BuildLog,
  kustomization: FileObject,
  folder: string,
  layers: readonly Pick<Additions, "owner" | "settings">[],
  resources: readonly Resource[],
): Resource[] {
  const configurations = readItems(log, kustomization, folder, "configurations");
  const hasNameReference = configurations.some(followsValuesFrom) || resources.some((each) => each.hasNameReference);
  const replacements = readItems(log, kustomization, folder, "replacements");
  const reaches: Record<string, (resource: Resource) => boolean> = {
    transformers: () => listAt(kustomization.value, ["transformers"]).length > 0,
    configurations: (resource) => configurations.some((each) => addsFields(each, resource)),
    replacements: (resource) => replacements.some((each) => replaces(each, resource)),
  };
  return resources.map((resource) => {
    const field = Object.keys(reaches).find((name) => reaches[name]?.(resource));
    const withImages = deploysOthers(resource) && layers.find((layer) => listAt(layer.settings, ["images"]).length > 0);
    const problem = field
      ? notModelled(resourceOf(kustomization), [field])
      : withImages &&
        /"(initC|c)ontainers":\[/.test(toJson(resource.value)) &&
        notModelled(resourceOf(withImages.owner), ["images"]);
    return asUnchecked({ ...resource, hasNameReference }, problem ? problem.message : undefined);
  });
}

/** The items of a list, with what its files hold in place of their names. One that cannot be read is null. */
function readItems(log: BuildLog, { value }: FileObject, folder: string, field: string): Value[] {
  return listAt(value, [field]).flatMap((item) => {
    const path = typeof item === "string" ? item : textAt(item, ["path"]);
    if (path === undefined) return [item];
    log.used.add(joinPath(folder, path));
    const read = orRefusal(() => readYaml(readText(log.repository, joinPath(folder, path)) ?? ""));
    return read instanceof Refusal ? [null] : isList(read) ? read : [read];
  });
}

function followsValuesFrom(configuration: Value): boolean {
  return listAt(configuration, ["nameReference"])
    .flatMap((reference) => (child(reference, "kind") === "ConfigMap" ? listAt(reference, ["fieldSpecs"]) : []))
    .some((spec) => /^\/?spec\/valuesFrom(\[])?\/name$/.test(textAt(spec, ["path"]) ?? ""));
}

/** Whether a configuration lets labels, namespaces, images or variables into more fields of a resource. */
function addsFields(configuration: Value, { value }: Resource): boolean {
  if (!isMapping(configuration)) return true;
  return Object.entries(configuration)
    .flatMap(([name, specs]) => (name !== "nameReference" && isList(specs) ? specs : []))
    .some((spec) => (child(spec, "kind") ?? value.kind) === value.kind);
}

function replaces(replacement: Value, { value, formerly }: Resource): boolean {
  return (
    !isMapping(replacement) ||
    listAt(replacement, ["targets"]).some((each) => {
      const target = mappingAt(each, ["select"]) ?? {};
      return [...formerly, value].some((object) => orRefusal(() => selects({ body: [], target }, value, [object])));
    })
  );
}
