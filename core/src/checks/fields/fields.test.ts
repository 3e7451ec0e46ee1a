import { describe, expect, it } from "vitest";
import { FIELD_SAMPLES, WIDGET_CRD } from "../../../test/field-samples.ts";
import { fixed, found, object, POD_SPEC, rules, workload } from "../../../test/objects.ts";
import { stamp } from "../../../test/support.ts";
import { formatOf, NAME_FORMATS } from "../../apiserver/fields/formats.ts";
import { CORRECTIONS, FIELD_TABLE } from "../../apiserver/fields/schema.ts";
import { TYPE_RULES } from "../../apiserver/fields/type-rules.ts";
import { summaryOf } from "../../report/summary.ts";

const errors = (manifests: string, ruleFile = "", options = {}) =>
  stamp(manifests, ruleFile, options).findings.filter(({ severity }) => severity === "error");
const setting = (path: string, value: string) => rules(`jsonPatch: [{ op: add, path: ${path}, value: ${value} }]`);
const WEB = workload("Deployment", "web");

it.each(FIELD_SAMPLES)("%s", (_, manifest, refused, serverSide) => {
  for (const [deployer, end] of [
    ["kubectl", refused],
    ["helm4", serverSide ?? refused],
  ]) {
    const paths = errors(WIDGET_CRD + manifest.replace("NAME", "a"), "", { deployer }).map(({ path }) => path);
    expect(paths.map((path) => path.slice(-(end?.length ?? 0)))).toEqual(end ? [end] : []);
  }
});

it("the tables name only types, fields and formats that exist", () => {
  const hasField = (field: string) => FIELD_TABLE.types[field.replace(/\.\w+$/, "")]?.[field.split(".").at(-1)];
  const formats = Object.keys(CORRECTIONS).flatMap((each) => /^format=(.*)/.exec(each)?.[1] ?? []);
  expect(
    Object.values(CORRECTIONS)
      .flat()
      .filter((field) => !hasField(field)),
  ).toEqual([]);
  expect([...TYPE_RULES.keys()].filter((type) => !FIELD_TABLE.types[type])).toEqual([]);
  expect(() => [...formats, ...NAME_FORMATS.values()].map(formatOf)).not.toThrow();
});

describe("an unknown field", () => {
  const cronJob = object(
    "batch/v1 CronJob a",
    `spec: { schedule: '@daily', jobTemplate: { spec: { template: { spec: { restartPolicy: Never, ${POD_SPEC} } } } } }`,
  );
  const podPatch = rules("match: { kinds: [workloads] }, patch: { spec: { template: { spec: { nodeName: a } } } }");

  it("that a rule invents is blamed on it, with its right place and a fix", () => {
    expect(errors(cronJob + WEB, podPatch)).toMatchObject([
      { check: "unknown-field", introduced: true, remedy: expect.stringContaining("`spec.jobTemplate.spec.template`") },
    ]);
    expect(fixed("unknown-field", cronJob + WEB, podPatch)).toContain("exclude");
  });

  it.each([
    ["/spec/replica", "Write `replicas`."],
    ["/spec/template/spec/replicas", "`spec.replicas`"],
    ["/spec/template/spec/image", "`spec.template.spec.containers[0].image`"],
  ])("at %s gets the remedy %s", (path, remedy) => {
    expect(found("unknown-field", WEB, setting(path, "a"))[0].remedy).toContain(remedy);
  });

  it.each([
    [undefined, "error"],
    ["kubectl", "error"],
    ["helm4", "error"],
    ["argocd-server-side", "error"],
    ["helm3", "warning"],
    ["argocd", "warning"],
    ["argocd-replace", "warning"],
    ["flux-kustomize", "warning"],
  ] as const)("under %s is of the severity %s", (deployer, severity) => {
    expect(found("unknown-field", WEB, setting("/spec/replica", "1"), { deployer })).toMatchObject([{ severity }]);
  });

  it.each(["bare: { a: 1 }", "extra: { listed: { b: 1 } }"])("in %s is dropped by server-side apply", (part) => {
    const input = WIDGET_CRD + object("example.org/v1 Widget a", `spec: { size: 1, ${part} }`);
    expect(found("unknown-field", input, "", { deployer: "helm4" })).toMatchObject([{ severity: "warning" }]);
    expect(found("unknown-field", input, "", { deployer: "kubectl" })).toMatchObject([{ severity: "error" }]);
  });

  it("may be one of a newer Kubernetes", () => {
    expect(errors(workload("Deployment", "web", "", "schedulingGroup: { podGroupName: a }"))).toEqual([]);
    const options = { kubeVersion: "v1.99.0" };
    expect(found("unknown-field", WEB, setting("/spec/future", "1"), options)).toMatchObject([{ severity: "warning" }]);
  });
});

