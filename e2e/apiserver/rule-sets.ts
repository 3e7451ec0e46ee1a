import fc from "fast-check";
import { PLACE_NAMES } from "#core/kinds/place.ts";
import type { Mapping, Value } from "#core/value/value.ts";

/** Mostly what the server takes, so that a rule set is not refused for its first typo nearly every time. */
function mostly<T>(usual: T[], odd: T[]): fc.Arbitrary<T> {
  return fc.oneof({ weight: 12, arbitrary: fc.constantFrom(...usual) }, fc.constantFrom(...odd));
}

const labelEntry = fc.tuple(
  mostly(["app", "tier", "team", "owner", "version", "example.com/a"], ["job-name", "Example.com/a", "a b", "a/b/c"]),
  mostly<Value>(
    ["web", "api", "db", "", "true", "1.10", null, { default: "x" }, { copyFrom: "app" }, { renameFrom: "tier" }],
    ["1.0+b1", "-x", "x".repeat(64), "é"],
  ),
);

const annotationEntry = mostly<[string, Value]>(
  [
    ["note", "any text, <even> this"],
    ["Example.com/a", "on"],
    ["note", null],
    ["controller.kubernetes.io/pod-deletion-cost", "-5"],
    ["container.apparmor.security.beta.kubernetes.io/main", "runtime/default"],
    ["volume.beta.kubernetes.io/storage-class", "fast"],
  ],
  [
    ["a b", "c"],
    ["controller.kubernetes.io/pod-deletion-cost", "+5"],
    ["container.apparmor.security.beta.kubernetes.io/other", "unconfined"],
    ["seccomp.security.alpha.kubernetes.io/pod", "strict"],
    ["kubernetes.io/config.mirror", "x"],
    ["service.beta.kubernetes.io/load-balancer-source-ranges", "10.0.0.0/8"],
  ],
);

const entries = (entry: fc.Arbitrary<[string, Value]>): fc.Arbitrary<Mapping> =>
  fc.array(entry, { maxLength: 2 }).map(Object.fromEntries);

const metadataRule = fc.record({
  places: fc.subarray([...PLACE_NAMES], { minLength: 1 }),
  labels: entries(labelEntry),
  annotations: entries(annotationEntry),
});

const main = (fields: Mapping): Mapping => ({ containers: [{ name: "main", ...fields }] });

const POD_PATCHES: Mapping[] = [
  main({ image: "web:2" }),
  main({ image: "web:latest" }),
  main({ imagePullPolicy: "IfNotPresent" }),
  main({ env: [{ name: "MODE", value: "fast" }] }),
  main({ env: null }),
  main({ resources: { limits: { cpu: "500m", memory: "1024Mi" } } }),
  main({ securityContext: {} }),
  { nodeSelector: { zone: "a" } },
  { nodeSelector: { disk: 1 } },
  { nodeSelector: null },
  { tolerations: [{ key: "gpu", operator: "Exists" }] },
  { schedulingGates: null },
  { serviceAccountName: null, securityContext: {} },
  { dnsPolicy: "ClusterFirst", hostNetwork: false, enableServiceLinks: true },
];

const TEMPLATED = ["Deployment", "DaemonSet", "ReplicaSet", "StatefulSet", "Job", "ReplicationController"];

const patches = (kinds: string[], ...specs: Mapping[]): Mapping[] =>
  specs.map((spec) => ({ match: { kinds }, patch: { spec } }));

/** Each is valid in itself for its kinds, so that the server can refuse it only for what kubestamp checks. */
const PATCH_RULES: Mapping[] = [
  ...patches(["Pod"], ...POD_PATCHES),
  ...patches(TEMPLATED, ...POD_PATCHES.map((spec) => ({ template: { spec } }))),
  ...patches(
    TEMPLATED,
    { template: { metadata: { labels: null } } },
    { template: { metadata: { labels: { v: 1.5 } } } },
  ),
  ...patches(["Deployment", "StatefulSet", "Job"], { selector: { matchLabels: { team: "blue" } } }, { selector: null }),
  ...patches(["Job"], { suspend: false }, { suspend: true }, { completions: 3, parallelism: 3 }, { completions: 1 }),
  ...patches(["CronJob"], { jobTemplate: { spec: { selector: {} } } }, { suspend: true }),
  ...patches(["StatefulSet"], { podManagementPolicy: "OrderedReady" }, { podManagementPolicy: "Parallel" }),
  ...patches(["Service"], { clusterIP: "None" }, { clusterIP: "" }),
  ...patches(["PersistentVolumeClaim"], { storageClassName: "fast" }, { resources: { requests: { storage: "2Gi" } } }),
  { match: { kinds: ["ConfigMap"] }, patch: { data: { mode: "slow" } } },
];

/** A rule file for one kind of object. */
export function ruleSetFor(kind: string): fc.Arbitrary<Mapping> {
  const patchRules = PATCH_RULES.filter(({ match }) => JSON.stringify(match).includes(`"${kind}"`));
  const rule = fc.oneof(metadataRule, fc.constantFrom(...patchRules));
  return fc.array(rule, { minLength: 1, maxLength: 3 }).map((rules) => ({ version: 1, rules }));
}
