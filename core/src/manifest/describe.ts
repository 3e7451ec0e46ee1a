import type { ObjectRef } from "../findings/finding.ts";

/** An object's name. One that has only `generateName` is shown as that, plus its position. */
export function displayName(object: ObjectRef): string {
  return object.name ?? `${object.generateName ?? ""}#${object.index + 1}`;
}

/** Such as "Deployment web", for messages. */
export function describeObject(object: ObjectRef): string {
  return object.embeddedAt ? `${object.kind} in ${object.embeddedAt.key}` : `${object.kind} ${displayName(object)}`;
}

/** Only what names the object, as plain data. */
export function refOf({ index, apiVersion, kind, namespace, name, generateName, embeddedAt }: ObjectRef): ObjectRef {
  return {
    index,
    apiVersion,
    kind,
    namespace,
    name,
    ...(generateName && { generateName }),
    ...(embeddedAt && { embeddedAt }),
  };
}
