import { describe, expect, test } from "vitest";
import { object, POD_SPEC, workload } from "../../test/objects.ts";
import { hasShared, readShared } from "../../test/shared.ts";
import { stamp } from "../../test/support.ts";
import { formatYaml } from "../yaml/format.ts";
import { RECIPES } from "./recipes.ts";

const JOB = object("batch/v1 Job setup", `spec: { template: { spec: { restartPolicy: Never, ${POD_SPEC} } } }`);
const RELEASE = [
  workload("Deployment", "web"),
  workload("StatefulSet", "db"),
  JOB,
  object("v1 ServiceAccount web"),
  object("v1 PersistentVolumeClaim data"),
  object("apiextensions.k8s.io/v1 CustomResourceDefinition widgets.example.org"),
].join("");

const ruleFile = (rule) => formatYaml({ version: 1, rules: [rule] });

test.each(RECIPES)("$title changes something, with no error or warning", ({ rule }) => {
  const { objects, findings } = stamp(RELEASE, ruleFile(rule), { firstInstall: true });
  expect(objects.some(({ changed }) => changed)).toBe(true);
  expect(findings.filter(({ severity }) => severity !== "note")).toEqual([]);
});

describe.skipIf(!hasShared())("on a real chart", () => {
  test.each([
    ["Reload on config change", "argo-cd", 7],
    ["Server-side apply for CRDs", "actions-runner-controller", 5],
    ["Never prune CRDs", "cloudnative-pg", 11],
    ["Ignore run-time Jobs", "testkube", 1],
    ["Label everything", "argo-cd", 59],
  ])("%s changes %s", (title, chart, count) => {
    const { rule } = RECIPES.find((recipe) => recipe.title === title);
    const { objects } = stamp(readShared(`corpus/charts/${chart}.yaml`), ruleFile(rule), { serverSide: true });
    expect(objects.filter(({ changed }) => changed)).toHaveLength(count);
  });
});
