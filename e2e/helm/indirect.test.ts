import { beforeAll, expect, it } from "vitest";
import { describeWithEachRenderer, keysOf, type Learned, learn } from "./support.ts";

describeWithEachRenderer("a chart that takes metadata indirectly", () => {
  let chart: Learned;
  beforeAll(async () => {
    chart = await learn("indirect");
  }, 120_000);

  it("gets a key inside a list, which is repeated whole", async () => {
    const plan = await chart.prove("{ match: { names: queue-sms }, labels: { team: a } }");
    expect(plan.values).toEqual({
      queues: [
        { name: "mail", size: 1000000 },
        { name: "sms", size: 2, labels: { team: "a" } },
      ],
    });
    expect([keysOf(plan), plan.caveats]).toEqual([["queues[1].labels"], [expect.stringContaining("all of `queues`")]]);
  });

  it.each([
    [
      "team: a",
      [
        ["tier", "back"],
        ["team", "a"],
      ],
    ],
    ["tier: front", [["tier", "front"]]],
    ["tier: null", []],
  ])("gets %s in a list of names and values", async (label, items) => {
    const plan = await chart.prove(`{ match: { names: pairs }, labels: { ${label} } }`);
    expect(plan.values).toEqual({ pairs: { tags: items.map(([tag, content]) => ({ tag, content })) } });
  });

  it("gets lists of lines and of mappings", async () => {
    const plan = await chart.prove('{ match: { names: items }, labels: { a: "1" }, annotations: { b: "2" } }');
    expect(plan.values).toEqual({ lines: { labels: ['a: "1"'] }, maps: { annotations: [{ b: "2" }] } });
  });

  it("gets keys whose names a template computes", async () => {
    const rules = "{ match: { names: ui }, labels: { a: b }, annotations: { c: d } }";
    const values = { uiTags: { a: "b" }, notes: { ui: { c: "d" } } };
    expect([(await chart.prove(rules)).values, chart.plan(rules).values]).toEqual([values, values]);
  });

  it("has no list in its profile, which could not repeat the user's items", () => {
    expect(chart.profile.keys.map(({ key }) => key.join(".")).sort()).toEqual([
      "apiTags",
      "notes.api",
      "notes.ui",
      "uiTags",
    ]);
  });
});
