import { describe, expect, test } from "vitest";
import { fixed, found, object, POD_SPEC, rules, workload } from "../../../test/objects.ts";

const custom = (type, spec) => object(`${type} one`, `spec: { ${spec} }`);
const TEMPLATE = `{ metadata: { labels: { app: web } }, spec: { ${POD_SPEC} } }`;
const PAIR = `selector: { matchLabels: { app: web } }, template: ${TEMPLATE}`;
const ROLLOUT = custom("argoproj.io/v1alpha1 Rollout", PAIR);
const FIRST = { firstInstall: true };
const withMessage = (text) => [{ severity: "warning", message: expect.stringContaining(text) }];

describe("metadata in a template", () => {
  const WORKFLOW = custom("argoproj.io/v1alpha1 Workflow", 'podMetadata: { labels: { run: "{{workflow.name}}" } }');
  const bad = (place) => `places: [${place}], labels: { owner: "a b" }`;

  // biome-ignore format: one case per line
  test.each([
    [custom("batch/v1 CronJob", `jobTemplate: { spec: { template: ${TEMPLATE} } }`), bad("jobs"), "the Jobs made from it"],
    [custom("cert-manager.io/v1 Certificate", ""), bad("children"), "the objects made from it"],
    [custom("example.org/v1 Worker", `template: ${TEMPLATE}`), bad("pods"), "the pods made from it"],
    [custom("example.org/v1 Worker", "podLabels: {}"), 'patch: { spec: { podLabels: { "a b": c } } }', "not a valid label key"],
    [custom("monitoring.coreos.com/v1 PodMonitor", ""), 'patch: { spec: { selector: { matchLabels: { a: "b c" } } } }', "its selector could not be used"],
    [WORKFLOW, bad("pods"), "`a b` is not a valid value"],
    [ROLLOUT, 'places: [pods], labels: { run: "{{workflow.name}}" }', "not a valid value"],
    [ROLLOUT, 'places: [pods], annotations: { "a/b/c": d }', "not a valid annotation key"],
    [ROLLOUT, "places: [pods], annotations: { controller.kubernetes.io/pod-deletion-cost: high }", "32-bit integer"],
    [ROLLOUT, "patch: { spec: { template: { metadata: { labels: { shard: 1 } } } } }", "a number, not text"],
    [custom("kafka.strimzi.io/v1 KafkaConnect", "template: { pod: {} }"), "places: [pods], labels: { strimzi.io/team: pay }", "for itself"],
  ])("is refused later: %#", (manifests, rule, message) => {
    expect(found("refused-later", manifests, rules(rule), FIRST)).toMatchObject(withMessage(message));
  });

  test.each([
    ["the server refuses it at once", workload("StatefulSet", "db"), bad("pods")],
    ["the operator expands it", WORKFLOW, 'places: [pods], labels: { step: "{{pod.name}}" }'],
    [
      "an unknown operator may expand it",
      custom("example.org/v1 Worker", `template: ${TEMPLATE}`),
      'places: [pods], labels: { a: "$(name)" }',
    ],
  ])("is not reported where %s", (_, manifests, rule) => {
    expect(found("refused-later", manifests, rules(rule), FIRST)).toEqual([]);
  });
});

