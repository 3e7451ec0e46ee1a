import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createCatalog } from "#core/kinds/catalog.ts";
import { strategicMerge } from "#core/patch/strategic.ts";
import { hasPrograms, program } from "../programs.ts";

/** Patches many objects in one call, since starting kubectl is what costs. */
function expectAsKubectl(objects, patch) {
  const printed = execFileSync(
    program("kubectl"),
    ["patch", "--local", "-f", "-", "-o", "json", "-p", JSON.stringify(patch)],
    { input: objects.map((object) => JSON.stringify(object)).join("\n"), encoding: "utf8" },
  );
  const ours = objects.map((value) => {
    const target = {
      apiVersion: value.apiVersion,
      group: value.apiVersion.replace(/\/?[^/]*$/, ""),
      kind: value.kind,
      value,
    };
    return strategicMerge(target, patch, createCatalog([target], [])).value;
  });
  expect(ours, JSON.stringify(patch)).toEqual(JSON.parse(`[${printed.replaceAll("}\n{", "},{")}]`));
}

const object = (apiVersion, kind, body) => ({ apiVersion, kind, metadata: { name: "web" }, ...body });
const inPod = (spec) => ({ spec: { template: { spec } } });
const inMain = (fields) => inPod({ containers: [{ name: "main", ...fields }] });
const named = (...names) => names.map((name) => ({ name }));

const podSpec = {
  containers: [
    { name: "main", image: "shop:1", args: ["a"], env: named("A", "B"), ports: [{ containerPort: 80 }] },
    { name: "proxy", image: "proxy:1" },
  ],
  volumes: [{ name: "tmp", emptyDir: {} }],
  tolerations: [{ key: "a" }],
  nodeSelector: { disk: "ssd" },
  topologySpreadConstraints: [{ topologyKey: "zone", whenUnsatisfiable: "DoNotSchedule", maxSkew: 1 }],
};
const deployment = object("apps/v1", "Deployment", {
  metadata: { name: "web", labels: { a: "1", b: "2" }, finalizers: ["x", "y"] },
  spec: { strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 1 } }, template: { spec: podSpec } },
});

describe.skipIf(!hasPrograms("kubectl"))("a strategic merge gives what `kubectl patch` gives", () => {
  it.each([
    { metadata: { labels: { a: null, c: "3" }, annotations: { d: "4", e: null }, finalizers: ["z", "x"] } },
    { metadata: { "$deleteFromPrimitiveList/finalizers": ["x"] } },
    { spec: { strategy: { $retainKeys: ["type"], type: "Recreate" } } },
    inMain({ args: ["b"], env: [{ name: "C" }, { name: "B", value: "1" }], ports: [{ containerPort: 81 }] }),
    inMain({ env: [{ name: "A", $patch: "delete" }], image: null }),
    inMain({ "$setElementOrder/env": named("B", "C", "A"), env: named("C") }),
    inPod({ "$setElementOrder/containers": named("proxy", "main") }),
    inPod({ containers: [{ $patch: "replace" }, { name: "only" }], initContainers: named("init") }),
    inPod({ nodeSelector: { $patch: "replace", zone: "a" }, tolerations: [{ key: "b" }], volumes: [] }),
    inPod({ volumes: [{ name: "tmp", $retainKeys: ["name", "hostPath"], hostPath: { path: "/" } }] }),
    inPod({ topologySpreadConstraints: [{ topologyKey: "zone", whenUnsatisfiable: "ScheduleAnyway" }] }),
  ])("on a Deployment with %j", (patch) => expectAsKubectl([deployment], patch));

  it.each([
    [
      "batch/v1",
      "CronJob",
      { spec: { jobTemplate: inPod(podSpec) } },
      { spec: { jobTemplate: inMain({ tty: true }) } },
    ],
    [
      "v1",
      "Service",
      { spec: { ports: [{ port: 80 }, { port: 81 }] } },
      { spec: { ports: [{ port: 81, name: "b" }] } },
    ],
    [
      "v1",
      "ServiceAccount",
      { secrets: named("a"), imagePullSecrets: named("a") },
      { secrets: named("b"), imagePullSecrets: named("b") },
    ],
    [
      "policy/v1",
      "PodDisruptionBudget",
      { spec: { selector: { matchLabels: { a: "1" } } } },
      { spec: { selector: { matchLabels: { b: "2" } } } },
    ],
    [
      "admissionregistration.k8s.io/v1",
      "MutatingWebhookConfiguration",
      { webhooks: named("a", "b") },
      { webhooks: [{ name: "b", timeoutSeconds: 1 }] },
    ],
  ])("on %s %s", (apiVersion, kind, body, patch) => expectAsKubectl([object(apiVersion, kind, body)], patch));

  it("in the order of merged lists", () => {
    const names = fc.shuffledSubarray([..."ABCDEF"], { minLength: 1 });
    const pods = fc
      .sample(names, { seed: 1, numRuns: 40 })
      .map((env) => object("apps/v1", "DaemonSet", inMain({ env: named(...env) })));
    for (const order of fc.sample(names, { seed: 2, numRuns: 12 })) {
      const env = order.map((name, index) => (index === 2 ? { name, $patch: "delete" } : { name, value: "new" }));
      expectAsKubectl(pods, inMain({ env }));
    }
  });
});
