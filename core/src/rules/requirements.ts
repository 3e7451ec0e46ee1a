import type { PlaceName } from "../kinds/place.ts";
import type { Manifest } from "../manifest/model.ts";
import { POST_RENDER_FILENAME } from "../manifest/objects.ts";
import { dependsOnTemplate } from "../manifest/write-embedded.ts";
import { compileGlob } from "../match/glob.ts";
import { editableSelectors } from "../relations/editable.ts";
import { groupBy } from "../value/maps.ts";
import type { Path } from "../value/path.ts";
import { equal, isMapping, mappingAt, valueAt } from "../value/value.ts";
import { type CurrentObject, placesFor, type RuleContext, textAsTyped } from "./filter.ts";
import type { MetadataField, MetadataRequirement, Rule } from "./model.ts";
import { computedValueOf } from "./operations.ts";
import { didMatch, type Outcome, type RuleUsage } from "./outcome.ts";
import { type RequiredMap, requiredMaps } from "./required-places.ts";

/** `unknown`: only running a template in a ConfigMap tells, or only the operator. */
export type RequirementStatus = "met" | "missing" | "wrong-value" | "forbidden" | "unknown";

/** One requirement, tested on one map of labels or annotations. */
export interface RequirementResult {
  readonly object: Manifest;
  readonly place: PlaceName;
  /** Of the entry, whether or not it is there. */
  readonly path: Path;
  readonly status: RequirementStatus;
  readonly value?: string;
  /** Whether one more rule on the same objects and places would mend it, by giving a default or removing the key. */
  readonly isFixable: boolean;
}

type Verdict = Omit<RequirementResult, "isFixable">;

export interface TestedRequirement {
  readonly rule: Rule;
  readonly requirement: MetadataRequirement;
  readonly results: readonly RequirementResult[];
}

/** Tests each requirement of the rules that ran on what all of the rules left. */
export function testRequirements(
  outcomes: readonly Outcome[],
  usage: readonly RuleUsage[],
  { catalog, namespace }: Pick<RuleContext, "catalog" | "namespace">,
): TestedRequirement[] {
  const policies = usage.filter(({ rule }) => rule.require.length > 0);
  if (policies.length === 0) return [];
  const objects = outcomes.map(currentObject);
  const embedded = outcomes.flatMap((outcome) => outcome.embedded.map(currentObject));
  const byManifest = new Map([...objects, ...embedded].map((object) => [object.manifest, object]));
  const needsSelectors = policies.some(({ rule }) => rule.places.includes("selectors"));
  const selectors = groupBy(
    needsSelectors ? editableSelectors(objects, catalog, namespace) : [],
    ({ owner }) => objects[owner],
  );

  return policies.flatMap(({ rule, matched }) => {
    const tested = matched.flatMap((manifest) => byManifest.get(manifest) ?? []);
    const mapsOf = (object: CurrentObject, field: MetadataField): RequiredMap[] => {
      const own = field === "labels" && rule.places.includes("selectors") ? (selectors.get(object) ?? []) : [];
      return [
        ...requiredMaps(rule, object, field, catalog),
        ...own.map(({ path }) => ({ place: "selectors" as const, path })),
      ];
    };
    return rule.require.map((requirement) => {
      const test = compileRequirement(requirement);
      const { field, key, allowed } = requirement;
      const writers = usage.filter((each) => each.rule[field].some((operation) => compileGlob(operation.key)(key)));
      const isFixable = (object: CurrentObject, map: RequiredMap, { place, path, status }: Verdict): boolean => {
        if (status !== "missing" && status !== "forbidden") return false;
        const isEdited = (target: Path): boolean =>
          placesFor(rule, object, catalog).some((each) => equal(each[field], target)) &&
          [target, target.slice(0, -1)].every((each) => isMapping(valueAt(object.value, each) ?? {}));
        const targets = [path.slice(0, -1), ...(allowed && map.inherited ? [map.inherited] : [])];
        // A rule that already tries this, such as an earlier fix, shows that the map cannot be edited.
        const last = writers.findLast((each) => each.rule.places.includes(place) && didMatch(each, object.manifest));
        const isTried = last?.rule[field].some(
          (each) => each.key === key && each.op === (allowed ? "default" : "remove") && !computedValueOf(each),
        );
        return !isTried && (place === "selectors" || targets.some(isEdited));
      };
      const results = tested.flatMap((object) =>
        mapsOf(object, field).flatMap((map) =>
          test(object, map).map((verdict) => ({ ...verdict, isFixable: isFixable(object, map, verdict) })),
        ),
      );
      return { rule, requirement, results };
    });
  });
}

function currentObject({ manifest, value }: Outcome): CurrentObject {
  return { manifest, value, group: manifest.group, kind: manifest.kind };
}

function compileRequirement({
  key,
  allowed,
}: MetadataRequirement): (object: CurrentObject, map: RequiredMap) => Verdict[] {
  const isKey = compileGlob(key);
  const globs = allowed?.map(compileGlob);
  return (object, { place, path: own, inherited, isUncertain }) => {
    const maps = inherited ? [own, inherited] : [own];
    const isSet = (path: Path): boolean => (valueAt(object.value, path) ?? null) !== null;
    const present = maps
      .flatMap((map) =>
        (globs ? [key] : Object.keys(mappingAt(object.value, map) ?? {}).filter(isKey)).map((each) => [...map, each]),
      )
      .filter((path) => isSet(path) && path.at(-1) !== POST_RENDER_FILENAME);
    const paths = globs ? present.slice(0, 1) : present;
    return (paths.length > 0 ? paths : [[...own, key]]).map((path) => {
      const value = textAsTyped(object, path);
      const verdict = (): RequirementStatus => {
        if (!globs) return present.length > 0 ? "forbidden" : "met";
        if (value === undefined) return "missing";
        return globs.some((matches) => matches(value)) ? "met" : "wrong-value";
      };
      const isOpen =
        isUnknown(object.manifest, path, globs ? value : undefined) || (isUncertain && verdict() !== "met");
      return { object: object.manifest, place, path, status: isOpen ? "unknown" : verdict(), value };
    });
  };
}

function isUnknown({ host, section, root }: Manifest, path: Path, value: string | undefined): boolean {
  if (!host || !section.document || !section.text.includes("{{")) return false;
  return value === undefined
    ? dependsOnTemplate(section.text, section.document, [...root, ...path])
    : value.includes("{{");
}
