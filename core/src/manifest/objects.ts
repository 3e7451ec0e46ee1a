import { groupOf } from "../kinds/kind.ts";
import { labelText } from "../match/selector.ts";
import type { Path } from "../value/path.ts";
import { child, isList, isMapping, type Mapping, textAt, type Value } from "../value/value.ts";
import type { Manifest } from "./model.ts";

/** Helm 4 puts a template's path here for a post-renderer, in place of `# Source:`, and needs it back. */
export const POST_RENDER_FILENAME = "postrenderer.helm.sh/postrender-filename";

const KUSTOMIZATION_FILE = /(?:^|[\\/])(?:kustomization\.ya?ml|Kustomization)$/;

/** What a document says about an object in it. */
export type ParsedObject = Pick<
  Manifest,
  "apiVersion" | "group" | "kind" | "namespace" | "name" | "generateName" | "value" | "root"
>;

export interface DocumentContents {
  readonly objects: ParsedObject[];
  /** What is in an object's place, but has no `kind`. */
  readonly withoutKind: Path[];
}

/** The objects of a document: itself, the items of a `List`, or those of a JSON array. */
export function findObjects(document: Value): DocumentContents {
  const contents: DocumentContents = { objects: [], withoutKind: [] };

  const visit = (value: Value, root: Path, list?: ParsedObject): void => {
    if (isList(value) && root.length === 0 && value.some((item) => textAt(item, ["kind"]))) {
      for (const [index, item] of value.entries()) visit(item, [index]);
      return;
    }
    const identity = isMapping(value) ? identify(value, root, list) : undefined;
    const items = child(value, "items");
    if (!identity) contents.withoutKind.push(root);
    else if (!identity.kind.endsWith("List") || !(isList(items) || items === null || identity.kind === "List"))
      contents.objects.push(identity);
    else if (isList(items))
      for (const [index, item] of items.entries()) visit(item, [...root, "items", index], identity);
    else if (items != null) contents.withoutKind.push([...root, "items"]);
  };

  if (document !== null && !(isList(document) && document.length === 0)) visit(document, []);
  return contents;
}

/** An instruction to kustomize, not an object. Flux's `Kustomization` is an object, whatever its file is called. */
export function isKustomization(document: Value, file: string): boolean {
  const [apiVersion, kind] = [textAt(document, ["apiVersion"]), textAt(document, ["kind"])];
  if (apiVersion) return groupOf(apiVersion) === "kustomize.config.k8s.io";
  return kind
    ? kind === "Kustomization" && !child(document, "spec")
    : isMapping(document) && KUSTOMIZATION_FILE.test(file);
}

/** The API leaves the kind out of the items of a typed list, such as a `ConfigMapList`. */
function identify(value: Mapping, root: Path, list: ParsedObject | undefined): ParsedObject | undefined {
  const kind = textAt(value, ["kind"]) ?? list?.kind.slice(0, -"List".length);
  if (!kind) return undefined;
  const apiVersion = textAt(value, ["apiVersion"]) ?? list?.apiVersion ?? "";
  const name = labelText(value.metadata, "name") || null;
  const generateName = name === null ? textAt(value, ["metadata", "generateName"]) : undefined;
  return {
    apiVersion,
    group: groupOf(apiVersion),
    kind,
    namespace: labelText(value.metadata, "namespace") || null,
    name,
    generateName,
    value,
    root,
  };
}
