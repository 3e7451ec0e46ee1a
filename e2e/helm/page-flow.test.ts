import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { planValues } from "#core/helm/plan-values.ts";
import { createProbeFile, learnFromProbe } from "#core/helm/probe-file.ts";
import { formatSnippet } from "#core/helm/snippet.ts";
import { verifyRender } from "#core/helm/verify.ts";
import type { Run } from "#core/run.ts";
import { template } from "./independent.ts";
import { chartPath, describeWithEachHelm, keysOf, reasonsOf, runRules } from "./support.ts";

const SHOP = chartPath("shop");
const valuesOf = (chart: string) => readFileSync(join(chart, "values.yaml"), "utf8");

describeWithEachHelm("values from pasted text alone", () => {
  let run: Run;
  beforeAll(() => {
    run = runRules(template(SHOP), "{ places: [object, pods], labels: { team: payments } }");
  });

  it("goes from a probe file to a learned profile to a verified snippet", () => {
    const probe = createProbeFile(run, valuesOf(SHOP));
    expect(probe.command).toBe(
      "helm template demo CHART --version 1.2.0 -f YOUR-VALUES.yaml -f kubestamp-probe.yaml --skip-schema-validation",
    );
    const probed = template(SHOP, { values: probe.text, flags: ["--skip-schema-validation"] });
    const plan = planValues(run, { profile: learnFromProbe(run, probe, probed) });
    expect(plan).toMatchObject({ confidence: "learned", reached: 11, wanted: 14 });
    expect(keysOf(plan)).toEqual(["cache.commonLabels", "commonLabels", "monitor.podMetadata.labels"]);

    const verified = verifyRender(run, plan, template(SHOP, { values: formatSnippet(plan) }).replaceAll("\n", "\r\n"));
    expect(verified).toMatchObject({ confidence: "verified", reached: 11, keys: plan.keys, spill: [], caveats: [] });
    expect(verified.checksums).toHaveLength(2);
  });

  it("shows, change by change, where a guess was wrong", () => {
    const draft = planValues(run, { chartValues: valuesOf(SHOP) });
    expect([draft.confidence, draft.reached]).toEqual(["guessed", 11]);
    const verified = verifyRender(run, draft, template(SHOP, { values: formatSnippet(draft) }));
    const broken = verified.unreached.filter(({ reason }) => reason === "not-in-render");
    expect(broken.map(({ object }) => object.name)).toEqual(["demo-shop-migrate"]);
    expect(verified.reached).toBe(10);
  });

  it("warns when a guess changed a selector, and passes over a generated password", () => {
    const chart = chartPath("pitfalls");
    const mine = runRules(template(chart), "{ match: { names: selecting }, places: [pods], labels: { a: b } }");
    const draft = planValues(mine, { chartValues: valuesOf(chart) });
    const verified = verifyRender(mine, draft, template(chart, { values: formatSnippet(draft) }));
    expect(verified.spill.map(({ path }) => path.join("."))).toEqual(["spec.selector.matchLabels.a"]);
    expect(verified.caveats.join()).toContain("changes a selector");
    expect(verified.unstable).toHaveLength(1);
  });

  it("says so when the render was made without the snippet or the probe", () => {
    const verified = verifyRender(run, planValues(run), template(SHOP));
    expect([verified.reached, reasonsOf(verified)]).toEqual([0, expect.arrayContaining(["not-in-render"])]);
    expect(verified.caveats.join()).toContain("Was it made with the snippet?");
    expect(() => learnFromProbe(run, createProbeFile(run, ""), template(SHOP))).toThrow("No marker is in this render");
  });

  it("refuses a render of something else", () => {
    const verify = (text: string) => () => verifyRender(run, planValues(run), text);
    expect(verify(template(SHOP, { release: "other" }))).toThrow("Use the same release name");
    expect(verify(template(chartPath("strict")))).toThrow("a render of strict, but the manifests are of shop");
    expect(verify(template(SHOP).replaceAll("shop-1.2.0", "shop-1.3.0"))).toThrow("version 1.3.0");
    expect(verify("")).toThrow("holds no manifests");
    expect(verify("kind: [")).toThrow("cannot be read at line 1");
  });
});
