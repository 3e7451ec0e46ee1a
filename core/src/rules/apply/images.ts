import type { RawFinding } from "../../findings/finding.ts";
import { code, enumerate, ruleName } from "../../findings/words.ts";
import type { KindCatalog } from "../../kinds/catalog.ts";
import {
  CONTAINER_LISTS,
  compileImageGlob,
  isValidImage,
  looksLikeImage,
  possibleImagesOf,
  splitImage,
} from "../../kinds/images.ts";
import { makesPods, podSpecsOf } from "../../kinds/pod-specs.ts";
import { describeObject } from "../../manifest/describe.ts";
import { isGlob } from "../../match/glob.ts";
import { findAll, parsePathPattern } from "../../match/path-pattern.ts";
import type { Path } from "../../value/path.ts";
import { setAt } from "../../value/update.ts";
import { valueAt } from "../../value/value.ts";
import type { ImageEdit, Rule } from "../model.ts";
import type { ReportFinding } from "./metadata.ts";
import type { ObjectState } from "./state.ts";

const SETTINGS = CONTAINER_LISTS.flatMap((list) =>
  ["command[]", "args[]", "env[].value"].map((field) => parsePathPattern(`${list}[].${field}`)),
);

/** Istio's injector replaces this image, and finds it by this very text. */
const INJECTED = "auto";

/** One rule's `images`, and what they have met so far. */
export class ImageEdits {
  private readonly edits: readonly (ImageEdit & { fits: (image: string) => boolean })[];
  private readonly used = new Set<ImageEdit>();
  private readonly seen = new Set<string>();

  constructor(
    private readonly rule: Rule,
    private readonly catalog: KindCatalog,
  ) {
    this.edits = (rule.images ?? []).map((edit) => ({ ...edit, fits: compileImageGlob(edit.name) }));
  }

  apply(state: ObjectState, report: ReportFinding): void {
    if (this.edits.length === 0) return;
    let value = state.snapshot();
    const images = possibleImagesOf(state, this.catalog);
    for (const { path, image, isGuess } of images) {
      this.seen.add(image);
      const edited = this.edited(image, this.used);
      if (edited === image) continue;
      if (isGuess) {
        const remedy = "If it is one, change it with a `patch`.";
        report(this.skip(state, path, code(image), "this field is not known to hold a whole container image", remedy));
      } else if (image === INJECTED && this.edits.every(({ name }) => name !== INJECTED)) {
        const remedy = "Set the registry in Istio's own configuration.";
        report(this.skip(state, path, "the image `auto`", "Istio replaces it when a pod is created", remedy));
      } else if (isValidImage(edited)) value = setAt(value, path, edited);
      else {
        const why = isValidImage(image)
          ? `${code(edited)} would not be a valid image`
          : "it cannot be read as an image";
        const remedy = "Write it as `registry/path:tag`, with the path in lower case.";
        report(this.skip(state, path, code(image), why, remedy));
      }
    }
    const isOperators = images.length === 0 && !this.catalog.knownPlacesOf(state).builtIn;
    if (isOperators && this.edits.some(({ name }) => isGlob(name)) && makesPods(state, this.catalog)) {
      const remedy = "Name the image with a `patch`, or set the operator's default.";
      report(
        this.skip(
          state,
          undefined,
          "the images",
          "no field that names one was found, so its operator may choose them",
          remedy,
        ),
      );
    }
    state.patchTo(value, this.rule);
  }

  /** Once all objects are edited: the entries that met no image, and the images that stand where no rule edits them. */
  reportMisses(matched: readonly ObjectState[], report: ReportFinding): void {
    if (this.edits.length === 0 || matched.length === 0) return;
    const { rule } = this;
    const names = [...new Set([...this.seen].map((image) => splitImage(image).name))];
    for (const { name } of this.edits.filter((edit) => !this.used.has(edit))) {
      const present = names.length > 0 ? enumerate(names.map(code), 6) : "none";
      const remedy = `Correct the name, or take the entry out. The objects have ${present}.`;
      const message = `${ruleName(rule, "Rule")} finds no image named ${code(name)}.`;
      report({ check: "no-match", rule, location: rule.location, message, remedy });
    }
    // A bare `redis` is more often a host than an image.
    const isImage = (word: string): boolean =>
      (this.seen.has(word) && /[:/]/.test(word)) ||
      (word.includes("/") && names.includes(splitImage(word).name)) ||
      (looksLikeImage(word) && /^[^/]+\.[^/]+\//.test(word));
    for (const state of matched) {
      for (const { path: spec } of podSpecsOf(state, this.catalog)) {
        for (const { path, value } of SETTINGS.flatMap((field) => findAll(valueAt(state.value, spec) ?? null, field))) {
          const words = typeof value === "string" ? value.split(/[\s=,"']/) : [];
          const stale = words.find((word) => isImage(word) && this.edited(word) !== word);
          if (!stale) continue;
          const why = "it stands in an argument or a variable, from which an operator may pull it later";
          const remedy = "If it is pulled, change it with a `patch`, or through the chart's values.";
          report(this.skip(state, [...spec, ...path], code(stale), why, remedy));
        }
      }
    }
  }

  /** An entry fits the image as the rule found it, or as the entries above left it. */
  private edited(image: string, used?: Set<ImageEdit>): string {
    return this.edits.reduce((current, edit) => {
      if (!edit.fits(image) && !edit.fits(current)) return current;
      used?.add(edit);
      return editImage(current, edit);
    }, image);
  }

  private skip(state: ObjectState, path: Path | undefined, what: string, why: string, remedy: string): RawFinding {
    const { rule } = this;
    const message = `${ruleName(rule, "Rule")} leaves ${what} in ${describeObject(state.manifest)} alone: ${why}.`;
    return { check: "not-edited", object: state.manifest, rule, path, message, remedy };
  }
}

/** As in kustomize, a new tag or digest replaces both of the old ones. */
function editImage(image: string, { newName, newRegistry, newTag, digest }: ImageEdit): string {
  const old = splitImage(image).name;
  const { name, registry, path } = splitImage(newName || old);
  // A registry may have a path of its own, which a second run must not add again.
  const isMoved = newRegistry && !`${registry}/${path}`.startsWith(`${newRegistry}/`);
  const version = (newTag ? `:${newTag}` : "") + (digest ? `@${digest}` : "");
  return (isMoved ? `${newRegistry}/${path}` : newName || name) + (version || image.slice(old.length));
}
