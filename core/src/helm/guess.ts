import type { Catalog } from "../kinds/catalog.ts";
import type { Input, Manifest } from "../manifest/model.ts";
import type { MetadataField } from "../rules/model.ts";
import { textAt } from "../value/value.ts";
import type { BoundKey, Site } from "./choose/bound-key.ts";
import type { Candidate } from "./probe/candidates.ts";
import { isFromCrdsFolder, sourceInChart, subchartPath } from "./source.ts";

/** Words by which a key's name says that it is for everything. */
const GENERAL_WORDS = new Set(["global", "common", "additional", "extra", "custom", "meta"]);
const POD_WORDS = new Set(["pod", "pods"]);
const FILLER_WORDS = new Set(["template", "metadata", "spec", "merge"]);
const SHORT_KINDS = new Map([
  ["crd", "customresourcedefinition"],
  ["crds", "customresourcedefinition"],
  ["pdb", "poddisruptionbudget"],
  ["hpa", "horizontalpodautoscaler"],
  ["autoscaling", "horizontalpodautoscaler"],
]);
const LONG_RUNNING = new Set(["Deployment", "StatefulSet", "DaemonSet"]);
const MOST_WORDS_IN_A_KIND = 3;

/** What a key's name says. */
interface Reading {
  readonly field: MetadataField;
  readonly general: boolean;
  readonly pods: boolean;
  /** In lower case. */
  readonly kind: string | undefined;
  /** The other words, which should name a component. */
  readonly component: readonly string[];
}

/** Guesses from its name alone what each key reaches. It is often right and sometimes not, so it makes only a draft. */
export function guessKeys(candidates: readonly Candidate[], input: Input, catalog: Catalog): BoundKey[] {
  const objects = input.objects.filter((object) => !isFromCrdsFolder(object));
  const kinds = new Set(objects.map(({ kind }) => kind.toLowerCase()));
  const scopeOf = (object: Manifest): string[] => subchartPath(sourceInChart(object));
  const scopes = [...new Map(objects.map((object) => [scopeOf(object).join(), scopeOf(object)])).values()];
  const deepestFirst = scopes.sort((a, b) => b.length - a.length);

  return candidates.map(({ key, holds, removable }) => {
    const scope = deepestFirst.find((steps) => steps.every((step, depth) => step === key[depth])) ?? [];
    const inScope = objects.filter((object) => key[0] === "global" || scopeOf(object).join() === scope.join());
    const reading = readName(key.slice(scope.length), kinds);
    const sites = reading ? inScope.flatMap((object) => sitesIn(object, reading, catalog)) : [];
    return { key, holds, removable, sites };
  });
}

function readName(key: readonly string[], kinds: ReadonlySet<string>): Reading | undefined {
  const all = key.flatMap((step) => step.split(/(?<=[a-z])(?=[A-Z])|[-_]/)).map((word) => word.toLowerCase());
  const field = all.findLast((word) => word === "labels" || word === "annotations");
  if (!field) return undefined;
  const words = all.filter((word) => word !== field);
  const kind = takeKind(words, kinds);
  return {
    field,
    kind,
    general: words.some((word) => GENERAL_WORDS.has(word)),
    pods: words.some((word) => POD_WORDS.has(word)),
    component: words.filter((word) => ![GENERAL_WORDS, POD_WORDS, FILLER_WORDS].some((known) => known.has(word))),
  };
}

/** Takes out the longest run of words that spells a kind. A lone "pod" means pod templates, not the kind. */
function takeKind(words: string[], kinds: ReadonlySet<string>): string | undefined {
  for (let length = MOST_WORDS_IN_A_KIND; length > 0; length--) {
    for (let start = words.length - length; start >= 0; start--) {
      const spelled = words.slice(start, start + length).join("");
      const kind = SHORT_KINDS.get(spelled) ?? spelled;
      if (!kinds.has(kind) || POD_WORDS.has(kind)) continue;
      words.splice(start, length);
      return kind;
    }
  }
  return undefined;
}

function sitesIn(object: Manifest, { field, general, pods, kind, component }: Reading, catalog: Catalog): Site[] {
  const label = textAt(object.value, ["metadata", "labels", "app.kubernetes.io/component"]);
  const description = `${sourceInChart(object)} ${object.name} ${label ?? ""}`.toLowerCase();
  if (!component.every((word) => description.includes(word))) return [];
  if (kind !== undefined && kind !== object.kind.toLowerCase()) return [];

  const isForAll = general && !pods && kind === undefined;
  if (kind === undefined && !isForAll && !LONG_RUNNING.has(object.kind) && !(pods && component.length > 0)) return [];
  const own = pods ? [] : [["metadata", field]];
  const reachesPods = pods || (isForAll && field === "labels");
  const templates = reachesPods ? catalog.podTemplatesOf(object).filter(({ length }) => length > 0) : [];
  return [...own, ...templates.map((template) => [...template, "metadata", field])].map((path) => ({ object, path }));
}
