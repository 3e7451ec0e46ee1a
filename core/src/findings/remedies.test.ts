import { expect, it } from "vitest";
import { found, object, rules, workload } from "../../test/objects.ts";

const settings = object("v1 ConfigMap settings");

// The page and SARIF print a remedy straight after the message, with no word that announces it.
it.each([
  ["removed", settings, "", { against: settings + object("v1 Service web") }],
  ["restart", workload("Deployment", "web"), rules("places: [pods], labels: { a: b }"), {}],
  ["overridden", settings, rules("labels: { a: b }", "labels: { a: c }"), {}],
  ["duplicate-object", settings + settings, "", {}],
  ["ignored-text", `${settings}NOTES:\nThank you.\n`, "", {}],
] as const)("the remedy of %s is a sentence of its own", (check, manifests, ruleFile, options) => {
  const [{ remedy }] = found(check, manifests, ruleFile, options);
  expect(remedy).toMatch(/^(?!Nothing|If so|Otherwise)[A-Z]\S* .*\.$/);
});
