import fc from "fast-check";
import { expect, test } from "vitest";
import { object, rules, workload } from "../../test/objects.ts";
import { seeded } from "../../test/seed.ts";
import { createRunCache, run } from "./run.ts";

const inner = JSON.stringify(workload("Deployment", "inner"));
const text = [
  workload("Deployment", "web"),
  workload("StatefulSet", "db"),
  object("v1 Service web", "spec: { selector: { app: web }, ports: [{ port: 80 }] }"),
  object("v1 ConfigMap held", `data: { a.yaml: ${inner} }`),
].join("");

const RULES = [
  "labels: { team: a }",
  "labels: { team: b, tier: c }",
  "labels: { tier: c, team: b }",
  "match: { names: web }, labels: { team: null }",
  "match: { labels: team=a }, annotations: { a: { append: b } }",
  "places: [pods, selectors], labels: { app: { renameFrom: team } , zone: a }",
  "match: { kinds: Deployment }, embedded: true, labels: { deep: a }",
  "match: { kinds: Deployment }, patch: { spec: { replicas: 1 } }",
  "match: { kinds: Deployment }, patch: { spec: { replicas: '1' } }",
  "podSpec: { containers: [{ name: first, image: a }] }",
  "images: [{ name: '*', newTag: b }]",
  "match: { names: none }, labels: { team: a }",
  "require: { labels: { team: a } }",
];

test("a run that starts from an earlier one's work gives what a fresh run gives", () => {
  const edit = fc.tuple(
    fc.nat(3),
    fc.array(fc.constantFrom(...RULES), { maxLength: 2 }),
    fc.constantFrom("a", "a", "b"),
  );
  const told = (result) => [
    result.output(),
    result.findings(),
    result.outcomes.map(({ changes }) => changes),
    result.usage.map(({ rule, matched }) => [rule, matched.map(({ name }) => name)]),
  ];
  fc.assert(
    fc.property(fc.array(edit, { minLength: 3, maxLength: 6 }), (edits) => {
      const cache = createRunCache();
      let list = RULES.slice(0, 1);
      const pairs = edits.map(([kept, added, namespace]) => {
        list = [...list.slice(0, kept), ...added];
        const request = { files: [{ name: "in.yaml", text }], rules: [rules(...list)], namespace };
        return [run(request, cache), run(request)];
      });
      // Only now, so that a later run which changed an earlier one's objects shows.
      for (const [cached, fresh] of pairs) expect(told(cached)).toEqual(told(fresh));
    }),
    seeded(40),
  );
});
