/** A Flux Kustomization or an Application outside the searched folder may deploy a resource, and change it. */

import { formatLocation } from "../../files/files.ts";
import { folderOf, isInside } from "../../files/paths.ts";
import { code } from "../../findings/words.ts";
import { equal, isMapping, type Value } from "../../value/value.ts";
import { locationIn } from "../repository.ts";
import { fluxReleaseName } from "./flux.ts";
import { IDLE_FIELDS } from "./known-fields.ts";
import { asUnchecked, isHelmRelease, metadataOf, type Resource, resourceOf, throughKustomize } from "./resource.ts";

/** `sameOrigin` has the resource as the whole repository deploys it. `build` gives a kustomization's resources with no owner. */
export function withOuterOwners(
  given: Resource,
  sameOrigin: readonly Resource[],
  path: string,
  build: (file: string) => readonly Resource[],
): Resource {
  const inner = given.deployedBy?.owner.base.value;
  const deployed = sameOrigin.filter(
    ({ builtBy, deployedBy, original }) =>
      // All that a kustomization generates has one origin.
      metadataOf({ value: original }).name === metadataOf({ value: given.original }).name &&
      given.builtBy.every((file, index) => file === builtBy[index]) &&
      (!inner || inner === deployedBy?.owner.base.value),
  );
  const resource = deployed.some(({ isBuilt }) => isBuilt) ? throughKustomize(given) : given;

  // What an overlay does to it is the overlay's own release, so only the last step counts.
  const isChangedByOwner = (each: Resource): boolean => {
    const top = each.builtBy.at(-1);
    const alone = each.isBuilt ? throughKustomize(resourceOf(each.base)) : resourceOf(each.base);
    const before = top ? build(top).filter(({ base }) => base.value === each.base.value) : [alone];
    return !before.some((other) => hasSameEffect(other, each));
  };
  const changerOf = (each: Resource): Resource | undefined => {
    const owner = each.deployedBy?.owner;
    return owner && (!isInside(owner.base.file, path) && isChangedByOwner(each) ? owner : changerOf(owner));
  };
  const [changer] = deployed
    .filter((each) => (inner ? !hasSameEffect(each, resource) : isChangedByOwner(each)))
    .flatMap((each) => changerOf(each) ?? []);
  return {
    ...asUnchecked(resource, changer && describeChange(resource, changer, path)),
    isDeployedFromOutside: deployed.length > 0,
    substitutedBy: [resource, ...deployed].find((each) => each.substitutedBy)?.substitutedBy,
  };
}

function hasSameEffect(one: Resource, other: Resource): boolean {
  const effectOf = (resource: Resource): Value => [
    isHelmRelease(resource) ? fluxReleaseName(resource) : metadataOf(resource).name,
    withoutIdleFields(resource.value.spec ?? null, []),
    resource.value.data ?? null,
  ];
  return !one.unchecked === !other.unchecked && equal(effectOf(one), effectOf(other));
}

function withoutIdleFields(value: Value, path: readonly string[]): Value {
  if (IDLE_FIELDS.has(path.join("."))) return null;
  if (!isMapping(value) || path.some((key) => key.startsWith("values"))) return value;
  const entries = Object.entries(value)
    .map(([key, inner]) => [key, withoutIdleFields(inner, [...path, key])] as const)
    .filter(([, inner]) => inner !== null);
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

function describeChange(resource: Resource, owner: Resource, path: string): string {
  let wider = path;
  while (!isInside(owner.base.file, wider)) wider = folderOf(wider);
  const title = (each: Resource): string => `${each.value.kind} ${code(metadataOf(each).name)}`;
  const advice = `Search a folder that holds both, such as ${wider ? code(wider) : "the repository's root"}.`;
  return `The ${title(owner)} at ${formatLocation(locationIn(owner.base))} changes the ${title(resource)}, and lies outside what was searched. ${advice}`;
}