describe("a change to a deployed custom workload", () => {
  const label = (places) => `places: [${places}], labels: { team: pay }`;
  const wrapped = (type, spec) =>
    custom(
      "kubernetes.crossplane.io/v1alpha2 Object",
      `forProvider: { manifest: { ${type}, metadata: { name: a }, spec: { ${spec} } } }`,
    );
  const jobSet = (fields = "") =>
    custom(
      "jobset.x-k8s.io/v1alpha2 JobSet",
      `replicatedJobs: [{ template: { spec: { template: ${TEMPLATE} } } }], ${fields}`,
    );
  const claims = (storage, labels = "") =>
    `volumeClaimTemplates: [{ metadata: { name: data, ${labels} }, spec: { resources: { requests: { storage: ${storage} } } } }]`;
  const search = (name, templates) =>
    custom("elasticsearch.k8s.elastic.co/v1 Elasticsearch", `nodeSets: [{ name: ${name}, ${templates} }]`);

  // biome-ignore format: one case per line
  test.each([
    [custom("apps.kruise.io/v1alpha1 CloneSet", PAIR), label("pods, selectors"), "refuses a new selector"],
    [custom("apps.openshift.io/v1 DeploymentConfig", `selector: { app: web }, template: ${TEMPLATE}`), label("pods, selectors"), "refuses a new selector"],
    [custom("cluster.x-k8s.io/v1beta1 MachineDeployment", PAIR), label("children, selectors"), "refuses a new selector"],
    [wrapped("apiVersion: apps/v1, kind: Deployment", PAIR), label("pods, selectors"), "selector of a Deployment is immutable"],
    [wrapped("apiVersion: batch/v1, kind: Job", `template: ${TEMPLATE}`), label("pods"), "template of a Job is immutable"],
    [jobSet(), label("pods"), "template of a JobSet is immutable"],
    [custom("kubeflow.org/v2beta1 MPIJob", `mpiReplicaSpecs: { Worker: { template: ${TEMPLATE} } }`), label("pods"), "tend to refuse"],
    [custom("apps.kruise.io/v1beta1 StatefulSet", claims("1Gi")), "jsonPatch: [{ op: add, path: /spec/volumeClaimTemplates/0/metadata/labels, value: { a: b } }]", "claim templates cannot change"],
  ])("is refused later, and fixed: %#", (manifests, rule, message) => {
    expect(found("refused-later", manifests, rules(rule))).toMatchObject(withMessage(message));
    fixed("refused-later", manifests, rules(rule));
    expect(found("refused-later", manifests, rules(rule), FIRST)).toEqual([]);
  });

  test.each([
    ["a suspended JobSet", jobSet("suspend: true")],
    [
      "a template for later Jobs",
      custom("argoproj.io/v1alpha1 AnalysisTemplate", `job: { spec: { template: ${TEMPLATE} } }`),
    ],
    [
      "a Job for each trial",
      custom(
        "kubeflow.org/v1beta1 Experiment",
        `trialTemplate: { trialSpec: { apiVersion: batch/v1, kind: Job, spec: { template: ${TEMPLATE} } } }`,
      ),
    ],
    ["a Rollout's pods", ROLLOUT],
  ])("is not for %s", (_, manifests) => {
    expect(found("refused-later", manifests, rules(label("pods")))).toEqual([]);
  });

  test("that only replaces pods is a note", () => {
    expect(found("restart", custom("apps.kruise.io/v1alpha1 CloneSet", PAIR), rules(label("pods")))).toHaveLength(1);
  });

  test("is judged by node set, and may resize", () => {
    const against = search("hot", claims("1Gi"));
    const count = (manifests) => found("refused-later", manifests, "", { against }).length;
    const labelled = claims("1Gi", "labels: { a: b }");
    expect([search("hot", labelled), search("warm", labelled), search("hot", claims("2Gi"))].map(count)).toEqual([
      1, 0, 0,
    ]);
  });
});

describe("a Pod Security level", () => {
  const ENFORCE = "pod-security.kubernetes.io/enforce";
  const namespace = (level) => object("v1 Namespace default", "", level && `labels: { ${ENFORCE}: ${level} }`);
  const setLevel = (level) => rules(`match: { kinds: [Namespace] }, labels: { ${ENFORCE}: ${level} }`);
  const AGENT = workload("DaemonSet", "agent", "", "hostPID: true");
  const POD = object("v1 Pod one", `spec: { ${POD_SPEC}, hostPID: true }`);

  test("that a rule raises is blamed on it, and fixed", () => {
    const manifests = namespace() + workload("Deployment", "web");
    expect(found("refused-later", manifests, setLevel("baseline"))).toEqual([]);
    expect(found("refused-later", manifests, setLevel("restricted"))).toMatchObject([
      { introduced: true, related: [{ kind: "Namespace" }], message: expect.stringContaining("runAsNonRoot") },
    ]);
    fixed("refused-later", manifests, setLevel("restricted"));
  });

  test("that is removed falls back to the cluster's default", () => {
    expect(found("refused-later", namespace("privileged") + AGENT, setLevel(null))).toMatchObject(
      withMessage("cluster's default"),
    );
    expect(found("refused-later", namespace("baseline") + AGENT, setLevel(null))).toEqual([]);
  });

  test("leaves a running Pod alone until its image changes", () => {
    const manifests = namespace() + POD;
    expect(found("pod-security", manifests, setLevel("baseline"))).toEqual([]);
    expect(found("refused-later", manifests, setLevel("baseline"))).toHaveLength(1);
    const against = manifests.replace("example.org/main", "example.org/old");
    expect(found("pod-security", manifests, setLevel("baseline"), { against })).toHaveLength(1);
  });

  test("counts when only the deployed state has the Namespace", () => {
    expect(found("refused-later", AGENT, "", { against: namespace("baseline") + AGENT })).toHaveLength(1);
  });

  test("is not held against what an operator may still fill in", () => {
    const worker = (podSpec) =>
      namespace() + custom("example.org/v1 Worker", `template: { spec: { ${POD_SPEC}, ${podSpec} } }`);
    expect(found("refused-later", worker(""), setLevel("restricted"))).toEqual([]);
    expect(found("refused-later", worker("hostIPC: true"), setLevel("restricted"))).toHaveLength(1);
  });

  test("that a rule sets is noted as not checked for an operator's pods", () => {
    const prometheus = custom("monitoring.coreos.com/v1 Prometheus", "replicas: 1");
    expect(found("not-checked", namespace() + prometheus + ROLLOUT, setLevel("baseline"))).toMatchObject([
      { object: { kind: "Prometheus" } },
    ]);
    expect(found("not-checked", namespace("baseline") + prometheus)).toEqual([]);
  });

  test("is not enforced by the `warn` label", () => {
    expect(found("refused-later", namespace() + AGENT, setLevel("baseline").replace("enforce", "warn"))).toEqual([]);
  });
});
