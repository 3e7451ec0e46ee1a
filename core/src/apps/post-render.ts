/** What Flux does to a render: `BuildPostRenderers` in fluxcd/helm-controller, internal/postrender. */
import { isHelmHook } from "../apiserver/hooks.ts";
import { RenderFailure, readRender } from "../helm/compare/read-render.ts";
import { orRefusal, Refusal } from "../limits.ts";
import { isFromCrdsFolder } from "../manifest/helm-source.ts";
import type { Input, Manifest } from "../manifest/model.ts";
import { writeManifests } from "../manifest/write.ts";
import { memoize } from "../value/memoize.ts";
import { setAt } from "../value/update.ts";
import {
  child,
  isMapping,
  type List,
  listAt,
  type Mapping,
  mappingAt,
  pathsIn,
  textAt,
  type Value,
} from "../value/value.ts";
import type { PostRendering } from "./model.ts";
import { applyPatch, describeMiss, type Patch, parsePatches, selects } from "./patches.ts";

export function isPostRendered(manifest: Manifest, strategy: string | undefined): boolean {
  return !isFromCrdsFolder(manifest) && !(strategy === "nohooks" && isHelmHook(manifest.value));
}

/** Throws a `RenderFailure` where Flux would fail. `earlier` is a like render, whose documents need no second reading. */
export function postRender(text: string, settings: PostRendering | undefined, earlier?: Input): string {
  if (!settings || (settings.postRenderers.length === 0 && !settings.commonMetadata)) return text;
  const input = readRender(text, earlier);
  const results = input.objects.map((manifest) => ({ manifest, value: postRenderObject(manifest, settings) }));
  const deleted = new Set(results.flatMap(({ manifest, value }) => (value ? [] : manifest.section)));
  const files = input.files.map((file) => ({ ...file, sections: file.sections.filter((each) => !deleted.has(each)) }));
  return writeManifests(
    { ...input, files },
    results.flatMap(({ manifest, value }) => (value ? { manifest, value } : [])),
  );
}

/** Throws a `Refusal` where a patch names an object that the render lacks, on which Flux fails. */
export function requirePatchedObjects(text: string, settings: PostRendering | undefined): void {
  for (const [index, renderer] of settings?.postRenderers.entries() ?? []) {
    const named = patchesOf(mappingAt(renderer, ["kustomize"]) ?? {}).filter(({ target }) => !target);
    if (named.length === 0) continue;
    const objects = readRender(text).objects.filter((manifest) => isPostRendered(manifest, settings?.strategy));
    const missed = named.find((patch) => !objects.some(({ value }) => selects(patch, value)));
    if (missed) throw new Refusal(`Post-renderer ${index + 1} fails. ${describeMiss(missed)}`);
  }
}

/** Undefined if a patch deletes the object. */
export function postRenderObject(manifest: Manifest, settings: PostRendering): Mapping | undefined {
  if (!isPostRendered(manifest, settings.strategy)) return manifest.value;
  let object = manifest.value;
  for (const [index, renderer] of settings.postRenderers.entries()) {
    const result = orRefusal(() => runKustomize(mappingAt(renderer, ["kustomize"]) ?? {}, object));
    if (result instanceof Refusal) {
      throw new RenderFailure(
        `Post-renderer ${index + 1} fails on ${manifest.kind} ${manifest.name}: ${result.message}`,
      );
    }
    if (!result) return undefined;
    object = result;
  }
  for (const field of ["labels", "annotations"]) {
    for (const [key, value] of Object.entries(mappingAt(settings.commonMetadata, [field]) ?? {})) {
      object = setAt(object, ["metadata", field, key], value);
    }
  }
  return object;
}

function runKustomize(settings: Mapping, original: Mapping): Mapping | undefined {
  let object: Mapping | undefined = original;
  for (const patch of patchesOf(settings)) {
    if (object && selects(patch, object, [original])) object = applyPatch(patch, object);
  }
  const images = listAt(settings, ["images"]);
  return object && images.length > 0 ? withImages(object, images) : object;
}

/** The first and the last of these fields are those of the API's beta versions. */
const patchesOf = memoize((settings: Mapping): Patch[] => [
  ...listAt(settings, ["patchesStrategicMerge"]).flatMap((body) =>
    isMapping(body) ? { body, target: undefined } : [],
  ),
  ...listAt(settings, ["patches"]).flatMap((item) =>
    parsePatches(textAt(item, ["patch"]) ?? "", mappingAt(item, ["target"])),
  ),
  ...listAt(settings, ["patchesJson6902"]).map((item) => ({
    body: listAt(item, ["patch"]),
    target: mappingAt(item, ["target"]),
  })),
]);

function withImages(object: Mapping, images: List): Mapping {
  if (object.kind === "CustomResourceDefinition") return object;
  const containers = pathsIn(object).filter((path) => path.at(-2) === "containers" || path.at(-2) === "initContainers");
  return containers.reduce<Mapping>((result, path) => {
    const image = textAt(object, [...path, "image"]);
    return image === undefined ? result : setAt(result, [...path, "image"], images.reduce(replaceImage, image));
  }, object);
}

function replaceImage(image: string, entry: Value): string {
  const [, name, pin] = /^(.*?)((?::[^/:@]*)?(?:@.*)?)$/s.exec(image) ?? [];
  if (name !== child(entry, "name")) return image;
  const [newName, tag, digest] = ["newName", "newTag", "digest"].map((field) => child(entry, field));
  return `${newName || name}${(tag ? `:${tag}` : "") + (digest ? `@${digest}` : "") || pin}`;
}
