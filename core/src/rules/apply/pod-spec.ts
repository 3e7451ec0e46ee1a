import type { RawFinding } from "../../findings/finding.ts";
import { code, enumerate, ruleName } from "../../findings/words.ts";
import type { KindCatalog } from "../../kinds/catalog.ts";
import { CONTAINER_LISTS } from "../../kinds/images.ts";
import type { KindedObject } from "../../kinds/kind.ts";
import { absentPodTemplates, mayMakePods, missedPodFields, podSpecsOf, refersTo } from "../../kinds/pod-specs.ts";
import { describeObject } from "../../manifest/describe.ts";
import { compileGlob, isGlob } from "../../match/glob.ts";
import { fieldOf, SET_ORDER } from "../../patch/directives.ts";
import type { PatchNote, PatchResult } from "../../patch/result.ts";
import { strategicMerge } from "../../patch/strategic.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { setAt, withoutKey } from "../../value/update.ts";
import { child, equal, isMapping, listAt, type Mapping, mappingAt, textAt, type Value } from "../../value/value.ts";
import type { Rule } from "../model.ts";
import type { ObjectState } from "./state.ts";

const POD = { group: "", kind: "Pod", apiVersion: "v1" };

const STAND_IN = "\0";

const nameOf = (item: Value): string => textAt(item, ["name"]) ?? "";

/** Merges a patch into each pod spec of an object. An operator's mapping gets the fields that it takes. */
export function mergePodSpec(object: KindedObject, patch: Mapping, catalog: KindCatalog): PatchResult<Mapping> {
  let { value } = object;
  const notes: PatchNote[] = [];
  for (const place of podSpecsOf(object, catalog)) {
    const spec = mapContainers(mappingAt(value, place.path) ?? {}, withStandInName);
    const own = Object.entries(patch).flatMap(([field, given]) => {
      const name = place.nameOf ? place.nameOf(field, given) : field;
      return name ? [[name, given] as const] : [];
    });
    const expanded = expand(Object.fromEntries(own), spec);
    const merged = strategicMerge({ ...POD, value: { spec } }, { spec: expanded }, catalog);
    const inObject = (path: Path = []): Path => [...place.path, ...path.slice(1)];
    if (!merged.ok) return { ...merged, path: inObject(merged.path) };
    notes.push(...merged.notes.map((note) => ({ ...note, path: inObject(note.path) })));
    const result = mapContainers(mappingAt(merged.value, ["spec"]) ?? {}, (container, list) =>
      withEveryCopySet(container, listAt(expanded, [list])),
    );
    if (!equal(result, spec)) value = setAt(value, place.path, mapContainers(result, withoutStandInName));
  }
  return { ok: true, value, notes };
}

function mapContainers(spec: Mapping, edit: (container: Mapping, list: string, at: number) => Mapping): Mapping {
  let edited = spec;
  for (const list of CONTAINER_LISTS) {
    for (const [at, container] of listAt(spec, [list]).entries()) {
      const next = isMapping(container) ? edit(container, list, at) : container;
      if (next !== container) edited = setAt(edited, [list, at], next);
    }
  }
  return edited;
}

/** A merge finds a container by its name, which Knative's need not have. */
function withStandInName(container: Mapping, _list: string, at: number): Mapping {
  return container.name === undefined ? { ...container, name: STAND_IN + at } : container;
}

function withoutStandInName(container: Mapping): Mapping {
  return nameOf(container).startsWith(STAND_IN) ? withoutKey(container, "name") : container;
}

/** Of a variable that is listed twice, a merge sets the first, and the container gets the last. */
function withEveryCopySet(container: Mapping, patches: readonly Value[]): Mapping {
  const own = patches.filter((patch) => nameOf(patch) === nameOf(container));
  const names = own.flatMap((patch) => listAt(patch, ["env"]).map(nameOf));
  const env = listAt(container, ["env"]);
  const set = env.map(
    (item) => (names.includes(nameOf(item)) && env.find((first) => nameOf(first) === nameOf(item))) || item,
  );
  return equal(set, env) ? container : { ...container, env: set };
}

/** The plain strategic merge patch that a `podSpec` stands for in one pod. */
function expand(patch: Mapping, spec: Mapping): Mapping {
  const expanded: Record<string, Value> = { ...patch, ...orderOf("imagePullSecrets", patch, spec) };
  for (const list of CONTAINER_LISTS) {
    const [given, existing] = [listAt(patch, [list]), listAt(spec, [list])];
    if (given.length === 0) continue;
    const items = given.flatMap((item) => {
      const fitting = existing.filter((container) => compileGlob(nameOf(item))(nameOf(container)));
      if (!isMapping(item) || (fitting.length === 0 && !isGlob(nameOf(item)))) return [item];
      return fitting.map((container) => ({ ...orderOf("env", item, container), ...item, name: nameOf(container) }));
    });
    if (items.length === 0) delete expanded[list];
    else expanded[list] = items;
    if (items.length > 0 && given.map(nameOf).some(isGlob)) expanded[SET_ORDER + list] ??= existing;
  }
  const [given, existing] = [listAt(patch, ["tolerations"]), listAt(spec, ["tolerations"])];
  if (Array.isArray(patch.tolerations) && !given.some((item) => child(item, "$patch"))) {
    const lacking = given.filter((item, index) =>
      [...existing, ...given.slice(0, index)].every((other) => !equal(tolerated(item), tolerated(other))),
    );
    if (lacking.length === 0) delete expanded.tolerations;
    else expanded.tolerations = [...existing, ...lacking];
  }
  return expanded;
}

