/** kustomize's patches, as overlays apply them to releases and as Flux's post-renderers apply them to a render. */
import { RE2JS, RE2JSException } from "re2js";
import { code } from "../findings/words.ts";
import { createCatalog } from "../kinds/catalog.ts";
import { groupOf, kindId } from "../kinds/kind.ts";
import { RESOURCES } from "../kinds/resources.ts";
import { Refusal } from "../limits.ts";
import { splitDocuments } from "../manifest/split.ts";
import { parseSelector } from "../match/parse-selector.ts";
import { matchesSelector } from "../match/selector.ts";
import { applyJsonPatch } from "../patch/json-patch.ts";
import { strategicMerge } from "../patch/strategic.ts";
import { memoize } from "../value/memoize.ts";
import { removeAt, setAt, withoutKey } from "../value/update.ts";
import {
  child,
  equal,
  isList,
  isMapping,
  type List,
  type Mapping,
  mappingAt,
  textAt,
  type Value,
} from "../value/value.ts";
import { asKustomizeReads } from "../yaml/kustomize-typing.ts";
import { readDocument } from "../yaml/read.ts";

export interface Patch {
  /** A strategic merge, or JSON Patch operations. */
  readonly body: Mapping | List;
  /** Without one, a merge names its own object. */
  readonly target: Mapping | undefined;
}

/** kustomize knows no CRD's schema, so it replaces the lists of custom kinds whole. */
const NO_CRDS = createCatalog([], []);

const ANNOTATIONS = ["metadata", "annotations"];

/** The patches in a text. Throws a `Refusal`. */
export function parsePatches(text: string, target: Mapping | undefined): Patch[] {
  return [...splitDocuments(text)].flatMap((part) => {
    const document = readDocument(part);
    // kustomize reads a JSON patch as kubectl would.
    const body = isList(document.value) ? document.value : asKustomizeReads(document).value;
    if (body === null) return [];
    if (isMapping(body) || (isList(body) && target)) return { body, target };
    throw new Refusal("A patch is neither a strategic merge, nor a JSON patch with a target");
  });
}

/** `formerly` is the object before each time that kustomize renamed or moved it, since a patch finds it by those names too. */
export function selects(patch: Patch, object: Mapping, formerly: readonly Mapping[] = []): boolean {
  return matcherOf(patch)(object, formerly);
}

/** kustomize fails on a patch that has no target, and whose object is not there. */
export function describeMiss({ body }: Patch): string {
  const { kind, name, namespace } = identityOf(body);
  return `There is no ${textAt(body, ["apiVersion"])} ${kind} ${code(name ?? "")} in the namespace ${code(namespace ?? "")} to patch.`;
}

type Matcher = (object: Mapping, formerly: readonly Mapping[]) => boolean;

const matcherOf = memoize(({ body, target }: Patch): Matcher => {
  if (target) return targetMatcher(target);
  const { namespace, ...wanted } = identityOf(body);
  const isClusterWide =
    RESOURCES.get(kindId({ kind: wanted.kind ?? "", group: wanted.group ?? "" }))?.namespaced === false;
  const isSame = ({ namespace: own, ...identity }: Record<string, string>): boolean =>
    equal(identity, wanted) && (isClusterWide || own === namespace);
  return (object, formerly) => [object, ...formerly].map(identityOf).some(isSame);
});

/** Each field may fit the object as it is, or as it first was: `Select` in kustomize's api/resmap. */
function targetMatcher(target: Mapping): Matcher {
  const tests = Object.keys(identityOf(null)).flatMap((field) => {
    const pattern = textAt(target, [field]);
    return pattern ? { field, test: wholeMatch(pattern) } : [];
  });
  const [labels = [], annotations = []] = ["labelSelector", "annotationSelector"].map((field) => {
    const text = textAt(target, [field])?.trim();
    return text ? parseSelector(text) : [];
  });
  return (object, [first = object]) => {
    const identities = [object, first].map(identityOf);
    return (
      tests.every(({ field, test }) => identities.some((identity) => test(identity[field] ?? ""))) &&
      matchesSelector(labels, mappingAt(object, ["metadata", "labels"])) &&
      matchesSelector(annotations, mappingAt(object, ANNOTATIONS))
    );
  };
}

function identityOf(object: Value): Record<string, string> {
  const apiVersion = textAt(object, ["apiVersion"]) ?? "";
  return {
    kind: textAt(object, ["kind"]) ?? "",
    group: groupOf(apiVersion),
    version: apiVersion.slice(apiVersion.indexOf("/") + 1),
    name: textAt(object, ["metadata", "name"]) ?? "",
    namespace: textAt(object, ["metadata", "namespace"]) || "default",
  };
}

function wholeMatch(pattern: string): (text: string) => boolean {
  if (/^[\w-]+$/.test(pattern)) return (text) => text === pattern;
  try {
    const compiled = RE2JS.compile(pattern);
    return (text) => compiled.matches(text);
  } catch (error) {
    throw error instanceof RE2JSException
      ? new Refusal(`A patch's target is not a regular expression: ${pattern}`)
      : error;
  }
}

/** Undefined if the patch deletes the object. Throws a `Refusal` where kustomize would fail. */
export function applyPatch({ body }: Patch, object: Mapping): Mapping | undefined {
  if (isList(body)) return applyOperations(body, object);
  if (body.$patch === "delete") return undefined;
  const [apiVersion = "", kind = ""] = [textAt(object, ["apiVersion"]), textAt(object, ["kind"])];
  const withoutIdentity = ["name", "namespace"].reduce(
    (patch, field) => removeAt(patch, ["metadata", field]),
    withoutKey(withoutKey(body, "apiVersion"), "kind"),
  );
  const result = strategicMerge(
    { apiVersion, group: groupOf(apiVersion), kind, value: object },
    withoutIdentity,
    NO_CRDS,
  );
  if (!result.ok) throw new Refusal(result.message);
  return result.value;
}

/** kustomize is more lenient than RFC 6902: an object always has annotations, and an absent key counts as null. */
function applyOperations(operations: List, object: Mapping): Mapping {
  const hasAnnotations = mappingAt(object, ANNOTATIONS) !== undefined;
  const patched = operations.reduce<Value>(
    (value, operation) => {
      const result = applyJsonPatch(value, [operation]);
      if (result.ok) return result.value;
      const op = child(operation, "op");
      const isLenient = op === "replace" || (op === "test" && child(operation, "value") === null);
      const retry = (other: string) => applyJsonPatch(value, [setAt(operation, ["op"], other)]);
      const added = isLenient && !retry("remove").ok ? retry("add") : undefined;
      if (!added?.ok) throw new Refusal(result.message.replace(/^Operation 1/, "An operation"));
      return op === "test" ? value : added.value;
    },
    hasAnnotations ? object : setAt(object, ANNOTATIONS, {}),
  );
  if (!isMapping(patched)) throw new Refusal("A JSON patch leaves no object");
  const isUnused = !hasAnnotations && Object.keys(mappingAt(patched, ANNOTATIONS) ?? {}).length === 0;
  return isUnused ? removeAt(patched, ANNOTATIONS) : patched;
}
