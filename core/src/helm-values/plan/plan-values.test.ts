import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { run } from "../../run/run.ts";
import { valueAt } from "../../value/value.ts";
import { readYaml } from "../../yaml/read.ts";
import { readProfile } from "../profile/profile.ts";
import { describeChecksums, groupUnreached } from "./describe.ts";
import { planValues } from "./plan-values.ts";
import { remainingChanges } from "./remaining.ts";
import { formatSnippet } from "./snippet.ts";

const fixture = (name: string) =>
  readFileSync(new URL(`../../../test/fixtures/profiles/${name}`, import.meta.url), "utf8");
const SHOP = fixture("shop.yaml");
const profile = readProfile(fixture("shop-v1.json"));
const runOn = (text: string, rules: string) =>
  run({ files: [{ name: "in.yaml", text }], rules: [`version: 1\nrules: [${rules}]`] });

const RELOAD = "{ match: { kinds: [Deployment, StatefulSet] }, annotations: { reload: true } }";
const LABEL = "{ places: [object, pods], labels: { team: payments } }";

describe("planValues with a profile", () => {
  it("says what each key reaches, and groups what none does", () => {
    const plan = planValues(runOn(SHOP, LABEL), { profile });
    expect(plan).toMatchObject({ chart: { name: "shop", version: "1.2.0" }, confidence: "learned", caveats: [] });
    expect(plan.keys.map(({ key, summary }) => [key, summary])).toEqual([
      ["commonLabels", "6 objects, 2 pod templates"],
      ["cache.commonLabels", "1 StatefulSet, 1 pod template"],
      ["monitor.podMetadata.labels", "1 pod template"],
    ]);
    expect(groupUnreached(plan).map(({ title, reason }) => [title, reason])).toEqual([
      ["Label `team` on 2 CustomResourceDefinitions", "crds-folder"],
      ["Label `team` on 1 pod template", "no-key"],
    ]);
    expect(JSON.parse(JSON.stringify(plan))).toEqual(plan);
  });

  it.each([
    ["shop-1.2.0", "shop-1.3.0_build", "shop 1.2.0, but this render is of version 1.3.0+build"],
    ["cache-0.3.0", "cache-0.4.0", "cache 0.3.0, but this render is of version 0.4.0"],
  ])("lowers the confidence when %s becomes %s, and still uses the keys", (from, to, caveat) => {
    const plan = planValues(runOn(SHOP.replaceAll(from, to), RELOAD), { profile });
    expect([plan.confidence, plan.reached, plan.caveats]).toEqual(["guessed", 3, [expect.stringContaining(caveat)]]);
  });

  it("does not use the profile on another vendor's chart of the same name", () => {
    const plan = planValues(runOn(SHOP.replaceAll("shop/templates/", "shop/templates/app/"), RELOAD), { profile });
    expect([plan.confidence, plan.values.global]).toEqual(["guessed", undefined]);
    expect(plan.caveats[0]).toContain("The profile of shop was not used");
  });

  it("treats __proto__ as an ordinary label", () => {
    const plan = planValues(runOn(SHOP, "{ labels: { __proto__: a }, places: [object, pods] }"), { profile });
    expect(valueAt(readYaml(formatSnippet(plan)), ["commonLabels", "__proto__"])).toBe("a");
  });
});