/**
 * A merge puts items in the patch's order, and new ones first. Where all of them are there already, that would only
 * restart the pods. And `$(NAME)` is expanded only if that variable comes earlier.
 */
function orderOf(list: string, patch: Mapping, target: Value): Mapping {
  const [given, existing] = [listAt(patch, [list]), listAt(target, [list])];
  const added = given.filter((item) => !existing.some((other) => nameOf(other) === nameOf(item)));
  const staysInOrder =
    (given.length > 1 && added.length === 0) || added.some((item) => existing.some((other) => refersTo(item, other)));
  return staysInOrder && !patch[SET_ORDER + list] ? { [SET_ORDER + list]: [...existing, ...added] } : {};
}

function tolerated(toleration: Value): Value {
  const texts = ["key", "value", "effect"].map((field) => child(toleration, field) ?? "");
  return [...texts, child(toleration, "operator") || "Equal", child(toleration, "tolerationSeconds") ?? null];
}

/** Whether a mapping has one field of a patch already, as it does once a `patch` has set it. */
function isMet(spec: Mapping = {}, field: string, patch: Mapping, catalog: KindCatalog): boolean {
  const merged = mergePodSpec({ ...POD, value: { spec } }, { [field]: patch[field] ?? null }, catalog);
  return field in spec && merged.ok && equal(merged.value.spec, spec);
}

/** What a rule's `podSpec` cannot reach in the objects that it matched. */
export function* podSpecMisses(
  rule: Rule,
  matched: readonly ObjectState[],
  catalog: KindCatalog,
): Iterable<RawFinding> {
  const { podSpec: patch, location } = rule;
  if (!patch || matched.length === 0) return;
  const subject = ruleName(rule, "Rule");
  const globs = CONTAINER_LISTS.flatMap((list) =>
    listAt(patch, [list]).flatMap((item) => (isGlob(nameOf(item)) ? { list, glob: nameOf(item) } : [])),
  );
  const makers = matched.filter((object) => mayMakePods(object, catalog));
  const specs: Mapping[] = [];
  for (const object of makers) {
    const places = podSpecsOf(object, catalog);
    // The rule may have deleted the container that its glob fits.
    for (const value of new Set([object.value, object.unpatched]))
      specs.push(...places.map(({ path }) => mappingAt(value, path) ?? {}));
    const skip = (what: string, why: string, path?: Path): RawFinding => ({
      check: "not-edited",
      object: object.manifest,
      rule,
      path,
      message: `${subject} does not set ${what} for the pods of ${describeObject(object.manifest)}: ${why}.`,
      remedy:
        "Set the operator's own field with a `patch`, or put its CRD in the input, or leave the object out of the rule.",
    });
    const absent = absentPodTemplates(object, catalog);
    for (const path of absent) yield skip("anything", `it has no ${code(formatPath(path))}`);
    for (const { path, fields } of missedPodFields(object, patch, catalog)) {
      const unmet = fields.filter((field) => !path || !isMet(mappingAt(object.value, path), field, patch, catalog));
      if (unmet.length === 0 || (!path && absent.length > 0)) continue;
      const why = path
        ? `${code(formatPath(path))} is not known to pass that on`
        : "no such field is known in this kind";
      yield skip(enumerate(unmet.map((field) => code(fieldOf(field)))), why, path);
    }
    const isOperators = places.some(({ nameOf }) => nameOf?.("containers", null));
    if (isOperators && globs.some(({ list }) => list === "containers"))
      yield skip("`containers` in full", "a glob cannot reach the containers that its operator adds");
  }
  const noMatch = { check: "no-match", rule, location } as const;
  if (makers.length === 0) {
    const message = `${subject} has a \`podSpec\`, but nothing that it matches has pods.`;
    return yield { ...noMatch, message, remedy: "Widen the rule's `match`." };
  }
  for (const { list, glob } of globs) {
    const names = [...new Set(specs.flatMap((spec) => listAt(spec, [list]).map(nameOf)))];
    if (names.some(compileGlob(glob))) continue;
    const present = names.length > 0 ? enumerate(names.map(code), 6) : "none";
    const remedy = `Correct the glob, or take it out. The pods have ${present}.`;
    yield { ...noMatch, message: `${subject} finds no ${code(glob)} among the ${code(list)}.`, remedy };
  }
}
