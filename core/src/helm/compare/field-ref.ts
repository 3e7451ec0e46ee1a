import type { ObjectRef } from "../../findings/finding.ts";
import { refOf } from "../../manifest/describe.ts";
import { embeddedFiles } from "../../manifest/embedded.ts";
import type { Manifest } from "../../manifest/model.ts";
import { formatPath, type Path } from "../../value/path.ts";

/** One entry of one object, or of a manifest that a ConfigMap holds. */
export interface FieldRef {
  readonly object: ObjectRef;
  readonly path: Path;
}

/** Identifies a path in one object of a run, or in a manifest that one of its ConfigMaps holds. */
export function fieldId({ object, path }: FieldRef): string {
  return `${object.index} ${object.embeddedAt?.position ?? ""} ${formatPath(path)}`;
}

/** The map that contains an entry. */
export function mapOf({ object, path }: FieldRef): FieldRef {
  return { object, path: path.slice(0, -1) };
}

/** A field as plain data, with nothing of its object but what names it. */
export function toFieldRef({ object, path }: FieldRef): FieldRef {
  return { object: refOf(object), path };
}

/** The manifests that a ConfigMap holds under one data key. */
export function embeddedUnder(host: Manifest, key: string | number | undefined): readonly Manifest[] {
  return embeddedFiles(host).find((file) => file.key === key)?.manifests ?? [];
}

/** Whether a map selects other objects, or is part of a claim template. Upgrades that change one are often refused. */
export function isSelectorOrClaimTemplate(path: Path): boolean {
  return path.some((step) => /selector|^matchLabels$|^volumeClaimTemplates$/i.test(String(step)));
}

/** Whether a map holds labels or annotations, and nothing hangs on them. Only there is spill ever allowed. */
export function isPlainMetadata(path: Path): boolean {
  return /(labels|annotations)$/i.test(String(path.at(-1))) && !isSelectorOrClaimTemplate(path);
}
