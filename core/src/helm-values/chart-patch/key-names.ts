import type { Manifest } from "../../manifest/model.ts";
import { isMapping, type Mapping, valueAt } from "../../value/value.ts";
import type { Field, MissedMap } from "./model.ts";

/** The names that a key for some maps may have, from the most conventional, and what its comment says. */
export interface KeyNames {
  readonly paths: readonly (readonly string[])[];
  readonly description: string;
}

export const WORKLOADS = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob"];
export const CRD = "CustomResourceDefinition";
const PLURALS: Partial<Record<string, string>> = { [CRD]: "CRDs", Pod: "pods" };
const SYNONYMS = ["additional", "extra", "custom"];
const MIN_KINDS_OF_COMMON_KEY = 3;

/** The words in the names of template files that tell a kind, and so no component. */
const KIND_WORDS =
  /^(?:_?deploy(?:ment)?s?|dpl|dep|sts|ss|ds|statefulsets?|daemonsets?|svc|sa|cm|pdb|hpa|rbac|templates|crds?)$/i;

const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const camelCase = (words: readonly string[]): string =>
  words
    .map((word, index) =>
      index === 0 ? word.replace(/^[A-Z]+(?![a-z])|^./, (start) => start.toLowerCase()) : capitalized(word),
    )
    .join("");

export const isOwnMetadata = ({ path }: Pick<MissedMap, "path">): boolean =>
  path.length === 2 && path[0] === "metadata";

/** What holds a map: the object's kind, `Pod` for a pod template, or else the kind and the field. */
export function targetKindOf({ object, path }: Pick<MissedMap, "object" | "path">): string {
  if (isOwnMetadata({ path })) return object.kind;
  const field = String(path.slice(0, -1).findLast((step) => typeof step === "string" && step !== "metadata"));
  return /^(?:template|podTemplate|podMetadata)$/.test(field)
    ? "Pod"
    : field === "jobTemplate"
      ? "Job"
      : object.kind + capitalized(field);
}

export function commonNames(field: Field, values: Mapping): KeyNames {
  const paths = ["common", ...SYNONYMS].map((prefix) => [prefix + capitalized(field)]);
  // A chart's own `commonLabels` is most often of no use because it reaches those.
  const limit = field === "labels" && "commonLabels" in values ? ", but not to selectors or claim templates" : "";
  return { paths, description: `${capitalized(field)} to add to all resources${limit}` };
}

export const partialDescription = (field: Field): string =>
  `${capitalized(field)} to add to the resources that no other key reaches`;

/** Whether a key that the chart has reads as one for all of its objects. A plain `labels` may be the workload's alone. */
export function isCommonName(path: readonly string[], kindsReached: number): boolean {
  const prefix =
    /^((?:global\.)?(?:common|global|extra|additional|custom|default)?)(?:Meta)?(?:labels|annotations)$/i.exec(
      path.join("."),
    )?.[1];
  return prefix === "" ? kindsReached >= MIN_KINDS_OF_COMMON_KEY : prefix !== undefined;
}

/** The part of a chart that an object belongs to, going by the name of its template. */
export function componentOf({ source, kind }: Manifest, chartName: string): string[] {
  const file = (source ?? "")
    .replace(/^.*\/templates\//, "")
    .replace(/\.\w+$/, "")
    .replaceAll(`${chartName}-`, "");
  const words = file.split(/[^A-Za-z\d]+/).filter((word) => /^[A-Za-z]/.test(word) && !KIND_WORDS.test(word));
  return [...new Set(words)].filter((word) => word.toLowerCase() !== kind.toLowerCase());
}

/** The mapping of the values that holds a component's keys, or its first word's. Empty if there is none. */
export function sectionOf(component: readonly string[], values: Mapping): readonly string[] {
  const sections = component.length === 0 ? [] : [[camelCase(component)], component, component.slice(0, 1)];
  return sections.find((path) => isMapping(valueAt(values, path))) ?? [];
}

/** For the maps of one target kind, in all of the chart or in one component. A name goes under a mapping that the chart has. */
export function namesFor(field: Field, targetKind: string, component: readonly string[], values: Mapping): KeyNames {
  const plural = PLURALS[targetKind] ?? `${targetKind.replace(/(?<![aeiou])y$/, "ie").replace(/s$/, "se")}s`;
  const subject =
    component.length > 0 ? `${component.join(" ")} ${targetKind === "Pod" ? plural : targetKind}` : plural;
  const description = `${capitalized(field)} to add to the ${subject}`;
  const word = targetKind === CRD ? "crd" : targetKind;
  const isSection = (path: readonly string[]) => isMapping(valueAt(values, path));

  const section = sectionOf(component, values);
  const words =
    section.length === 0
      ? component
      : section.length === 1 && section[0] !== camelCase(component)
        ? component.slice(1)
        : [];
  const own = word === "crd" ? (["crds", "crd"].find((name) => isSection([name])) ?? "crds") : camelCase([word]);
  const isNested = words.length === 0 && word !== "Pod" && (word === "crd" || isSection([...section, own]));
  const flat = (...prefix: string[]) => camelCase([...words, word, ...prefix, field]);
  return {
    description,
    paths: [
      ...(isNested ? [[...section, own, field]] : []),
      [...section, flat()],
      ...SYNONYMS.map((prefix) => [camelCase([...component, word, prefix, field])]),
    ],
  };
}
