import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../test/seed.ts";
import { createCatalog } from "../kinds/catalog.ts";
import { matchesSelector, selectorFromValue } from "../match/selector.ts";
import { compareGraphs } from "./compare.ts";
import { createGraph, graphOptions } from "./selector-graph.ts";

const key = fc.constantFrom("a", "b", "constructor");
const text = fc.constantFrom("x", "y", "");
const labels = fc.dictionary(key, text, { maxKeys: 3 });
const operator = fc.constantFrom("In", "NotIn", "Exists", "DoesNotExist");
const selector = fc.record({
  matchLabels: fc.dictionary(key, text, { maxKeys: 1 }),
  matchExpressions: fc.array(fc.record({ key, operator, values: fc.array(text, { minLength: 1, maxLength: 2 }) }), {
    maxLength: 2,
  }),
});

/** Objects in one of two namespaces, each with something before and, if it changes, after. */
const changing = (part) =>
  fc.array(fc.record({ namespace: fc.constantFrom("one", "two"), before: part, after: fc.option(part) }), {
    maxLength: 6,
  });

test("the indexes find what comparing every selector with every pod finds", () => {
  const agrees = fc.property(changing(labels), changing(selector), (pods, budgets) => {
    const at = (object, side) => object[side] ?? object.before;
    const members = (side) => [
      ...pods.map((pod) => ({
        manifest: { group: "", kind: "Pod" },
        value: { metadata: { namespace: pod.namespace, labels: at(pod, side) } },
      })),
      ...budgets.map((budget) => ({
        manifest: { group: "policy", kind: "PodDisruptionBudget" },
        value: { metadata: { namespace: budget.namespace }, spec: { selector: at(budget, side) } },
      })),
    ];
    const setting = graphOptions([], createCatalog([], []), undefined);
    const selectorChanges = [
      ...compareGraphs(createGraph(members("before"), setting), createGraph(members("after"), setting)),
    ];

    for (const [index, budget] of budgets.entries()) {
      const selects = (side, pod) =>
        pod.namespace === budget.namespace && matchesSelector(selectorFromValue(at(budget, side)), at(pod, side));
      const only = (side, other) => pods.flatMap((pod, n) => (selects(side, pod) && !selects(other, pod) ? [n] : []));
      const flips = selectorChanges.find(({ owner }) => owner === pods.length + index)?.matches;
      expect(flips?.lost.map(({ after }) => after.owner) ?? []).toEqual(only("before", "after"));
      expect(flips?.gained.map(({ after }) => after.owner) ?? []).toEqual(only("after", "before"));
      if (flips?.lost.length) expect(flips.stillMatches(() => true)).toBe(pods.some((pod) => selects("after", pod)));
    }
  });
  fc.assert(agrees, seeded(500));
});
