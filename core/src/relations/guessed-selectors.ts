import { lastKey, type ResourceNode, resourceNodes } from "../kinds/discover.ts";
import type { KindedObject } from "../kinds/kind.ts";
import { orRefusal, Refusal } from "../limits.ts";
import { parseSelector } from "../match/parse-selector.ts";
import {
  labelText,
  type Selector,
  type SelectorRequirement,
  selectorFromMap,
  selectorFromValue,
} from "../match/selector.ts";
import { formatPath, type Path } from "../value/path.ts";
import { child, equal, isList, isMapping, type Mapping, textAt, type Value, valueAt } from "../value/value.ts";
import { NAMESPACE, oneOf, POD, PSEUDO_LABEL } from "./pseudo-labels.ts";
import { textsAt } from "./relation.ts";
import type { Selectable } from "./selectables.ts";

/** What is shaped like a label selector, in a field that no table knows. */
export interface GuessedSelector {
  readonly path: Path;
  readonly alternatives: readonly Selector[];
  readonly guess: SelectorGuess;
}

export interface SelectorGuess {
  /** Equal for selectors that have the same `likelihood`. */
  readonly id: string;
  /** How likely the selector is to be meant for something that it matches, from 0. It is never meant for what gets less. */
  readonly likelihood: (target: Selectable) => number;
}

const SELECTOR_KEY = /_?(label_?)?selectors?$/i;
/** Labels that pick objects, by the last two keys of their path, as in a logging Flow's `select.labels`. */
const PICKING_LABELS = /^(select|match|include|exclude|filter|target|targetRef)\.(source|pod)?labels$|\.appLabel$/i;
/** These select metrics, quota scopes, a generator's parameters, and objects that a kustomize patch meets elsewhere. */
const NOT_ON_OBJECTS =
  /(^|\.)(metric\.selector|scopeSelector|generators\[\d+\]\.selector|target\.(label|annotation)Selector)$/;
/** Calico adds these labels itself, so a term on one is taken to hold. */
const ALWAYS_TRUE_IN_CALICO = /^(all\(\)$|projectcalico\.org\/)/;
const ANY_KIND = /^(|spec|object|resource|workload|instance|target|source|app|application|match|or|member)$/i;

const TYPE_BY_SUBJECT: readonly [RegExp, string][] = [
  [/namespaces?$/i, NAMESPACE],
  [/^(pods?|endpoints?|podAffinityTerm|requiredDuring\w+|topologySpreadConstraints)$/, POD],
  [/(^n|N)odes?(SelectorTerms)?$|^preference$/, "Node.core"],
  [/^services?$/, "Service.core"],
  [/^secrets?$/, "Secret.core"],
  [/^configMaps?$/i, "ConfigMap.core"],
  [/^(storage|volume)$|claim|pvc/i, "PersistentVolume.core"],
];

export function guessSelectors(object: KindedObject, namespace: string): GuessedSelector[] {
  const nodes = resourceNodes(object.value);
  const topLevel = Object.fromEntries(
    Object.entries(object.value).filter(([key]) => key !== "spec" && key !== "status"),
  );
  const found = [{ path: [], value: topLevel }, ...nodes]
    .flatMap(selectorsAt)
    .filter(({ path }) => !NOT_ON_OBJECTS.test(formatPath(path)));
  if (found.length === 0) return [];
  const mayLookElsewhere =
    textAt(object.value, ["metadata", "namespace"]) === undefined ||
    nodes.some(({ value }) => Object.keys(value).some((key) => /namespace/i.test(key)));

  return found.map(({ path, alternatives }) => {
    const subject = subjectOf(path);
    const reach = reachOf(subject, kindsBeside(object.value, path));
    const isSpecific =
      (SELECTOR_KEY.test(lastKey(path)) && lastKey(path).replace(SELECTOR_KEY, "") !== "") || subject === "clusters";
    const singular = subject.toLowerCase().replace(/s$/, "");

    const likelihood = ({ labels, role }: Selectable): number => {
      const kind = labelText(labels, PSEUDO_LABEL.kind) ?? "";
      const group = labelText(labels, PSEUDO_LABEL.group) ?? "";
      if (!mayLookElsewhere && (labelText(labels, PSEUDO_LABEL.namespace) ?? namespace) !== namespace) return 0;
      if (reach.length > 0) return 4;
      // Charts give an object the labels that its selector names.
      if (kind === object.kind && role === "object") return -1;
      // A VMServiceScrape is for Services.
      if (kind && !isSpecific && role !== "children" && object.kind.includes(kind)) return 4;
      if (singular && kind.toLowerCase().includes(singular)) return 4;
      if (group && domainOf(group) === domainOf(object.group)) return 3;
      if (isSpecific && !ANY_KIND.test(subject)) return 0;
      return kind === "Pod" ? 2 : 1;
    };
    const id = JSON.stringify([object.group, object.kind, mayLookElsewhere || namespace, subject, isSpecific, reach]);
    return {
      path,
      alternatives: alternatives.map((selector) => [...selector.map(withoutWildcard), ...reach]),
      guess: { id, likelihood },
    };
  });
}

