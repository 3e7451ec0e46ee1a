import { strFromU8, unzipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { stamp } from "../../test/support.ts";
import { planValues } from "../helm-values/plan/plan-values.ts";
import { run } from "../run/run.ts";
import { readYaml } from "../yaml/read.ts";
import { chartIn } from "./request.ts";
import { EXPORT_TARGETS } from "./targets.ts";
import { zipExport } from "./zip.ts";

const LABEL = "version: 1\nrules:\n  - labels: { team: pay }\n";
const BY_NAME = `${LABEL}    exclude: { names: other }\n`;

const account = (metadata, source = "templates/a.yaml") =>
  `---\n# Source: shop/${source}\napiVersion: v1\nkind: ServiceAccount\nmetadata: { ${metadata} }\n`;
const plain = account("name: a");
const hook = account("name: a, annotations: { helm.sh/hook: pre-install }");
const uninstall = account("name: u, annotations: { helm.sh/hook: pre-delete }");
const inCrds = account("name: c", "crds/c.yaml");
const nameless = account("generateName: a-");

function exported(targetName, text, rules = BY_NAME, planOf = () => undefined) {
  const result = run({ files: [{ name: "in.yaml", text }], rules: [rules] });
  return EXPORT_TARGETS[targetName].build({
    run: result,
    release: { chart: chartIn(result) },
    folder: "out",
    plan: planOf(result),
  });
}

const warnings = ({ notes }) => notes.filter(({ severity }) => severity === "warning").map(({ message }) => message);
const main = ({ files }) => readYaml(files[0].text);

describe("what an export cannot do", () => {
  it("includes a release under a name that Helm refuses", () => {
    const result = run({ files: [{ name: "a", text: plain }], rules: [LABEL], release: "My App", namespace: "a_b" });
    expect(
      warnings(EXPORT_TARGETS.flux.build({ run: result, release: { chart: chartIn(result) }, folder: "out" })),
    ).toEqual([
      expect.stringContaining("`My App` cannot be a release's name"),
      expect.stringContaining("`a_b` cannot be a release's namespace"),
    ]);
  });

  it.each([
    ["kustomize", plain + inCrds, []],
    ["kustomize", uninstall, []],
    ["kustomize", uninstall.replace(/# Source.*/, ""), ["The Component deletes nothing"]],
    ["kustomize", plain + hook, ["two objects have one kind and name"]],
    ["kustomize", nameless, ["an object has no name", "their changes are left out"]],
    ["kustomize", account("name: a, labels: { a: b, a: c }"), ["a duplicate key"]],
    ["kustomize", account("name: a, generation: 9007199254740993"), ["rounds integers"]],
    ["kustomize", account('name: a, annotations: { "123": a }'), ["key looks like a number"]],
    ["kustomize", account('name: a, annotations: { 1.2.3: a, "on": a }, labels: { "123": a }'), []],
    ["argocd", plain + hook, ["two objects have one kind and name"]],
    ["flux", plain + hook, []],
    ["flux", plain + plain, ["two objects have one kind and name"]],
    ["flux", plain + inCrds, ["files in `crds/`"]],
    ["post-renderer", plain + nameless, []],
    ["post-renderer", inCrds + hook, ["files in `crds/`", "Helm 3 does not post-render hooks"]],
  ])("is said for %s (case %#)", (targetName, text, expected) => {
    expect(warnings(exported(targetName, text))).toEqual(expected.map((part) => expect.stringContaining(part)));
  });

  it("includes resting on guessed values", () => {
    expect(warnings(exported("kustomize", plain, LABEL, planValues))).toEqual([expect.stringContaining("guessed")]);
  });
});

describe("patches", () => {
  it("are shared by the objects of a kind that change alike", () => {
    const { patches } = main(
      exported("kustomize", plain + account("name: b.c") + account("name: d, labels: { a: b }")),
    );
    expect(patches.map(({ target }) => target)).toEqual([
      { kind: "ServiceAccount", name: "(a|b\\.c)" },
      { kind: "ServiceAccount", name: "d" },
    ]);
  });

  it("tell a hook from its twin, which Flux then builds apart", () => {
    const { spec } = main(exported("flux", plain + hook, `${BY_NAME}    match: { annotations: helm.sh/hook }\n`));
    expect(spec.postRenderStrategy).toBe("separate");
    expect(spec.postRenderers[0].kustomize.patches).toMatchObject([{ target: { annotationSelector: "helm.sh/hook" } }]);
  });

  it("keep a rule's name inside its comment", () => {
    const component = main(exported("kustomize", plain, `${LABEL}    name: "a\\nresources: [x]\\u0085b: c"\n`));
    expect(Object.keys(component)).toEqual(["apiVersion", "kind", "patches"]);
  });
});

describe("a post-renderer for the rest", () => {
  const rules = `${LABEL}    patch: { secrets: [{ name: s }] }\n`;
  const rulesIn = ({ files }) => files.find(({ path }) => path === "helm3/rules.yaml").text;

  it("makes only what values miss", () => {
    const plan = (result) => {
      const guess = planValues(result);
      return { ...guess, unreached: guess.unreached.filter(({ path }) => !path.includes("labels")) };
    };
    const { output } = stamp(plain, rulesIn(exported("post-renderer", plain, rules, plan)));
    expect(readYaml(output).secrets).toEqual([{ name: "s" }]);
    expect(readYaml(output).metadata.labels).toBeUndefined();
  });

  it("runs all of the rules where an object has no name to pick it by", () => {
    expect(rulesIn(exported("post-renderer", nameless, rules, planValues))).toBe(rules);
  });
});

it("zips the files into one folder", () => {
  const result = exported("post-renderer", plain);
  const { files } = result;
  const entries = Object.entries(unzipSync(zipExport("out", result))).map(([path, bytes]) => [path, strFromU8(bytes)]);
  expect(entries).toEqual(files.map(({ path, text }) => [`out/${path}`, text]));
});
