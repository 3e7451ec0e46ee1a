import { expect, test } from "vitest";
import { object, POD_SPEC, workload } from "../../test/objects.ts";
import { readManifests } from "../manifest/read.ts";
import { createCatalog } from "./catalog.ts";

const { objects } = readManifests([
  {
    name: "in.yaml",
    text: [
      object(
        "apiextensions.k8s.io/v1 CustomResourceDefinition crd",
        `spec: { group: example.org, scope: Cluster, names: { kind: Mouse, plural: mice, shortNames: [ms] },
         versions: [{ name: v1, schema: { openAPIV3Schema: { description: one } } }] }`,
      ),
      object("example.org/v1 Mouse mouse"),
      object("v1 Service service"),
      object("serving.knative.dev/v1 Service knative", `spec: { template: { spec: { ${POD_SPEC} } } }`),
      workload("Deployment", "deployment"),
      object("extensions/v1beta1 Ingress ingress"),
      object("networking.k8s.io/v1 NetworkPolicy policy"),
      object("v1 Pod pod", `spec: { ${POD_SPEC} }`),
      object("monitoring.coreos.com/v1 Prometheus prometheus", "spec: {}"),
      object("example.org/v1 Runner runner", `spec: { pod: { spec: { ${POD_SPEC} } } }`),
      object(
        "cert-manager.io/v1 Issuer issuer",
        "spec: { acme: { solvers: [{ http01: { ingress: { podTemplate: {} } } }] } }",
      ),
    ].join(""),
  },
]);
const catalog = createCatalog(objects, []);

test.each([
  ["Service", "service knative"],
  ["SERVICE.core", "service"],
  ["services.serving.knative.dev", "knative"],
  ["svc", "service"],
  ["deploy.apps", "deployment"],
  ["Deployment.core", ""],
  ["ing", "ingress"],
  ["ingresses", "ingress"],
  ["networkpolicies", "policy"],
  ["crd", "crd"],
  ["mice", "mouse"],
  ["ms", "mouse"],
  ["runners", "runner"],
  ["*.example.org", "mouse runner"],
  ["*.k8s.io", "crd policy"],
  ["*s", "ingress prometheus"],
  ["workloads", "knative deployment prometheus runner"],
  ["constructor", ""],
])("the kind %s matches %j", (pattern, names) => {
  const matched = objects.filter(catalog.kindMatcher(pattern));
  expect(matched.map(({ name }) => name).join(" ")).toBe(names);
});

test.each([
  ["", "Namespace", false],
  ["apps", "Deployment", true],
  ["cert-manager.io", "ClusterIssuer", false],
  ["example.org", "Mouse", false],
  ["example.org", "Runner", true],
  ["example.org", "Namespace", true],
])("%j %s is namespaced: %s", (group, kind, namespaced) => {
  expect(catalog.isNamespaced(group, kind)).toBe(namespaced);
});

test("a schema belongs to one version", () => {
  expect(catalog.schemaOf("example.org/v1", "Mouse")).toEqual({ description: "one" });
  expect(catalog.schemaOf("example.org/v2", "Mouse")).toBeUndefined();
});

test("the catalog is kept until the custom places change", () => {
  const kept = createCatalog(objects, []);
  expect(createCatalog(objects, [])).toBe(kept);
  expect(createCatalog(objects, [{ kind: "Mouse", path: "spec.meta", place: "pods" }])).not.toBe(kept);
});
