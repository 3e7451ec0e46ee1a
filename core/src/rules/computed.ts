import type { RawFinding } from "../findings/finding.ts";
import { code } from "../findings/words.ts";
import type { Place } from "../kinds/place.ts";
import { chartNameOf } from "../manifest/helm-source.ts";
import { compileGlob } from "../match/glob.ts";
import { memoize } from "../value/memoize.ts";
import { listAt, textAt } from "../value/value.ts";
import { type CurrentObject, type RuleContext, releaseOf, textAsTyped, writtenNamespaceOf } from "./filter.ts";
import type { ComputedValue, Rule } from "./model.ts";
import { expand, parseTemplate, type TemplateVariable, type VariableName, variablesOf } from "./template.ts";

/** An entry that an operation leaves alone. It becomes a `not-edited` finding, unless it names another check. */
export interface SkippedEntry extends Pick<RawFinding, "remedy" | "setting"> {
  readonly check?: "limit";
  readonly key: string;
  /** A clause, such as "it has no name". */
  readonly reason: string;
}

/** What variables stand for on one object, by their text. */
export type ObjectVariables = ReadonlyMap<string, string | undefined>;

interface VariableSource {
  read(object: CurrentObject, context: RuleContext, key: string): string | undefined;
  /** What to do where there is no value. */
  missing(variable: TemplateVariable): Omit<SkippedEntry, "key">;
}

const EXCLUDE_IT = "Leave such objects out of the rule.";

/** Rules that each read the last one's result can double a value again and again. No object has room for more. */
const MAX_COMPUTED_LENGTH = 256 * 1024;

const TOO_LONG = {
  check: "limit",
  reason: "its variables come to more than 256 KiB, the limit for all of an object's annotations",
  remedy: "Use shorter values, and see whether the rules build on their own results.",
} as const;

const fromMetadata = (field: "labels" | "annotations"): VariableSource => ({
  read: (object, _, key) => textAsTyped(object, ["metadata", field, key]),
  missing: ({ key }) => ({
    reason: `${code(key)} is not among the object's own ${field}`,
    remedy: `Give it a default in an earlier rule, or match only the objects that have it.`,
  }),
});

const SOURCES: Readonly<Record<VariableName, VariableSource>> = {
  name: {
    read: ({ value, manifest }) => textAt(value, ["metadata", "name"]) || manifest.name || undefined,
    missing: () => ({ reason: "the object has no name", remedy: EXCLUDE_IT }),
  },
  kind: {
    read: ({ kind }) => kind,
    missing: () => ({ reason: "the object's kind is not known", remedy: EXCLUDE_IT }),
  },
  namespace: {
    read: (object, { namespace }) => writtenNamespaceOf(object) ?? namespace,
    missing: () => ({
      reason: "the object names no namespace, and the release namespace is not set",
      remedy: "Set the release namespace.",
      setting: { name: "namespace" },
    }),
  },
  release: {
    read: releaseOf,
    missing: () => ({
      reason: "nothing says which release this is",
      remedy: "Set the release name.",
      setting: { name: "release" },
    }),
  },
  chart: {
    read: ({ manifest }, { release }) =>
      chartNameOf(manifest.host ?? manifest) ?? release.chart?.name ?? labelledChart(manifest.host ?? manifest),
    missing: () => ({
      reason: "nothing says which chart this is",
      remedy: "Give the chart as the input, or a render that has Helm's `# Source:` comments.",
    }),
  },
  labels: fromMetadata("labels"),
  annotations: fromMetadata("annotations"),
  container: {
    read: () => undefined,
    missing: () => ({
      reason: "this place has no containers",
      remedy: "Put the entry in a rule whose only place is `pods`, and leave out objects that list no containers.",
    }),
  },
};

/** Objects from a cluster have no `# Source:`, but most have a label that holds NAME-VERSION. */
function labelledChart({ value }: Pick<CurrentObject, "value">): string | undefined {
  const label = ["helm.sh/chart", "chart"].map((key) => textAt(value, ["metadata", "labels", key])).find(Boolean);
  return label?.replace(/-v?\d+\.\d+\.\d+.*$/, "");
}

