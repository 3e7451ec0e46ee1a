import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { formatYaml } from "#core/yaml/format.ts";
import { seeded } from "../../core/test/seed.ts";
import { errorsFor } from "../../core/test/server-cases.ts";
import { stamp } from "../../core/test/support.ts";
import { ruleSetFor } from "./rule-sets.ts";
import { askServer, classOf, hasApiServer } from "./server.ts";
import { NAME, workload } from "./workloads.ts";

const { seed, numRuns } = seeded(150);
const timeout = 300_000 + numRuns * 1000;

const scenario = workload.chain((object) =>
  fc.record({
    object: fc.constant(object),
    rules: ruleSetFor(String(object.kind)),
    firstInstall: fc.constantFrom(false, false, false, true),
    serverSide: fc.constantFrom(false, false, true),
  }),
);

describe.skipIf(!hasApiServer())("against kube-apiserver", () => {
  it(`gives the server's verdict on ${numRuns} generated rule sets, seed ${seed}`, { timeout }, async () => {
    const cases = fc.sample(scenario, { seed, numRuns }).map(({ object, rules, firstInstall, serverSide }, index) => {
      const id = `case-${index}`;
      const input = formatYaml(object).replaceAll(NAME, id);
      const ruleFile = formatYaml(rules);
      const after = stamp(input, ruleFile).output;
      return { id, context: null, before: firstInstall ? null : input, after, serverSide, input, ruleFile };
    });
    const answers = await askServer(cases);

    const disagreements = cases.flatMap((sample) => {
      const answer = answers.get(sample.id);
      const expected = classOf(answer);
      const rules = [sample.ruleFile];
      const ways = {
        "by rules": errorsFor(sample, { rules, against: undefined }, sample.input),
        "as two manifests": errorsFor(sample),
        ...(sample.before && {
          "against the live object": errorsFor(sample, { against: JSON.stringify(answer.live) }),
        }),
      };
      return Object.entries(ways)
        .filter(([, errors]) => (expected ? !errors.some(({ check }) => check === expected) : errors.length > 0))
        .map(([way, errors]) => ({
          way,
          ...sample,
          expected,
          server: answer.message,
          ours: errors.map((e) => e.message),
        }));
    });
    expect(disagreements).toEqual([]);
    expect(cases.filter(({ id, before }) => before && !answers.get(id).live)).toEqual([]);
    expect(new Set([...answers.values()].map(classOf))).toEqual(
      new Set([null, "immutable", "selector-mismatch", "invalid-metadata"]),
    );
  });

  it("finds the size limit to the byte, whatever a manifest holds", { timeout }, async () => {
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom(...'<>&"\\\n\t\b\u0001\u007f\u2028é€😀'), fc.constant("a")),
    });
    const scalar = fc.oneof(text, fc.integer(), fc.constantFrom(null, true, 0.5, 1e21, 1.5e-7, 2n ** 62n + 1n));
    const contents = fc.record({
      free: fc.dictionary(
        text,
        fc.oneof(
          scalar,
          fc.array(
            scalar.filter((item) => item !== null),
            { maxLength: 3 },
          ),
        ),
      ),
      annotations: fc.dictionary(fc.constantFrom("a", "example.com/b"), fc.oneof(text, fc.constant(null))),
      scope: fc.constantFrom("Namespaced", "Cluster"),
      namespace: fc.constantFrom({}, { namespace: "default" }),
    });

    const cases = fc.sample(contents, { seed, numRuns: Math.ceil(numRuns / 25) }).flatMap((sample, index) =>
      [0, 1].map((over) => {
        const { free, annotations, scope, namespace } = sample;
        const id = `size-${2 * index + over}`;
        const padded = (length: number) => ({
          id,
          context: freeFormCrd(scope),
          before: null,
          after: formatYaml({
            apiVersion: "example.com/v1",
            kind: scope,
            metadata: { name: id, ...namespace, annotations },
            spec: { ...free, padding: `@@FILL:x:${length}@@` },
          }),
        });
        const [error] = errorsFor(padded(300_000));
        const excess = Number(/comes to (\d+) bytes/.exec(error.message)[1]) - 262_144;
        return { ...padded(300_000 - excess + over), over };
      }),
    );
    const answers = await askServer(cases);
    for (const sample of cases) {
      expect(classOf(answers.get(sample.id)), sample.after).toBe(sample.over ? "too-large" : null);
      expect(errorsFor(sample)).toHaveLength(sample.over);
    }
  });
});

function freeFormCrd(scope: string): string {
  const plural = `${scope.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return formatYaml({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.example.com` },
    spec: {
      group: "example.com",
      scope,
      names: { plural, kind: scope },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  });
}