describe("the merged object", () => {
  const [STRATEGY, UPDATE, VOLUMES] = ["/spec/strategy", "/spec/updateStrategy", "/spec/template/spec/volumes"];
  const [ALL, SERVER_SIDE] = [["kubectl", "helm3", "helm4"], ["helm4"]];

  // Each row was run with the real tools against kube-apiserver 1.34.
  it.each([
    ["Deployment", STRATEGY, "{ type: RollingUpdate }", "{ type: Recreate }", SERVER_SIDE],
    ["Deployment", STRATEGY, "{ rollingUpdate: { maxSurge: 1 } }", "{ type: Recreate }", []],
    ["StatefulSet", UPDATE, "{}", "{ type: OnDelete }", ALL],
    ["StatefulSet", UPDATE, "{ type: RollingUpdate }", "{ type: OnDelete }", []],
    ["DaemonSet", UPDATE, "{}", "{ type: OnDelete }", []],
    ["Deployment", VOLUMES, "[{ name: a }]", "[{ name: a, configMap: { name: b } }]", SERVER_SIDE],
    ["Deployment", VOLUMES, "[{ name: a, secret: { secretName: b } }]", "[{ name: a, configMap: { name: b } }]", []],
  ])("a %s whose %s goes from %s to %s", (kind, path, before, after, refusing) => {
    const deployed = stamp(workload(kind, "web"), setting(path, before)).output;
    expect(ALL.filter((deployer) => errors(deployed, setting(path, after), { deployer }).length > 0)).toEqual(refusing);
  });

  it("gets a note where only some deployers refuse it, and none is named", () => {
    expect(stamp(WEB, setting(STRATEGY, "{ type: Recreate }")).findings).toMatchObject([
      { check: "deployer-dependent" },
    ]);
  });

  it("loses its node ports with its type", () => {
    const service = object("v1 Service a", "spec: { type: NodePort, ports: [{ port: 80, nodePort: 30080 }] }");
    expect(errors(service, setting("/spec/type", "ClusterIP"))).toEqual([]);
    expect(errors(service, setting("/spec/type", "ClusterIP"), { firstInstall: true })).toHaveLength(1);
  });

  it.each([
    ["externalTrafficPolicy: Local", "externalTrafficPolicy: Local", 0],
    ["", "externalTrafficPolicy: Cluster", 0],
    ["loadBalancerClass: a.b/c", "loadBalancerClass: a.b/c", 0],
    ["loadBalancerSourceRanges: [10.0.0.0/8]", "loadBalancerSourceRanges: [10.0.0.0/8]", 1],
  ])("that was a load balancer with `%s`, and keeps `%s`, has %i errors", (before, after, count) => {
    const service = (spec: string) => object("v1 Service a", `spec: { ports: [{ port: 80 }], ${spec} }`);
    expect(errors(service(after), "", { against: service(`type: LoadBalancer, ${before}`) })).toHaveLength(count);
  });

  it("loses them also beside a new port, and where two ports share a number", () => {
    const service = (spec: string, metadata = "") => object("v1 Service a", `spec: { ${spec} }`, metadata);
    const against = service("type: NodePort, ports: [{ name: a, port: 80, nodePort: 30080 }]");
    const ports = "ports: [{ name: b, port: 81 }, { name: a, port: 80, nodePort: 30080 }]";
    expect(errors(service(ports), "", { against })).toEqual([]);
    const dns = (more = "") => `ports: [{ name: a, port: 53, ${more} }, { name: b, port: 53, protocol: UDP, ${more} }]`;
    const live = service(`type: LoadBalancer, ${dns("nodePort: 30053")}`, "uid: a");
    expect(errors(service(`type: ClusterIP, ${dns()}`), "", { against: live })).toEqual([]);
    expect(errors(service(dns("nodePort: 30053")), "", { against: service(dns()) })).toHaveLength(2);
  });

  it("keeps what a Secret's stringData once wrote", () => {
    const secret = (data = "") => object("v1 Secret a", `type: kubernetes.io/tls, ${data}`);
    expect(errors(secret(), "", { against: secret("stringData: { tls.crt: a, tls.key: a }") })).toEqual([]);
    expect(errors(secret(), "", { against: secret("data: { tls.crt: YQ==, tls.key: YQ== }") })).toHaveLength(2);
  });

  it("is not merged where Argo CD replaces it", () => {
    expect(errors(WEB, setting(STRATEGY, "{ type: Recreate }"), { deployer: "argocd-replace" })).toEqual([]);
  });

  it("may keep what the cluster holds already", () => {
    const widget = (metadata = "") => object("example.org/v1 Widget a", "spec: { size: 0 }", metadata);
    expect(errors(widget(), "", { against: WIDGET_CRD + widget("uid: a") })).toEqual([]);
    expect(errors(widget(), "", { against: WIDGET_CRD })).toMatchObject([{ path: "spec.size" }]);
  });
});

