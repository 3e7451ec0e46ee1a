import { compileGlob } from "../match/glob.ts";
import { findAll, parsePathPattern } from "../match/path-pattern.ts";
import type { Path } from "../value/path.ts";
import { equal, textAt, valueAt } from "../value/value.ts";
import type { KindCatalog } from "./catalog.ts";
import { lastKey, resourceNodes } from "./discover.ts";
import type { KindedObject } from "./kind.ts";
import { makesPods } from "./pod-specs.ts";

export interface ImageReference {
  /** As written, without the tag and the digest. */
  readonly name: string;
  /** With `path`, the name as a container runtime completes it. */
  readonly registry: string;
  readonly path: string;
  readonly tag: string | undefined;
  readonly digest: string | undefined;
}

interface ImageField {
  readonly path: Path;
  readonly image: string;
  /** The field is named for an image, but holds it in parts, or may mean something else. */
  readonly isGuess?: true;
}

export const CONTAINER_LISTS: readonly string[] = ["containers", "initContainers", "ephemeralContainers"];

/** A colon before the first slash starts a port, and not a tag. */
export const IMAGE_PARTS = /^((?:[^/]+(?=\/))?[^:@]*)(?::([^@]*))?(?:@(.*))?$/s;

const HOST = /^(?:[a-z\d][a-z\d.-]*|\[[\da-f:]+\])(?::\d+)?$/i;
const PATH = /^[a-z\d]+(?:(?:[./]|__?|-+)[a-z\d]+)*$/;
const IMAGE_FIELD = /^image(Name)?$|[a-z]Image$/;
const IN_POD_TEMPLATE = [...CONTAINER_LISTS.map((list) => `${list}[].image`), "volumes[].image.reference"].map((path) =>
  parsePathPattern(`spec.${path}`),
);

/** Takes any text, since a placeholder such as `APP_IMAGE` can be renamed too. */
export function splitImage(text: string): ImageReference {
  const [, name = text, tag, digest] = IMAGE_PARTS.exec(text) ?? [];
  const [first = "", ...rest] = name.split("/");
  const hasHost = rest.length > 0 && /[.:A-Z]|^localhost$/.test(first);
  const registry = hasHost && first !== "index.docker.io" ? first : "docker.io";
  const path = hasHost ? rest.join("/") : name;
  return {
    name,
    registry,
    path: registry === "docker.io" && !path.includes("/") ? `library/${path}` : path,
    tag,
    digest,
  };
}

export function isValidImage(text: string): boolean {
  const { registry, path, tag = "latest", digest } = splitImage(text);
  const isDigest = digest === undefined || /^[\w+.-]+:[\da-f]+$/i.test(digest);
  return HOST.test(registry) && PATH.test(path) && /^\w[\w.-]{0,127}$/.test(tag) && isDigest;
}

/** Whether text can hardly be anything but an image, wherever it stands. */
export function looksLikeImage(text: string): boolean {
  const { name, tag, digest } = splitImage(text);
  return name.includes("/") && (tag ?? digest) !== undefined && isValidImage(text);
}

/** Tests the name as written and in full. A glob that has a tag or a digest is tested with the image's own. */
export function compileImageGlob(pattern: string): (image: string) => boolean {
  const matches = compileGlob(pattern);
  const hasVersion = /[:@][^/]*$/.test(pattern);
  return (image) => {
    const { name, registry, path, tag } = splitImage(image);
    const endings = hasVersion ? ["", image.slice(name.length), `:${tag}`] : [""];
    return endings.some((ending) => matches(name + ending) || matches(`${registry}/${path}${ending}`));
  };
}

/** The images of an object's pod templates, and those that an operator's resource names in fields of its own. */
export function imagesOf(object: KindedObject, catalog: KindCatalog): ImageField[] {
  return possibleImagesOf(object, catalog).filter(({ isGuess }) => !isGuess);
}

export function possibleImagesOf(object: KindedObject, catalog: KindCatalog): ImageField[] {
  const { builtIn, table } = catalog.knownPlacesOf(object);
  const inTemplates = catalog
    .podTemplatesOf(object)
    .flatMap((template) =>
      IN_POD_TEMPLATE.flatMap((pattern) => findAll(valueAt(object.value, template) ?? null, pattern)).flatMap(
        ({ path, value }) => (typeof value === "string" ? { path: [...template, ...path], image: value } : []),
      ),
    );
  if (builtIn) return inTemplates;
  const hasPods = makesPods(object, catalog);
  const nodes = table && !hasPods ? [] : resourceNodes(object.value).filter(({ inPolicy }) => !inPolicy);
  const inFields = nodes.flatMap(({ path, value }) =>
    Object.entries(value).flatMap(([field, given]): ImageField | [] => {
      if (!IMAGE_FIELD.test(field) || inTemplates.some((each) => equal(each.path, [...path, field]))) return [];
      const parts = ["registry", "repository"].flatMap((part) => textAt(given, [part]) || []);
      const found = { path: [...path, field], image: typeof given === "string" ? given : parts.join("/") };
      if (typeof given !== "string") return textAt(given, ["repository"]) ? { ...found, isGuess: true } : [];
      const hasVersion = splitImage(given).name !== given && isValidImage(given);
      // Elsewhere, an `image` may be a virtual machine's.
      const isSure = field === "image" ? hasPods || CONTAINER_LISTS.includes(lastKey(path)) : hasPods && hasVersion;
      if (isSure || looksLikeImage(given)) return found;
      return given && (hasPods || hasVersion) ? { ...found, isGuess: true } : [];
    }),
  );
  return [...inTemplates, ...inFields];
}
