import { beforeAll, expect, it } from "vitest";
import { describeWithEachRenderer, keysOf, type Learned, learn, reasonsOf } from "./support.ts";

describeWithEachRenderer("a chart with unusual keys", () => {
  let chart: Learned;
  beforeAll(async () => {
    chart = await learn("unusual");
  }, 120_000);

  it("has them found by where its templates and its library print them", async () => {
    const plan = await chart.prove("{ places: [object, pods], labels: { team: payments } }");
    expect(keysOf(plan)).toEqual(["agent.labels", "deployment.tags", "extraMeta", "queues.mail.labels"]);
    expect(plan).toMatchObject({ wanted: 4, reached: 4, checksums: [{ restartsPods: true }] });
  });

  it("gets several labels past a schema that allows only words as their values", async () => {
    const rules = "{ match: { names: mail }, labels: { team: payments, stage: test } }";
    const values = { queues: { mail: { labels: { team: "payments", stage: "test" } } } };
    expect([(await chart.prove(rules)).values, chart.plan(rules).values]).toEqual([values, values]);
  });

  it("gets text where it takes only text, after the text that is there", async () => {
    const rules = '{ match: { names: agent }, labels: { a: "true" }, annotations: { b: "{{ c }}" } }';
    const agent = { labels: 'release: {{ .Release.Name }}\na: "true"\n', annotations: 'b: "{{`{{`}} c }}"\n' };
    expect([(await chart.prove(rules)).values, chart.plan(rules).values]).toEqual([{ agent }, { agent }]);
  });

  it("keeps out the one entry that would change a selector, with no render too", async () => {
    const rules = "{ places: [pods], labels: { team: payments, tier: gold } }";
    const [proven, learned] = [await chart.prove(rules), chart.plan(rules)];
    expect([proven.values, reasonsOf(proven)]).toEqual([{ extraMeta: { team: "payments" } }, ["selector"]]);
    expect([learned.values, reasonsOf(learned)]).toEqual([proven.values, ["chart-writes-it"]]);
  });
});
