import { formatLocation } from "../../files/files.ts";
import { folderOf, joinPath, nameOf } from "../../files/paths.ts";
import { child, listAt, mappingAt, textAt, type Value, valueAt } from "../../value/value.ts";
import { type FileObject, locationIn } from "../repository.ts";
import { metadataOf, type Resource, resourceOf } from "./resource.ts";

const GENERATORS = { configMapGenerator: "ConfigMap", secretGenerator: "Secret" };

/** Adds or merges what a kustomization's `configMapGenerator` and `secretGenerator` make. */
export function withGenerators(kustomization: FileObject, resources: Resource[], used: Set<string>): Resource[] {
  return Object.entries(GENERATORS)
    .flatMap(([field, kind]) =>
      listAt(kustomization.value, [field]).map((item) => generate(kustomization, kind, item, used)),
    )
    .reduce(withGenerated, resources);
}

interface Generated extends Resource {
  readonly behavior: string | undefined;
}

/** It keeps its name without the hash, as the HelmRelease spells it. */
function generate(kustomization: FileObject, kind: string, item: Value, used: Set<string>): Generated {
  const pairs = (field: string): (readonly [string | undefined, string])[] =>
    listAt(item, [field]).map((entry) => {
      const [, key, rest = ""] = /^(?:([^=]*)=)?(.*)$/s.exec(String(entry)) ?? [];
      return [key, rest];
    });
  const files = pairs("files").map(
    ([key, path]) => [key ?? nameOf(path), joinPath(folderOf(kustomization.file), path)] as const,
  );
  for (const [, file] of files) used.add(file);
  const literals = pairs("literals").map(([key = "", text]) => [key, text.replace(/^(["'])(.*)\1$/s, "$2")]);
  const metadata = { name: textAt(item, ["name"]) ?? "", namespace: textAt(item, ["namespace"]) ?? "" };
  return {
    ...resourceOf(kustomization, { apiVersion: "v1", kind, metadata, data: Object.fromEntries(literals) }),
    generatedFrom: Object.fromEntries(files),
    behavior: textAt(item, ["behavior"]),
    isHashed: [child(item, "options"), kustomization.value.generatorOptions].every(
      (options) => valueAt(options, ["disableNameSuffixHash"]) !== true,
    ),
    unchecked:
      (child(item, "envs") ?? child(item, "env"))
        ? `The generator in ${formatLocation(locationIn(kustomization, ["configMapGenerator"]))} has \`envs\`, which are not read.`
        : undefined,
  };
}

function withGenerated(resources: readonly Resource[], { behavior, ...generated }: Generated): Resource[] {
  const isSame = (resource: Resource): boolean =>
    resource.value.kind === generated.value.kind &&
    [resource.value, resource.original].some((value) => metadataOf({ value }).name === metadataOf(generated).name);
  if (behavior !== "merge" && behavior !== "replace") return [...resources, generated];
  return resources.map((resource) => {
    if (!isSame(resource)) return resource;
    const kept = behavior === "merge" ? resource : undefined;
    const literals = mappingAt(generated.value, ["data"]) ?? {};
    const keptFiles = Object.entries(kept?.generatedFrom ?? {}).filter(([key]) => !Object.hasOwn(literals, key));
    return {
      ...resource,
      value: { ...resource.value, data: { ...mappingAt(kept?.value, ["data"]), ...literals } },
      generatedFrom: { ...Object.fromEntries(keptFiles), ...generated.generatedFrom },
      isHashed: resource.isHashed && generated.isHashed,
      unchecked: resource.unchecked ?? generated.unchecked,
    };
  });
}