describe("a list with a repeated or missing key, under a three-way patch", () => {
  const [ENV, SECRETS] = ["/spec/template/spec/containers/0/env", "/spec/template/spec/imagePullSecrets"];
  const FROM = "valueFrom: { fieldRef: { fieldPath: metadata.name } }";
  const env = (text: string) =>
    `[${text.split(" ").map(([name, value]) => `{ name: ${name}, ${value === "*" ? FROM : `value: ${value}`} }`)}]`;
  const LONG = [..."CDEFGHIJKLMOP"].map((name) => `${name}a`).join(" ");
  const verdicts = (manifest: string, path: string, before: string, after: string, deployer = "kubectl") =>
    stamp(stamp(manifest, setting(path, before)).output, setting(path, after), { deployer })
      .findings.filter(({ check }) => check !== "restart" && check !== "value-lost")
      .map(({ severity, check }) => `${severity} ${check}`);

  // Each row was run with kubectl against kube-apiserver 1.34. `Ab` is the variable A with the value b, and `*` a `valueFrom`.
  it.each([
    ["Aa", "Aa A*", ["error invalid-field"]],
    [`A* ${LONG}`, `A* ${LONG} Aa`, ["error invalid-field"]],
    ["Aa Ba Ab", "Ac Bb Ad", ["error invalid-field"]],
    ["Aa Ba Ab", "Aa Bb Ab", []],
    ["Aa", "Aa Ab", ["note lost-in-merge"]],
    ["Aa Ab Ba", "Aa Ba", ["warning lost-in-merge"]],
    [`Aa Ab ${LONG}`, `Aa ${LONG}`, ["warning lost-in-merge"]],
    ["Aa Bc B* Ba", "Aa Bc B* Ba B*", ["note lost-in-merge"]],
  ])("from %s to %s", (before, after, expected) => {
    expect(verdicts(WEB, ENV, env(before), env(after))).toEqual(expected);
    expect(verdicts(WEB, ENV, env(before), env(after), "helm3")).toEqual(expected);
  });

  it.each([
    ["[{ name: a }]", "[{ name: a }, {}]", ["error invalid-field"]],
    ["[{ name: '' }]", "[{ name: a }]", ["error invalid-field"]],
    ["[{ name: a }]", "[{ name: '' }]", []],
    ["[]", "[{}]", []],
  ])("pull secrets from %s to %s", (before, after, expected) => {
    expect(verdicts(WEB, SECRETS, before, after)).toEqual(expected);
    expect(verdicts(WEB, SECRETS, before, after, "helm4")).toEqual([]);
  });

  it("an empty key fails each later upgrade, and not the first install", () => {
    const manifest = stamp(WEB, setting(SECRETS, "[{ name: '' }]")).output;
    expect(errors(manifest)).toEqual([]);
    expect(errors(manifest, "", { against: manifest })).toMatchObject([{ check: "invalid-field" }]);
  });

  it("a port's second protocol is lost, and a port that is given twice passes as one", () => {
    const service = object("v1 Service a", "spec: {}");
    const ports = (second: string) =>
      verdicts(service, "/spec/ports", "[{ name: a, port: 53 }]", `[{ name: a, port: 53 }, ${second}]`);
    expect(ports("{ name: b, port: 53, protocol: UDP }")).toEqual(["warning lost-in-merge"]);
    expect(ports("{ name: a, port: 53 }")).toEqual(["warning invalid-field"]);
  });
});

