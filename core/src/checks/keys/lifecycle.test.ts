import { expect, test } from "vitest";
import { fixed, found, object, rules } from "../../../test/objects.ts";

const claim = (annotations, type = "v1 PersistentVolumeClaim") =>
  object(`${type} data`, "", `annotations: { ${annotations} }`);
const set = (annotations) => rules(`annotations: { ${annotations} }`);
const [HOOK, KEEP, OPTIONS] = ["helm.sh/hook", "helm.sh/resource-policy", "argocd.argoproj.io/sync-options"];

// biome-ignore format: one case per line
test.each([
  ["", `${HOOK}: pre-upgrade`, "Its data would go with it"],
  ["", "argocd.argoproj.io/hook: PreSync", "at each sync"],
  [`${HOOK}: pre-install`, `${HOOK}: null`, "stops being a hook"],
  ["argocd.argoproj.io/hook: Sync", "argocd.argoproj.io/hook: null", "stops being a hook"],
  [`${HOOK}: pre-install`, `${HOOK}: { append: pre-upgrade }`, "runs at upgrades too"],
  [`${HOOK}: pre-upgrade`, "helm.sh/hook-delete-policy: hook-succeeded", "after its next run"],
  ["kustomize.toolkit.fluxcd.io/ssa: IfNotPresent", "kustomize.toolkit.fluxcd.io/ssa: null", "Flux overwrites"],
  [`${KEEP}: keep`, "helm.sh/*: null", "with the release"],
  [`${OPTIONS}: Prune=false`, `${OPTIONS}: null`, "`argocd.argoproj.io/sync-options: Prune=false`"],
  [`${OPTIONS}: Delete=confirm`, `${OPTIONS}: Delete=true`, "with the application"],
  ["kustomize.toolkit.fluxcd.io/prune: disabled", "kustomize.toolkit.fluxcd.io/prune: enabled", "with the Kustomization"],
  ["", `${OPTIONS}: "Force=true,Replace=true"`, "at each sync"],
  ["", `${OPTIONS}: Replace=true`, "refuses the replacement"],
  ["", "kustomize.toolkit.fluxcd.io/force: enabled", "by Flux"],
])("from { %s }, the rule { %s } is warned of, but not on a first install", (before, rule, message) => {
  expect(found("side-effect", claim(before), set(rule))).toMatchObject([{ message: expect.stringContaining(message) }]);
  fixed("side-effect", claim(before), set(rule));
  expect(found("side-effect", claim(before), set(rule), { firstInstall: true })).toEqual([]);
});

// biome-ignore format: one case per line
test.each([
  ["a hook gains another event", claim(`${HOOK}: pre-install`, "v1 ConfigMap"), `${HOOK}: { append: pre-upgrade }`, {}],
  ["the deployer reads no hooks", claim(""), `${HOOK}: pre-upgrade`, { deployer: "kubectl" }],
  ["the protection is another tool's", claim(`${KEEP}: keep`), `${KEEP}: null`, { deployer: "flux-kustomize" }],
  ["one protection replaces another", claim(`${OPTIONS}: Prune=false`), `${OPTIONS}: Prune=confirm`, {}],
  ["a Job is to be recreated", claim("", "batch/v1 Job"), `${OPTIONS}: "Force=true,Replace=true"`, {}],
  ["a hook has always had an ordinary twin", claim(`${HOOK}: pre-install`) + claim(""), "a: b", { against: claim("") }],
])("is quiet where %s", (_, manifests, rule, options) => {
  expect(found("side-effect", manifests, set(rule), options)).toEqual([]);
});

test("a new version of a chart that drops a protection is warned of", () => {
  expect(found("side-effect", claim(""), "", { against: claim(`${KEEP}: keep`) })).toMatchObject([
    { introduced: false },
  ]);
});
