import { child, isList, isMapping, type Mapping, mappingAt, type Value, valueAt } from "../../value/value.ts";
import { keyName, mergeValues, type ValuesKey } from "../values-tree.ts";
import { type Chart, chartsIn, defaultsOf, ownDefaultsOf } from "./chart-files.ts";
import { commentedKeys } from "./commented-keys.ts";
import { ANY_KEY, valuesReadBy } from "./references.ts";
import { schemaRefuses } from "./schema.ts";

/** A values key that may take a map of labels or annotations. */
export interface Candidate {
  readonly key: ValuesKey;
  /** Whether the values show it as a mapping. Other candidates are likelier to upset a render. */
  readonly declared: boolean;
  readonly holds: readonly string[];
  readonly removable: readonly string[];
  /** The templates that read it, by their path in their chart. */
  readonly readIn: readonly string[];
  /** Set once the render has failed with two entries under it. Charts that misindent a key still take one. */
  readonly oneEntry?: true;
}

const METADATA_NAME = /[lL]abels(?![a-z])|[aA]nnotation(s(?![a-z])|$)/;
const SELECTING_NAME = /^matchLabels$/;

/** Keys that take part of an object, and where the metadata stands in that part. */
const HOLDERS: readonly (readonly [RegExp, ValuesKey])[] = [
  [/metadata$|[a-z]Meta$/i, []],
  [/^(merge|overrides?|podTemplate|template)$/, ["metadata"]],
];

/** `further` names keys to try beyond those that the chart's values, comments and templates mention. */
export function findCandidates(chart: Chart, userValues: Mapping, further: readonly ValuesKey[] = []): Candidate[] {
  const values = mergeValues(defaultsOf(chart), userValues);
  const ownDefaults = ownDefaultsOf(chart);
  const charts = chartsIn(chart);
  const mentions = new Map<string, { key: ValuesKey; readIn: Set<string> }>();
  const mention = (mentioned: ValuesKey, template?: string): void => {
    for (const key of mapsAt(mentioned, values)) {
      const known = mentions.get(keyName(key)) ?? { key, readIn: new Set() };
      if (template) known.readIn.add(template);
      mentions.set(keyName(key), known);
    }
  };

  for (const key of [...keysIn(values), ...further]) mention(key);
  for (const { chart: part, scope } of charts) {
    const inScope = (key: ValuesKey): ValuesKey => (key[0] === "global" ? key : [...scope, ...key]);
    for (const key of commentedKeys(part.valuesText, ownDefaultsOf(part))) mention(inScope(key));
    for (const [path, text] of part.templates) {
      for (const key of valuesReadBy(text).flatMap((read) => expand(inScope(read), values))) mention(key, path);
    }
  }

  const isRefused = (key: ValuesKey): boolean =>
    charts.some(
      ({ chart: part, scope }) =>
        scope.every((step, depth) => step === key[depth]) && schemaRefuses(part.schema, key.slice(scope.length)),
    );
  const isInsideAnother = (key: ValuesKey): boolean =>
    key.some((_, depth) => mentions.has(keyName(key.slice(0, depth))));
  const inSubchart = (key: ValuesKey): boolean => chart.subcharts.some(({ name }) => name === key[0]);
  return [...mentions.values()]
    .filter(({ key }) => !isRefused(key) && !isInsideAnother(key))
    .map(({ key, readIn }) => ({
      key,
      declared: isMapping(valueAt(values, key)),
      holds: Object.keys(mappingAt(values, key) ?? {}),
      // Whether `null` gets through to a subchart or to a global depends on the version of Helm.
      removable: key[0] === "global" || inSubchart(key) ? [] : Object.keys(mappingAt(ownDefaults, key) ?? {}),
      readIn: [...readIn],
    }));
}

function keysIn(values: Mapping, parent: ValuesKey = []): ValuesKey[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const key = [...parent, name];
    return [key, ...(isMapping(value) ? keysIn(value, key) : [])];
  });
}

function expand(key: ValuesKey, values: Mapping): ValuesKey[] {
  const depth = key.indexOf(ANY_KEY);
  if (depth === -1) return [key];
  return Object.entries(mappingAt(values, key.slice(0, depth)) ?? {})
    .filter(([, value]) => isMapping(value))
    .flatMap(([name]) => expand(key.with(depth, name), values));
}

/** The maps that a key's name promises, as far as the values leave room for them. */
function mapsAt(key: ValuesKey, values: Mapping): ValuesKey[] {
  const name = key.at(-1) ?? "";
  const value = valueAt(values, key);
  if (METADATA_NAME.test(name) && !SELECTING_NAME.test(name)) {
    const components = isMapping(value) ? Object.keys(value).filter((inner) => isMapping(child(value, inner))) : [];
    if (components.length > 0) return components.map((component) => [...key, component]);
    return takesMap(key, values) ? [key] : [];
  }
  const [, inside] = HOLDERS.find(([pattern]) => pattern.test(name)) ?? [];
  if (!inside || value === undefined) return [];
  return ["labels", "annotations"].map((field) => [...key, ...inside, field]).filter((map) => takesMap(map, values));
}

/** A map would wipe out text, a list or a switch that is there. Charts do write `[]` and `""` for an empty map. */
function takesMap(key: ValuesKey, values: Mapping): boolean {
  const isOpen = (value: Value | undefined): boolean => value == null || isMapping(value);
  const value = valueAt(values, key);
  const isEmpty = value === "" || (isList(value) && value.length === 0);
  return (isOpen(value) || isEmpty) && key.every((_, depth) => isOpen(valueAt(values, key.slice(0, depth))));
}
