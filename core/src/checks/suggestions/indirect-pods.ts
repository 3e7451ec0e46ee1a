import { code, ruleName } from "../../findings/words.ts";
import { kindId } from "../../kinds/kind.ts";
import { describeObject, refOf } from "../../manifest/describe.ts";
import type { Manifest } from "../../manifest/model.ts";
import { didMatch } from "../../rules/outcome.ts";
import { memoize } from "../../value/memoize.ts";
import { formatPath } from "../../value/path.ts";
import { textAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import type { MatchedObject, PlaceSuggestion } from "./suggestion.ts";

/** Some operators take their pods' metadata from the field that serves all their children. */
export function* suggestChildren(object: MatchedObject, { catalog }: CheckContext): Iterable<PlaceSuggestion> {
  const { rule } = object;
  const spec = catalog.knownPlacesOf(object).table?.find(({ reachesPods }) => reachesPods);
  if (!spec || !rule.places.includes("pods") || rule.places.includes("children")) return;
  if (catalog.placesOf(object).some(({ name }) => name === "pods")) return;
  yield {
    topic: `${rule.order} ${kindId(object)}`,
    message:
      `This ${object.kind}'s pods are not edited. They take their metadata from ${code(spec.path)}, ` +
      "which also reaches the other objects that the operator makes.",
    remedy: "Add `children` to the rule's places.",
    path: ["spec"],
    fix: {
      title: `Add children to ${ruleName(rule, "rule")}`,
      file: rule.address.file,
      edits: [{ op: "set", path: [...rule.address.path, "places"], value: [...rule.places, "children"] }],
    },
  };
}

/** Some kinds have a field for their pods' annotations, and none for their labels. */
export function* noteMissingField(object: MatchedObject, { catalog }: CheckContext): Iterable<PlaceSuggestion> {
  const { rule, kind } = object;
  const places = catalog.placesOf(object).filter(({ name, origin }) => name === "pods" && origin === "table");
  const annotations = places[0]?.annotations;
  if (!annotations || !rule.places.includes("pods") || rule.labels.length === 0) return;
  if (catalog.placesOf(object).some(({ name, labels }) => name === "pods" && labels)) return;
  yield {
    topic: `${kindId(object)} labels`,
    message: `The pods of this ${kind} get no labels from the rule. The kind has ${code(formatPath(annotations))}, but no field for pod labels.`,
    remedy: `Label the ${kind} itself, and see in the operator's docs which labels it hands down to its pods.`,
    path: ["spec"],
  };
}

const WORKLOAD_REF = ["spec", "workloadRef"];

const byName = memoize(
  (context: CheckContext) =>
    new Map(
      context.outcomes.map(({ manifest }) => [nameIn(manifest, manifest.kind, manifest.name, context), manifest]),
    ),
);

function nameIn(neighbour: Manifest, kind: string, name: string | null, { namespace }: CheckContext): string {
  return JSON.stringify([neighbour.namespace || namespace || "default", kind, name]);
}

/** A Rollout with `workloadRef` has no template of its own. */
export function* suggestReferencedWorkload(object: MatchedObject, context: CheckContext): Iterable<PlaceSuggestion> {
  const { rule, manifest, value } = object;
  const kind = textAt(value, [...WORKLOAD_REF, "kind"]);
  const name = textAt(value, [...WORKLOAD_REF, "name"]);
  if (kindId(object) !== "Rollout.argoproj.io" || !kind || !name || !rule.places.includes("pods")) return;
  const workload = byName(context).get(nameIn(manifest, kind, name, context));
  if (workload && context.usage.some((usage) => usage.rule === rule && didMatch(usage, workload))) return;
  const source = workload
    ? `${describeObject(workload)}, which the rule does not match`
    : `${kind} ${name}, which is outside the input`;
  yield {
    message: `This Rollout's pods are not edited. They come from ${source}.`,
    remedy: workload ? `Let the rule match that ${kind} too.` : `Add that ${kind} to the input.`,
    path: WORKLOAD_REF,
    related: workload && [refOf(workload)],
  };
}
