import { child, isList, isMapping, type Mapping, mappingAt, textAt, type Value, valueAt } from "../../value/value.ts";
import { keyName, mergeValues, type ValuesKey } from "../values-tree.ts";
import { type Chart, chartsIn, defaultsOf, inScope, ownDefaultsOf } from "./chart-files.ts";
import { commentedKeys } from "./commented-keys.ts";
import { schemaRefuses } from "./schema.ts";
import { findUsage, type Usage } from "./usage.ts";

/** A values key that may take a map of labels or annotations. */
export interface Candidate {
  readonly key: ValuesKey;
  /** Whether the values show it as a mapping. Other candidates are likelier to upset a render. */
  readonly declared: boolean;
  readonly holds: readonly string[];
  readonly removable: readonly string[];
  /** Entries that a template reads by name, so that they may go where no marker does. */
  readonly singledOut: readonly string[];
  /** The templates that read it, by their path in their chart. */
  readonly readIn: readonly string[];
  /** Set once the render has failed with two entries under it. Charts that misindent a key still take one. */
  readonly oneEntry?: true;
  /** Set once the schema has refused its markers, as one does that knows what a label's value looks like. */
  readonly plainValues?: true;
  /** For a key that takes its entries as YAML text: the text that it has, and whether that is the user's. */
  readonly text?: { readonly present: string; readonly isUsers: boolean };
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
  const mention = (maps: readonly ValuesKey[], template?: string): void => {
    for (const key of maps) {
      const known = mentions.get(keyName(key)) ?? { key, readIn: new Set() };
      if (template) known.readIn.add(template);
      mentions.set(keyName(key), known);
    }
  };

  for (const key of [...keysIn(values), ...further]) mention(mapsAt(key, values));
  for (const { chart: part, scope } of charts) {
    for (const key of commentedKeys(part.valuesText, ownDefaultsOf(part))) mention(mapsAt(inScope(scope, key), values));
  }
  const usage = findUsage(chart, values);
  for (const { key, use, template } of usage.references) {
    if (use === "read") mention(mapsAt(key, values), template);
    if (use === "metadata" && valueAt(values, key) !== undefined) mention(mapsInside(key, values), template);
    if (use === "entries" && mayHoldEntries(key, values, usage)) mention([key], template);
  }

  const textOf = (key: ValuesKey): Candidate["text"] => {
    const present = textAt(values, key) ?? "";
    const isPrintedAsIs = usage.isUsed(key, "entries") && !usage.isUsed(key, "mapping") && !mappingAt(values, key);
    return present || isPrintedAsIs ? { present, isUsers: Boolean(textAt(userValues, key)) } : undefined;
  };
  const isRefused = (key: ValuesKey): boolean =>
    charts.some(
      ({ chart: part, scope }) =>
        scope.every((step, depth) => step === key[depth]) && schemaRefuses(part.schema, key.slice(scope.length)),
    );
  const isInsideAnother = (key: ValuesKey): boolean =>
    key.some((_, depth) => mentions.has(keyName(key.slice(0, depth))));
  const inSubchart = (key: ValuesKey): boolean => chart.subcharts.some(({ name }) => name === key[0]);
  return [...mentions.values()]
    .filter(({ key }) => (textOf(key) || !isRefused(key)) && !isInsideAnother(key))
    .map(({ key, readIn }) => ({
      key,
      declared: isMapping(valueAt(values, key)),
      holds: Object.keys(mappingAt(values, key) ?? {}),
      // Whether `null` gets through to a subchart or to a global depends on the version of Helm.
      removable: key[0] === "global" || inSubchart(key) ? [] : Object.keys(mappingAt(ownDefaults, key) ?? {}),
      singledOut: usage.singledOut(key),
      readIn: [...readIn],
      text: textOf(key),
    }));
}

/** For a key that a template prints among labels or annotations, whatever its name. A parent of such maps is none. */
function mayHoldEntries(key: ValuesKey, values: Mapping, usage: Usage): boolean {
  const isParent =
    Object.values(mappingAt(values, key) ?? {}).some((inner) => isMapping(inner) || isList(inner)) ||
    usage.singledOut(key).some((name) => METADATA_NAME.test(name));
  return !isParent && (takesMap(key, values) || (textAt(values, key) ?? "").includes(":"));
}

function keysIn(values: Mapping, parent: ValuesKey = []): ValuesKey[] {
  return Object.entries(values).flatMap(([name, value]) => {
    const key = [...parent, name];
    return [key, ...(isMapping(value) ? keysIn(value, key) : [])];
  });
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
  return inside && value !== undefined ? mapsInside([...key, ...inside], values) : [];
}

function mapsInside(metadata: ValuesKey, values: Mapping): ValuesKey[] {
  return ["labels", "annotations"].map((field) => [...metadata, field]).filter((map) => takesMap(map, values));
}

/** A map would wipe out text, a list or a switch that is there. Charts do write `[]` and `""` for an empty map. */
function takesMap(key: ValuesKey, values: Mapping): boolean {
  const isOpen = (value: Value | undefined): boolean => value == null || isMapping(value);
  const value = valueAt(values, key);
  const isEmpty = value === "" || (isList(value) && value.length === 0);
  return (isOpen(value) || isEmpty) && key.every((_, depth) => isOpen(valueAt(values, key.slice(0, depth))));
}