export function readVariables(
  variables: readonly TemplateVariable[],
  object: CurrentObject,
  context: RuleContext,
): ObjectVariables {
  const values = new Map<string, string | undefined>();
  for (const { name, key, text } of variables) {
    const value = SOURCES[name].read(object, context, key);
    // In a ConfigMap's template, an action has a value only once that template runs.
    values.set(text, object.manifest.host && value?.includes("{{") ? undefined : value);
  }
  return values;
}

/** The names of the containers that a place's metadata is for. A bare Pod's own metadata counts only if the rule names `pods`. */
export function containersAt({ kind, value }: CurrentObject, place: Place, rule: Rule): string[] {
  const path = place.annotations ?? place.labels ?? [];
  const isPods = place.name === "pods" || (kind === "Pod" && place.name === "object" && rule.places.includes("pods"));
  if (!isPods || path.at(-2) !== "metadata") return [];
  return listAt(value, [...path.slice(0, -2), "spec", "containers"]).flatMap((each) => textAt(each, ["name"]) ?? []);
}

const compile = memoize(({ template, map }: ComputedValue, keyTemplate: string) => {
  const [key, value] = [parseTemplate(keyTemplate), parseTemplate(template)];
  const variables = [...variablesOf(key), ...variablesOf(value)];
  return {
    key,
    value,
    variables,
    isPerContainer: variables.some(({ name }) => name === "container"),
    map: map?.map(([glob, result]) => ({ matches: compileGlob(glob), result })),
  };
});

/** The variables of an entry, in its key and in its value. Throws `Refusal` for a bad one. */
export function variablesOfEntry(key: string, value: ComputedValue): readonly TemplateVariable[] {
  return compile(value, key).variables;
}

interface Entry {
  readonly key: string;
  readonly value: string;
}

/** What an entry comes to on one object: one key, or one for each container. Keys that are not wanted are left out. */
export function computeEntries(
  writtenKey: string,
  computed: ComputedValue,
  target: { readonly variables: ObjectVariables; containers(): readonly string[] },
  isWanted: (key: string) => boolean,
): (Entry | SkippedEntry)[] {
  const compiled = compile(computed, writtenKey);
  const entryFor = (container?: string): Entry | SkippedEntry | [] => {
    const lookUp = ({ name, text }: TemplateVariable) =>
      name === "container" ? container : target.variables.get(text);
    const key = expand(compiled.key, lookUp);
    if (typeof key !== "string") return noValue(writtenKey, key);
    if (!isWanted(key)) return [];
    const lengths = compiled.value.map((part) => (typeof part === "string" ? 0 : (lookUp(part)?.length ?? 0)));
    if (lengths.reduce((sum, length) => sum + length, 0) > MAX_COMPUTED_LENGTH) return { key, ...TOO_LONG };
    const text = expand(compiled.value, lookUp);
    if (typeof text !== "string") return noValue(key, text);
    const value = compiled.map ? compiled.map.find(({ matches }) => matches(text))?.result : text;
    if (value !== undefined) return { key, value };
    const remedy = 'Add it to the map, or end the map with a `"*"` entry for all others.';
    return { key, reason: `the map has no entry for ${code(text)}`, remedy };
  };
  const containers = compiled.isPerContainer ? target.containers() : [];
  return containers.length > 0 ? onePerKey(containers.flatMap(entryFor)) : [entryFor()].flat();
}

function noValue(key: string, variable: TemplateVariable): SkippedEntry {
  const { reason, ...advice } = SOURCES[variable.name].missing(variable);
  return { key, reason: `${code(variable.text)} has no value (${reason})`, ...advice };
}

/** Containers that share a key must agree on its value, or the last one would win in silence. */
function onePerKey(entries: readonly (Entry | SkippedEntry)[]): (Entry | SkippedEntry)[] {
  const byKey = new Map<string, Entry | SkippedEntry>();
  for (const entry of entries) {
    const { key } = entry;
    const other = byKey.get(key);
    if (!other || "reason" in entry) byKey.set(key, entry);
    else if ("value" in other && other.value !== entry.value) {
      const remedy = `Put \`\${container}\` in the key too.`;
      byKey.set(key, { key, reason: "its containers would give it different values", remedy });
    }
  }
  return [...byKey.values()];
}