describe("planValues without a profile", () => {
  it("drafts conventional keys, and says that it guessed", () => {
    const plan = planValues(runOn(SHOP.replace(/^# Source.*$/gm, ""), LABEL));
    expect(plan).toMatchObject({ chart: null, confidence: "guessed", values: { commonLabels: { team: "payments" } } });
    expect(plan.caveats[0]).toContain("no `# Source:` comments");
  });

  it("guesses each subchart's keys under its name, and by kind", () => {
    const plan = planValues(
      runOn(SHOP, `${RELOAD}, { match: { kinds: StatefulSet }, places: [pods], labels: { a: b } }`),
    );
    expect(plan.keys.map(({ key }) => key).sort()).toEqual([
      "cache.commonAnnotations",
      "cache.podLabels",
      "deploymentAnnotations",
    ]);
  });
});

describe("restOf", () => {
  const restFor = (rules: string) => {
    const result = runOn(SHOP, rules);
    return remainingChanges(result, planValues(result, { profile }));
  };

  it("is empty when values do everything", () => {
    expect(restFor(RELOAD)).toEqual([]);
  });

  it("starts from the object as values leave it", () => {
    const job = restFor(LABEL).find(({ outcome }) => outcome.manifest.kind === "Job");
    expect(job?.changes.map(({ path }) => path.join("."))).toEqual(["spec.template.metadata.labels.team"]);
    expect(valueAt(job?.base, ["metadata", "labels", "team"])).toBe("payments");
    expect(valueAt(job?.base, ["spec", "template", "metadata"])).toBeUndefined();
  });

  it("holds a ConfigMap's text only if an edit in it is missed", () => {
    const inTemplate = (edit: string) =>
      `{ match: { sources: "*job-template*", kinds: Job }, embedded: true, ${edit} }`;
    expect(restFor(inTemplate("annotations: { a: b }"))).toEqual([]);
    const [rest] = restFor(inTemplate("annotations: { a: b }, labels: { c: d }"));
    expect(rest?.changes.map(({ path }) => path)).toEqual([["data", "report.yaml"]]);
  });
});

describe("what a plan says without a render", () => {
  const source = (chart: string, kind: string, rest: string) =>
    `---\n# Source: ${chart}/templates/${kind}.yaml\napiVersion: ${kind === "Deployment" ? "apps/" : ""}v1\nkind: ${kind}\n${rest}\n`;
  const deployment = (chart: string, name: string, annotations: string, env = "") =>
    source(
      chart,
      "Deployment",
      `metadata: { name: ${name} }\nspec: { selector: { matchLabels: { a: b } }, template: { metadata: { labels: { a: b }, annotations: { ${annotations} } }, spec: { containers: [{ name: a, env: [${env}] }] } } }`,
    );
  const text = [
    source("app", "ConfigMap", "metadata: { name: settings }"),
    deployment("app", "hashed", "checksum/cm: 0f1e2d3c4b5a"),
    deployment("app", "by-variable", "", "{ name: CONFIG_HASH, value: 0f1e2d3c }"),
    deployment("app", "plain", "note: text"),
    deployment("app/charts/cache", "cache", "checksum/cm: 0f1e2d3c4b5a"),
  ].join("");

  it("names the pods whose checksums may cover a ConfigMap that the values change", () => {
    const plan = planValues(runOn(text, "{ annotations: { a: b } }"), { allowSpill: true });
    expect(describeChecksums(plan)).toEqual({
      title: expect.stringContaining("Pods may restart"),
      lines: [expect.stringMatching(/^Deployment hashed: .*checksum\/cm/), expect.stringContaining("by-variable")],
    });
    const onPods = planValues(runOn(text, "{ places: [pods], annotations: { a: b } }"));
    expect([onPods.reached > 0, onPods.checksums]).toEqual([true, []]);
  });

  it.each([
    [
      "template: { spec: { nodeSelector: { pool: a } } }",
      "`spec.template.spec.nodeSelector.pool` on 1 Deployment",
      "not-metadata",
    ],
    ["selector: { matchLabels: { c: d } }", "Label `c` on 1 selector", "no-key"],
    ["replicas: 2", "`spec.replicas` on 1 Deployment", "not-metadata"],
  ])("does not call a change a label and then deny it: %s", (spec, title, reason) => {
    const plan = planValues(runOn(deployment("app", "web", ""), `{ patch: { spec: { ${spec} } } }`));
    expect(groupUnreached(plan)).toMatchObject([{ title, reason }]);
  });
});
