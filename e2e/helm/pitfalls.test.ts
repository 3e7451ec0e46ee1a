import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { describeWithEachRenderer, keysOf, type Learned, learn, reasonsOf } from "./support.ts";

/** A rule for the objects of some names. */
const on = (names: string, rest: string) => `{ match: { names: ${names} }, ${rest} }`;

function valuesFile(text: string) {
  const folder = mkdtempSync(join(tmpdir(), "values-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "mine.yaml"), text);
  return join(folder, "mine.yaml");
}

describeWithEachRenderer("a chart that misleads", () => {
  let chart: Learned;
  beforeAll(async () => {
    chart = await learn("pitfalls");
  }, 120_000);

  /** The profile alone must come to the same values as the renders do. */
  async function both(rules: string) {
    const proven = await chart.prove(rules);
    expect(chart.plan(rules).values).toEqual(proven.values);
    return proven;
  }
  const learnedKeys = () => chart.profile.keys.map(({ key }) => key.join("."));

  it("finds out that a key which was harmless with a marker feeds a selector with the real label", async () => {
    const label = (entry: string) => on("picked", `places: [object, pods], labels: { ${entry} }`);
    expect(keysOf(await both(label("team: a")))).toEqual(["picked.labels"]);
    const plan = await both(label("app.kubernetes.io/name: other"));
    expect([plan.values, reasonsOf(plan)]).toEqual([{}, ["selector"]]);
  });

  it("uses no key that feeds a selector or a claim template, even where spill is allowed", async () => {
    const rules = `${on("selecting", "places: [pods], labels: { a: b }")}, ${on("selecting", "annotations: { a: b }")}`;
    for (const plan of [await chart.prove(rules, true), chart.plan(rules, true)]) {
      expect([plan.values, plan.wanted, reasonsOf(plan)]).toEqual([{}, 2, ["selector"]]);
    }
  });

  it("uses such a key when the rule asks for the selector too", async () => {
    const plan = await both(on("selecting", "places: [pods, selectors], labels: { a: b }"));
    expect([keysOf(plan), plan.reached]).toEqual([["selecting.podLabels"], 2]);
  });

  it("drops a key that lands elsewhere once another key is set", async () => {
    const plan = await chart.prove(on("opened", "labels: { a: b }, annotations: { c: d }"));
    expect([plan.reached, plan.wanted, plan.spill]).toEqual([1, 2, []]);
  });

  it("knows where a key lands only next to another, and keeps the two from colliding there", async () => {
    const plan = await both(on("gated*", "annotations: { a: b }"));
    expect([keysOf(plan), plan.reached, reasonsOf(plan)]).toEqual([["gated.sharedAnnotations"], 2, ["overlap"]]);
  });

  it("learns two keys that fail together, and uses one of them", async () => {
    expect(learnedKeys()).toEqual(expect.arrayContaining(["exclusive.oldLabels", "exclusive.newLabels"]));
    const plan = await chart.prove(on("exclusive-*", "labels: { a: b }"));
    expect([plan.reached, reasonsOf(plan)]).toEqual([1, ["overlap"]]);
  });

  it("gives one entry, and no second, to a key that the chart misindents", async () => {
    const plan = await both(on("misindented", "annotations: { a: b, c: d }"));
    expect([plan.values, reasonsOf(plan)]).toEqual([{ misindented: { annotations: { a: "b" } } }, ["overlap"]]);
  });

  it("never makes a duplicate key, by two values keys or over the chart's own label", async () => {
    const overlapping = await both(on("appended-*", "labels: { a: b }"));
    expect([overlapping.reached, reasonsOf(overlapping)]).toEqual([2, ["overlap"]]);
    const overriding = await both(on("appended-*", "labels: { tier: front }"));
    expect([overriding.values, reasonsOf(overriding)]).toEqual([{}, ["chart-writes-it"]]);
  });

  it("drops a key that hides a hook annotation or brings another along, and knows none that is an argument", async () => {
    const rules = `${on("hook", "annotations: { a: b }")}, ${on("chatty", "places: [pods], annotations: { a: b }")}`;
    const exact = await both(rules);
    expect([exact.values, reasonsOf(exact)]).toEqual([{}, ["side-effect"]]);
    expect(learnedKeys()).not.toContain("chatty.headerLabels");

    const spilling = await chart.prove(rules, true);
    expect(keysOf(spilling)).toEqual(["chatty.podAnnotations"]);
    expect(spilling.spill.map(({ path }) => path.at(-1))).toEqual(["kubectl.kubernetes.io/default-container"]);
  });

  it("repeats the shared entries under a key that replaces the shared one", async () => {
    const plan = await both(
      `${on("account-*", "annotations: { a: b }")}, ${on("account-admin", "annotations: { c: d }")}`,
    );
    expect(plan.values).toEqual({ accounts: { annotations: { a: "b" }, admin: { annotations: { a: "b", c: "d" } } } });
    expect(plan.reached).toBe(3);
  });

  it("does not take a third key in the same map for the one that replaces", () => {
    const replacing = chart.profile.keys.filter(({ replaces }) => replaces).map(({ key }) => key.join("."));
    expect(replacing).toEqual(["accounts.admin.annotations"]);
  });

  it("wipes out nothing that the user's own values set", async () => {
    const mine = valuesFile('accounts: { annotations: { keep: me } }\ntext: { labels: "keep: me" }');
    const rules = `${on("account-admin", "annotations: { a: b }")}, ${on("text", "labels: { a: b }")}`;
    const withMine = await learn("pitfalls", [mine]);
    const plan = await withMine.prove(rules);
    expect(keysOf(plan)).toEqual(["accounts.extraAnnotations", "text.labels"]);
    expect(plan.values.text).toEqual({ labels: 'keep: me\na: "b"\n' });
    expect(JSON.stringify(withMine.profile)).not.toContain("keep: me");
    expect(reasonsOf(withMine.plan(rules))).toEqual(["given-as-text"]);
  });

  it("escapes braces as often as each key goes through tpl, and not at all where it does not", async () => {
    const value = JSON.stringify('{{ with secret "db" }}`{{ .Data }}`{{ end }}');
    const plan = await both(on("[text, opened]", `places: [object, pods], annotations: { vault: ${value} }`));
    expect(keysOf(plan)).toEqual(["opened.annotations", "text.annotations", "text.podAnnotations"]);
  });

  it("keeps text as text where the chart prints values bare", async () => {
    const plan = await both(on("unquoted", 'labels: { a: "true", b: "0123", c: plain }'));
    expect(plan.values).toEqual({ unquoted: { labels: { a: '"true"', b: '"0123"', c: "plain" } } });
  });

  it("is not taken in by a switch, a list, a map of components or a key that breaks the YAML", () => {
    expect(learnedKeys().filter((key) => key.startsWith("misnamed"))).toEqual(["misnamed.podAnnotations.agent"]);
  });

  it("ignores a commented example whose marker lands only on a new object", () => {
    expect(learnedKeys().filter((key) => key.startsWith("examples"))).toEqual([]);
  });

  it("does not count a generated password as spill, and never shows it", async () => {
    const plan = await both(on("generated", "labels: { a: b }"));
    expect([plan.reached, plan.spill]).toEqual([1, []]);
    // The built-in renderer repeats a random value while the chart is open, so it can compare that too.
    expect(plan.unstable.map(({ path }) => path)).toEqual(plan.renderer === "helm" ? [["stringData", "password"]] : []);
    expect(JSON.stringify(plan)).not.toContain("pw-");
  });

  it("uses no key that the schema refuses", async () => {
    const strict = await learn("strict");
    const plan = await strict.prove("{ labels: { a: b }, annotations: { a: b } }");
    expect([keysOf(plan), reasonsOf(plan)]).toEqual([["service.labels"], ["no-key"]]);
  });
});
