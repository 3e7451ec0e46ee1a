import { expect, test } from "vitest";
import { fixed, found, object, rules, workload } from "../../../test/objects.ts";
import { WELL_KNOWN_KEYS } from "../../kinds/well-known.ts";

const WEB = workload(
  "Deployment",
  "web",
  "",
  "volumes: [{ name: data, persistentVolumeClaim: { claimName: web-data } }]",
);
const own = (entry) => `annotations: { ${entry} }`;
const pods = (entry, field = "annotations") => `places: [pods], ${field}: { ${entry} }`;
const INJECT = pods("sidecar.istio.io/inject: 'true'", "labels");

test("each well-known key names its source, and accepts the values that it suggests", () => {
  for (const { key, source, values, format } of WELL_KNOWN_KEYS) {
    expect(source, key).toMatch(/^[\w-]+\/[\w-]+: \S/);
    expect(
      values.filter((value) => format && !format.accepts(value)),
      key,
    ).toEqual([]);
  }
});

// biome-ignore format: one case per line
test.each([
  [own("argocd.argoproj.io/sync-options: 'Prune=False,Replace=true'"), WEB, "does not understand `Prune=False`"],
  [own("argocd.argoproj.io/sync-options: CreateNamespace=true"), WEB, "`CreateNamespace=true`"],
  [own("argocd.argoproj.io/hook: pre-install"), WEB, "Argo CD does not understand"],
  [own("helm.sh/hook: pre-instal"), WEB, "out of the release"],
  [own("helm.sh/hook-weight: '1.5'"), WEB, "`1.5`"],
  [own("kustomize.toolkit.fluxcd.io/force: 'true'"), WEB, "Flux does not understand"],
  [own("reloader.stakater.com/auto: enabled"), WEB, "Reloader does not understand"],
  [pods("linkerd.io/inject: 'true'"), WEB, "Linkerd does not understand"],
  [pods("prometheus.io/port: http"), WEB, "`http`"],
  [pods("cluster-autoscaler.kubernetes.io/safe-to-evict: 'False'"), WEB, "`False`"],
  ["labels: { istio-injection: 'true' }", object("v1 Namespace shop"), "Istio does not understand"],
  [pods("prometheus.io/scrape: 'yes'"), object("v1 Pod one"), "`yes`"],
  [pods("prometheus.io/scrape: 'yes'"), object("k8s.mariadb.com/v1alpha1 MariaDB db", "spec: {}"), "`yes`"],
  [pods("backup.velero.io/backup-volumes: web-data"), WEB, "no such volume"],
  [pods("backup.velero.io/backup-volumes-excludes: 'cache, data'"), WEB, "still backs up `data`"],
  [own("helm.sh/resource-policy: delete"), WEB, "leaves it behind"],
  [own("argocd.argoproj.io/sync-options: ClientSideApplyMigration=false"), WEB, "Argo CD does not understand"],
  [own("argocd.argoproj.io/compare-options: 'IgnoreExtraneous,ServerSideDiff=true'"), WEB, "reads `ServerSideDiff=true` in"],
  [pods("traffic.sidecar.istio.io/excludeInboundPorts: '80,65536'"), WEB, "refuses such a pod"],
  [pods("karpenter.sh/do-not-disrupt: 0s"), WEB, "`0s`"],
  [own("karpenter.sh/do-not-disrupt: 30m"), object("v1 Node one"), "only from a pod"],
  [INJECT, workload("Deployment", "kube-system/web"), "every pod in `kube-system`"],
  [INJECT, workload("DaemonSet", "agent", "", "hostNetwork: true"), "host's network"],
  [INJECT, WEB + object("v1 Namespace default", "", "labels: { istio-injection: disabled }"), "`istio-injection=disabled`"],
])("{ %s } does nothing", (rule, manifests, message) => {
  expect(found("ineffective", manifests, rules(rule))).toMatchObject([
    { severity: "warning", introduced: true, message: expect.stringContaining(message) },
  ]);
});

