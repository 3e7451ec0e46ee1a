import type { Selector } from "../match/selector.ts";
import { mappingAt } from "../value/value.ts";
import { type Effects, everywhere, namespacesBy, type Relation, relation, type Site, textsAt } from "./relation.ts";
import { inNamespace, NAMESPACE, POD } from "./traits.ts";

/** `namespaces` and `namespaceSelector` add up; with neither, a term looks in the pod's own namespace. */
function affinityReach(site: Site): Selector[] {
  const names = textsAt(site.parent, ["namespaces"]);
  const bySelector = namespacesBy("namespaceSelector")(site);
  if (names.length === 0) return bySelector;
  const byName = [...site.selector, inNamespace(...names)];
  return mappingAt(site.parent, ["namespaceSelector"]) ? [byName, ...bySelector] : [byName];
}

function affinity(field: string, part: string, required: Effects, preferred: Effects): Relation[] {
  const terms: [string, Effects][] = [
    [`spec.affinity.${field}.requiredDuringSchedulingIgnoredDuringExecution[]`, required],
    [`spec.affinity.${field}.preferredDuringSchedulingIgnoredDuringExecution[].podAffinityTerm`, preferred],
  ];
  return terms.flatMap(([term, effects]) => [
    relation(`${term}.labelSelector`, { selects: POD, reach: affinityReach, part, effects }),
    relation(`${term}.namespaceSelector`, {
      selects: NAMESPACE,
      reach: everywhere,
      part,
      effects: { lost: "The scheduler would overlook the pods there.", gained: "The pods there would count too." },
    }),
  ]);
}

const TOGETHER: Effects = {
  lost: "The scheduler would no longer place them together.",
  gained: "The scheduler would count those pods as company too.",
};
const APART: Effects = {
  lost: "The scheduler would no longer keep them apart.",
  gained: "The scheduler would try to keep them apart.",
};

/** Selectors in any pod template, with paths from the template. */
export const POD_RELATIONS: readonly Relation[] = [
  ...affinity(
    "podAffinity",
    "The pod affinity of",
    { ...TOGETHER, emptied: "With no pod to be placed beside, its pods would stay pending." },
    TOGETHER,
  ),
  ...affinity(
    "podAntiAffinity",
    "The pod anti-affinity of",
    { ...APART, gained: "They could not be placed together, so pods may stay pending." },
    APART,
  ),
  relation("spec.topologySpreadConstraints[].labelSelector", {
    selects: POD,
    part: "A spread constraint of",
    effects: {
      lost: "Those pods would no longer count when its pods are spread.",
      emptied: "Its pods would no longer be spread.",
      gained: "Those pods would count when its pods are spread, and skew the result.",
    },
  }),
];
