import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ruleSetFor } from "../../../e2e/apiserver/rule-sets.ts";
import { workload } from "../../../e2e/apiserver/workloads.ts";
import { object, rules } from "../../test/objects.ts";
import { seeded } from "../../test/seed.ts";
import { CASE_FILES, readCases } from "../../test/server-cases.ts";
import { DEPLOYER_NAMES } from "../apiserver/deployers.ts";
import { WELL_KNOWN_KEYS } from "../kinds/well-known.ts";
import { type RunRequest, run } from "../run/run.ts";
import { formatYaml } from "../yaml/format.ts";

/** The names of the checks that the rules set off. Fails unless the short way finds each such finding, and no other. */
function causedBy(text: string, ruleFile: string, options: Partial<RunRequest> = {}): string[] {
  const [all, short] = [false, true].map((onlyCaused) =>
    run({ files: [{ name: "in.yaml", text }], rules: [ruleFile], ...options, onlyCaused })
      .findings()
      .filter(({ introduced }) => introduced),
  );
  expect(short).toEqual(all);
  return all.map(({ check }) => check);
}

const FIELD_CASES = new URL("../../test/field-cases/", import.meta.url);
const fieldCases = readdirSync(FIELD_CASES, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith("in.yaml"))
  .sort()
  .map((name) => readFileSync(new URL(name, FIELD_CASES), "utf8"));
const serverCases = CASE_FILES.flatMap(readCases).map(({ context, after }) => `${context ?? ""}\n---\n${after}`);
const manifests = fc.oneof(
  fc.constantFrom(...fieldCases),
  fc.constantFrom(...serverCases),
  workload.map((each) => formatYaml(each)),
);

const keyRule = fc
  .record({
    key: fc.oneof(
      fc.constantFrom("app", "tier", "owner", "app.kubernetes.io/name", "job-name", "a b", "strimzi.io/a"),
      fc.constantFrom(...WELL_KNOWN_KEYS.map(({ key }) => key.replace("*", "a"))),
    ),
    value: fc.constantFrom("db", "true", "enabled", "restricted", "pre-upgrade", "Force=true", null),
    field: fc.constantFrom("labels", "annotations"),
    places: fc.subarray(["object", "pods"], { minLength: 1 }),
    kinds: fc.constantFrom(["*"], ["*"], ["workloads"], ["Namespace"]),
  })
  .map(({ key, value, field, places, kinds }) => ({
    rules: [{ match: { kinds }, places, [field]: { [key]: value } }],
  }));

test("checking what the rules touched finds all that they cause", () => {
  const seen = new Set<string>();
  const inputs = fc.array(manifests, { minLength: 1, maxLength: 5 });
  const ruleSets = fc.oneof(keyRule, keyRule, fc.constantFrom("Deployment", "Job", "Pod").chain(ruleSetFor));
  const options = fc.record({
    deployer: fc.option(fc.constantFrom(...DEPLOYER_NAMES), { nil: undefined, freq: 2 }),
    firstInstall: fc.constantFrom(false, false, true),
  });
  fc.assert(
    fc.property(inputs, ruleSets, options, (texts, ruleSet, settings) => {
      for (const check of causedBy(texts.join("\n---\n"), formatYaml(ruleSet), settings)) seen.add(check);
    }),
    seeded(200),
  );
  const wanted =
    "immutable selector-mismatch invalid-metadata selector-lost misplaced ineffective restart refused-later";
  expect([...seen]).toEqual(expect.arrayContaining(wanted.split(" ")));
});

const POD = object(
  "v1 Pod web",
  "spec: { hostPID: true, containers: [{ name: a, image: a }] }",
  "namespace: shop, labels: { app: web, sidecar.istio.io/inject: 'true' }",
);
const SHOP = [
  object("v1 Namespace shop"),
  POD,
  object("v1 Service web", "spec: { selector: { app: web } }", "namespace: shop"),
].join("");

test.each([
  ["selector-lost", "match: { kinds: [Pod] }, labels: { app: other }"],
  ["pod-security", "match: { kinds: [Namespace] }, labels: { pod-security.kubernetes.io/enforce: baseline }"],
  ["ineffective", "match: { kinds: [Namespace] }, labels: { istio-injection: disabled }"],
])("finds %s on an object that the rules did not change", (check, rule) => {
  expect(causedBy(SHOP, rules(rule), { firstInstall: true })).toContain(check);
});

test("finds an update that a CRD refuses whatever it changes", () => {
  const counter = serverCases.find((text) => text.includes("name: transition-003"));
  expect(causedBy(counter, rules("labels: { team: x }"))).toEqual(["immutable"]);
});

test("finds the object that an ordinary entry makes too large", () => {
  const nearlyFull = object("v1 ConfigMap a", `data: { a: ${"x".repeat(261_950)} }`);
  expect(causedBy(nearlyFull, rules(`labels: { team: ${"x".repeat(60)} }`))).toEqual(["too-large"]);
  expect(causedBy(POD, rules(`annotations: { note: ${"x".repeat(140_000)} }`))).toEqual(["too-large"]);
});

test("leaves out what the input had already, unless a deployed state is given", () => {
  const files = [{ name: "in.yaml", text: object("v1 ConfigMap a", "", "labels: { a: 1 }") }];
  const request = { files, rules: [rules("labels: { team: x }")], onlyCaused: true };
  expect(run(request).findings()).toEqual([]);
  expect(run({ ...request, against: files }).findings()).toMatchObject([{ check: "invalid-metadata" }]);
});