test.each([
  own("argocd.argoproj.io/sync-options: 'Prune=false, Replace=false'"),
  own("argocd.argoproj.io/sync-wave: '-5'"),
  own("helm.sh/hook: 'Pre-Install, test-success'"),
  own("kustomize.toolkit.fluxcd.io/prune: Disabled"),
  own("kustomize.toolkit.fluxcd.io/prune: enabled"),
  own("reloader.stakater.com/auto: 'True'"),
  own("argocd.argoproj.io/sync-wave: '{{ .wave }}'"),
  pods("karpenter.sh/do-not-disrupt: 1h30m"),
  pods("backup.velero.io/backup-volumes: data"),
  pods("backup.velero.io/backup-volumes-excludes: 'data,other'"),
  pods("traffic.sidecar.istio.io/excludeInboundPorts: '80, 65535'"),
  own("argocd.argoproj.io/compare-options: IgnoreExtraneous"),
  pods("prometheus.io.scrape: 'true'"),
  pods("prometheus.io/port2: '9091'"),
  INJECT,
])("{ %s } is fine", (rule) => {
  expect(found("ineffective", WEB, rules(rule))).toEqual([]);
});

test("Reloader reads the pod template only if the workload says nothing", () => {
  const ruleFile = rules(own("reloader.stakater.com/auto: 'false'"), pods("reloader.stakater.com/auto: 'true'"));
  expect(found("ineffective", WEB, ruleFile)).toMatchObject([
    { message: expect.stringContaining("the workload itself has") },
  ]);
});

test.each([
  ["configmap.reloader.stakater.com/reload: flags", 1],
  ["configmap.reloader.stakater.com/auto: 'true'", 0],
  ["secret.reloader.stakater.com/reload: token", 0],
])("Reloader's list of ConfigMaps on the pod template, with %s on the workload", (entry, amount) => {
  const ruleFile = rules(own(entry), pods("configmap.reloader.stakater.com/reload: settings"));
  expect(found("ineffective", WEB, ruleFile)).toHaveLength(amount);
});

test("Argo CD reads the way to diff from an Application", () => {
  const ruleFile = rules(own("argocd.argoproj.io/compare-options: ServerSideDiff=true"));
  expect(found("ineffective", object("argoproj.io/v1alpha1 Application shop"), ruleFile)).toEqual([]);
});

test("a bad value in the input is reported too", () => {
  const claim = object("v1 PersistentVolumeClaim data", "", own("helm.sh/resource-policy: retain"));
  expect(found("ineffective", claim)).toMatchObject([{ introduced: false }]);
});

test("a slip in a key is reported once, and fixed", () => {
  const [manifests, ruleFile] = [
    WEB + object("v1 Service web"),
    rules(own("argocd.argoproj.io/sync-option: Prune=false")),
  ];
  expect(found("ineffective", manifests, ruleFile)).toHaveLength(1);
  expect(fixed("ineffective", manifests, ruleFile)).toContain("argocd.argoproj.io/sync-options: Prune=false");
});

test.each([
  ["monitoring.coreos.com/v1 Prometheus", "", "app.kubernetes.io/instance"],
  ["operator.victoriametrics.com/v1beta1 VMAgent", "", "managed-by"],
  ["kafka.strimzi.io/v1 KafkaConnect", "template: { pod: {} }", "app.kubernetes.io/component"],
])("a pod label that the operator of a %s overwrites is reported and fixed", (type, spec, key) => {
  const manifests = object(`${type} main`, `spec: { ${spec} }`);
  const rule = `places: [object, pods], labels: { ${key}: mine, team: pay }`;
  expect(found("ineffective", manifests, rules(rule))).toMatchObject([
    { path: expect.stringMatching(`^spec.*${key}`) },
  ]);
  fixed("ineffective", manifests, rules(rule));
  expect(found("ineffective", manifests, rules(`${rule}, accept: [ineffective]`))).toMatchObject([
    { severity: "note" },
  ]);
});

test.each([
  [WEB, pods("pod-template-hash: a", "labels"), 1],
  [workload("DaemonSet", "agent"), pods("pod-template-hash: a", "labels"), 0],
  [object("v1 Namespace shop"), "labels: { kubernetes.io/metadata.name: other }", 1],
  [object("v1 Namespace shop"), "labels: { kubernetes.io/metadata.name: shop }", 0],
  [object("postgresql.cnpg.io/v1 Cluster db", "spec: {}"), "places: [children], labels: { cnpg.io/cluster: a }", 1],
])("a key that Kubernetes or an operator sets itself: %#", (manifests, rule, amount) => {
  expect(found("ineffective", manifests, rules(rule))).toHaveLength(amount);
});

test("a Pod Security level does nothing as an annotation", () => {
  fixed("misplaced", object("v1 Namespace shop"), rules(own("pod-security.kubernetes.io/enforce: baseline")));
});
