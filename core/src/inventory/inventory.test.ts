import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "../../test/seed.ts";
import { createRunCache, run } from "../run/run.ts";
import { inventory } from "./inventory.ts";
import { metadataOf } from "./rows.ts";
import { findSimilar } from "./similar.ts";

const text = `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { app: web, team: shop, version: 1.10, gone: null } }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web, team: Shop } }
    spec: { nodeSelector: { team: shop }, containers: [{ name: web, image: web }] }
---
apiVersion: v1
kind: Service
metadata: { name: web, labels: { Team: shop, scrape: "yes" } }
spec: { selector: { app: web } }
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: { name: web }
spec: { selector: { matchExpressions: [{ key: scrape, operator: Exists }] } }
`;
const files = [{ name: "in.yaml", text }];
const find = (keys, key, place) => keys.find((each) => each.key === key && each.place === place);

describe("the inventory", () => {
  const { keys, findings } = inventory({ files });

  test("counts each key by place, with similar keys and pods that disagree", () => {
    expect(findings).toEqual([]);
    expect(find(keys, "team", "pods")).toEqual({
      ...{ field: "labels", key: "team", place: "pods", count: 1, total: 1, selectors: 0, similar: ["Team"] },
      values: [{ value: "Shop", count: 1 }],
      disagreements: [{ kind: "Deployment", namespace: null, name: "web", object: "shop", pods: "Shop" }],
    });
    expect(find(keys, "team", "object")).toMatchObject({ count: 1, total: 3 });
  });

  test("has a value as it was typed, and no null", () => {
    expect(find(keys, "version", "object").values).toEqual([{ value: "1.10", count: 1 }]);
    expect(find(keys, "gone", "object")).toBeUndefined();
  });

  test("counts a selector for the place that it selects", () => {
    const used = keys.filter(({ selectors }) => selectors > 0).map((each) => [each.key, each.place, each.selectors]);
    expect(used).toEqual([
      ["scrape", "object", 1],
      ["app", "pods", 2],
    ]);
  });

  test("describes the result of rules, and says when they are broken", () => {
    const result = inventory({ files, rules: ["rules: [{ labels: { team: { default: Shop } } }]"] });
    expect(find(result.keys, "team", "object").values).toEqual([
      { value: "Shop", count: 2, similar: ["shop"] },
      { value: "shop", count: 1, similar: ["Shop"] },
    ]);
    expect(inventory({ files, rules: ["rules: [{ lables: 1 }]"] }).findings[0].check).toBe("invalid-rules");
  });

  test("knows which selectors a row has, and which it loses", () => {
    const pods = (rules) => metadataOf(run({ files, rules })).rows.find(({ place }) => place === "pods");
    expect(pods([]).selectedBy.flatMap(({ owners }) => owners)).toEqual(["Deployment web", "Service web"]);
    const broken = pods(["rules: [{ places: [pods], labels: { app: other } }]"]);
    expect(broken.selectedBy).toEqual([]);
    expect(broken.lostBy.flatMap(({ owners }) => owners)).toEqual(["Deployment web", "Service web"]);
    expect(pods(["rules: [{ places: [pods, selectors], labels: { app: other } }]"]).lostBy).toEqual([]);
  });

  test("masks a Secret's data wherever it stands, and cuts long values", () => {
    const secret = `
apiVersion: v1
kind: Secret
metadata:
  name: db
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"pin":"1234"}}'
    note: the password is hunter2-x9Qz
    long: ${"x".repeat(500)}
stringData: { password: hunter2-x9Qz }
`;
    const values = inventory({ files: [{ name: "in.yaml", text: secret }] }).keys.map((each) => each.values[0].value);
    expect(values).toEqual(["••••••••", `${"x".repeat(120)}…`, "the password is ••••••••"]);
  });
});

test.each([
  ["team", "Team", true],
  ["cost-center", "cost_center", true],
  ["costCenter", "cost.center", true],
  ["cost-center", "cost-centre", true],
  ["environment", "enviroment", true],
  ["team", "teams", true],
  ["env", "evn", true],
  ["v1.2", "V1.2", true],
  ["app", "api", false],
  ["team", "tier", false],
  ["v1.2.3", "v1.2.4", false],
  ["1.10", "11.0", false],
  ["zone-a", "zone-b", false],
  ["eu-west-1a", "eu-west-1b", false],
  ["-", "", false],
])("%j and %j are similar: %s", (a, b, expected) => {
  expect([...findSimilar([a, b])].length).toBe(expected ? 2 : 0);
});

test("rows that are kept from run to run say what a fresh reading of the output says", () => {
  const rule = fc.record({
    match: fc.record({ kinds: fc.constantFrom("Deployment", "Service", "*") }),
    places: fc.subarray(["object", "pods", "selectors"], { minLength: 1 }),
    labels: fc.dictionary(fc.constantFrom("app", "scrape", "other"), fc.constantFrom("web", "api", null), {
      minKeys: 1,
    }),
  });
  const said = (result) => {
    const { rows, selectors } = metadataOf(result);
    return {
      selectors,
      rows: rows.map(({ labels, selectedBy }) => [labels, selectedBy.flatMap(({ owners }) => owners)]),
    };
  };
  const cache = createRunCache();
  fc.assert(
    fc.property(fc.array(rule, { maxLength: 2 }), (rules) => {
      const result = run({ files, rules: [JSON.stringify({ rules })] }, cache);
      expect(said(result)).toEqual(said(run({ files: [{ name: "out.yaml", text: result.output() }], rules: [] })));
    }),
    seeded(150),
  );
});