it("reports a bad label once, under the name of its own check", () => {
  expect(errors(object("v1 ConfigMap a", "", "labels: { a: 1 }"))).toMatchObject([{ check: "invalid-metadata" }]);
});

it("offers to quote a number", () => {
  expect(fixed("invalid-field", object("v1 ConfigMap a", "data: { a: 1 }"))).toContain('"1"');
});

it("does not judge a variable that Flux fills in", () => {
  const { findings } = stamp(WEB.replace("spec:\n", "spec:\n  replicas: ${COUNT}\n"), "", {
    deployer: "flux-kustomize",
  });
  expect(findings).toMatchObject([{ check: "not-checked", path: "spec.replicas" }]);
});

it("nor a field that depends on such a variable, and still judges the others", () => {
  const pod = "tolerations: [{ key: a, effect: '${EFFECT}', tolerationSeconds: 5 }, { effect: NoSchedule }]";
  const found = errors(workload("Deployment", "web", "", pod), "", { deployer: "flux-kustomize" });
  expect(found.map(({ path }) => path)).toEqual(["spec.template.spec.tolerations[1].key"]);
});

it("counts the objects that have no schema, and finds nothing in them", () => {
  const encrypted = object("v1 Secret a", "data: { a: 'ENC[x]' }, sops: { mac: x }");
  const result = stamp(object("example.org/v1 Gadget a", "spec: { a: 1 }") + encrypted + WEB);
  expect(summaryOf(result)).toBe("0 of 3 objects change; 2 without a schema; no findings");
});

describe("dropped replicas", () => {
  const scaled = (replicas: number) => stamp(WEB, setting("/spec/replicas", `${replicas}`)).output;
  const managed = (...managers: string[]) => {
    const entries = managers.map(
      (manager) => `{ manager: ${manager}, operation: Apply, fieldsV1: { "f:spec": { "f:replicas": {} } } }`,
    );
    return scaled(8).replace("  name: web\n", `  name: web\n  uid: a\n  managedFields: [${entries}]\n`);
  };

  it.each([
    ["8", scaled(8), 1],
    ["1", scaled(1), 0],
    ["a number that Helm owns", managed("helm"), 1],
    ["a number that another owns", managed("scaler"), 0],
    ["a number that both own", managed("helm", "scaler"), 0],
  ])("after %s", (_, against, amount) => {
    expect(found("replicas-reset", WEB, "", { against, deployer: "helm4" })).toHaveLength(amount);
  });

  it("are blamed on the rule that drops them, except on a first install", () => {
    const drop = rules("name: Drop, patch: { spec: { replicas: null } }");
    expect(found("replicas-reset", scaled(3), drop)).toMatchObject([{ introduced: true }]);
    expect(found("replicas-reset", scaled(3), drop, { firstInstall: true })).toEqual([]);
  });
});