/** Kyverno's selectors take `*` and `?*` for any value. No real label has such a value. */
function withoutWildcard(term: SelectorRequirement): SelectorRequirement {
  const takesAny = term.operator === "In" && term.values.some((value) => /^\??\*$/.test(value));
  return takesAny ? { key: term.key, operator: "Exists", values: [] } : term;
}

function reachOf(subject: string, kinds: readonly string[]): Selector {
  const type = TYPE_BY_SUBJECT.find(([words]) => words.test(subject))?.[1];
  if (type) return [oneOf(PSEUDO_LABEL.type, [type])];
  return kinds.length > 0 ? [oneOf(PSEUDO_LABEL.kind, kinds)] : [];
}

function selectorsAt({
  path,
  value,
}: Pick<ResourceNode, "path" | "value">): { path: Path; alternatives: Selector[] }[] {
  const isItem = typeof path.at(-1) === "number" && SELECTOR_KEY.test(lastKey(path));
  const found = Object.entries(value).flatMap(([key, field]) => {
    const isNamed = SELECTOR_KEY.test(key) || PICKING_LABELS.test(`${lastKey(path)}.${key}`);
    const items = isNamed && isList(field) ? field : [field];
    const alternatives = items.flatMap((item) => readSelector(item, isNamed)).filter(({ length }) => length > 0);
    return alternatives.length > 0 ? { path: [...path, key], alternatives } : [];
  });
  // The items of a list of selectors are alternatives, and were read with the list.
  const isBare = equal(path, ["spec"]) || (typeof path.at(-1) === "number" && !isItem);
  return isBare && isLabelSelector(value) ? [{ path, alternatives: [selectorFromValue(value)] }, ...found] : found;
}

function isLabelSelector(value: Mapping): boolean {
  return isMapping(child(value, "matchLabels")) || isList(child(value, "matchExpressions"));
}

export function isTextMap(value: Value | undefined): value is Mapping {
  return isMapping(value) && Object.values(value).every((each) => typeof each === "string");
}

/** A `LabelSelector` is known by its shape. The other forms count only under a key that says "selector". */
function readSelector(value: Value, isNamed: boolean): Selector[] {
  if (isMapping(value) && isLabelSelector(value)) return [selectorFromValue(value)];
  if (!isNamed) return [];
  if (typeof value === "string") return value.split("||").flatMap(readExpression);
  return [value, child(value, "labels"), child(value, "match_labels")].filter(isTextMap).map(selectorFromMap);
}

/** kubectl's syntax, and as much of Calico's as translates to it: `app == 'web' && has(tier)`. */
function readExpression(text: string): Selector[] {
  if (!/=|\bhas\(|\bin\b/.test(text)) return [];
  const translated = text
    .split("&&")
    .map((term) => term.trim().replace(/^\(([^()]*)\)$/, "$1"))
    .filter((term) => !ALWAYS_TRUE_IN_CALICO.test(term))
    .join(",")
    .replace(/\bhas\(([^()]*)\)/g, "$1")
    .replace(/\bnot in\b/g, "notin")
    .replace(/["']/g, "")
    .replaceAll("{", "(")
    .replaceAll("}", ")");
  const selector = orRefusal(() => parseSelector(translated, "labels"));
  return selector instanceof Refusal ? [] : [selector];
}

/** What a selector is for, as its key says (`podSelector`), or else the key above it (`pods.selector`). */
function subjectOf(path: Path): string {
  const [own = "", ...above] = path.filter((step) => typeof step === "string").toReversed();
  const [parent = "", grandparent = ""] = above;
  const claim = parent === "spec" && /claim|pvc/i.test(grandparent) ? grandparent : undefined;
  return own.replace(SELECTOR_KEY, "") || claim || parent.replace(SELECTOR_KEY, "");
}

/** The kinds that a selector is limited to, as in Kyverno's `resources` and Envoy Gateway's `targetSelectors`. */
function kindsBeside(object: Mapping, path: Path): string[] {
  const selector = valueAt(object, path);
  const parent = path.length > 1 ? valueAt(object, path.slice(0, -1)) : undefined;
  const bases = [parent, ...(isList(selector) ? selector : [selector])];
  const kinds = bases.flatMap((base) => [textAt(base, ["kind"]) ?? [], textsAt(base, ["kinds"])].flat());
  return kinds.some((kind) => kind.includes("*")) ? [] : kinds.map((kind) => kind.slice(kind.lastIndexOf("/") + 1));
}

/** `grafana.integreatly.org` and `other.integreatly.org` are one project. The groups under `k8s.io` are not. */
function domainOf(group: string): string {
  return group.endsWith("k8s.io") ? group : group.split(".").slice(-2).join(".");
}
