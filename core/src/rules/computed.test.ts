import { describe, expect, it } from "vitest";
import { configMap, deployment, service } from "../../test/manifests.ts";
import { findingsOf, stamp, valuesOf } from "../../test/support.ts";
import { valueAt } from "../value/value.ts";

const at = (output, ...path) => valuesOf(output).map((value) => valueAt(value, path));
const POD = ["spec", "template", "metadata"];
const WITH_SIDECAR = `${deployment("web")}        - name: proxy\n          image: example.org/proxy:1\n`;

it("stops rules that double a value again and again", () => {
  const double = { annotations: { a: { template: "${annotations[a]}${annotations[a]}" } } };
  const rules = JSON.stringify({ rules: [{ annotations: { a: "xx" } }, ...Array(40).fill(double)] });
  expect(findingsOf(stamp(configMap("cfg"), rules), "limit")[0].message).toContain("more than 256 KiB");
});

describe("a template", () => {
  const metadata = "namespace: shop, labels: { v: 1.10, e: '', raw: '${name}' }, annotations: { a.b/c: x }";
  const input = `# Source: store/templates/cm.yaml\n${configMap("cfg", metadata).slice(4)}`;

  it.each([
    ["{ template: '${namespace}-${name}' }", "shop-cfg"],
    ["{ template: '${kind} of ${release} from ${chart}' }", "ConfigMap of demo from store"],
    ["{ template: '${labels[v]}${labels[e]}/${annotations[a.b/c]}' }", "1.10/x"],
    ["{ template: '$${name} $name $$ {name}' }", "${name} $name $$ {name}"],
    ["{ template: '${labels[raw]}' }", "${name}"],
    ["'${name}'", "${name}"],
    ["{ default: '${name}' }", "${name}"],
    ["{ default: { template: '${name}' } }", "cfg"],
    ["{ template: '${namespace}', map: { x: a, 's*': b, shop: c } }", "b"],
    ["{ template: '${namespace}', map: { '*': '${name}' } }", "${name}"],
    ["{ template: '100', map: { '1*': first, 100: second } }", "first"],
    ["{ default: { template: '${name}', map: { cfg: 1.10 } } }", "1.10"],
  ])("%s", (entry, value) => {
    const { output } = stamp(input, `rules: [{ annotations: { out: ${entry} } }]`, { release: "demo" });
    expect(at(output, "metadata", "annotations", "out")).toEqual([value]);
  });

  it("reads labels as earlier rules left them, and not as its own rule does", () => {
    const rules = "rules: [{ labels: { a: one } }, { labels: { a: two, b: { template: '${labels[a]}' } } }]";
    expect(at(stamp(configMap("c"), rules).output, "metadata", "labels")).toEqual([{ a: "two", b: "one" }]);
  });

  it("gives the release namespace to objects that name none, cluster-scoped ones too", () => {
    const role = "---\napiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: { name: r }\n";
    const rules = "rules: [{ labels: { ns: { template: '${namespace}' } } }]";
    const { output } = stamp(configMap("a") + role + configMap("b", "namespace: own"), rules, { namespace: "prod" });
    expect(at(output, "metadata", "labels", "ns")).toEqual(["prod", "prod", "own"]);
  });

  it("finds the release and the chart in Helm's marks on a live object", () => {
    const marks = "labels: { helm.sh/chart: my-shop-1.2.3-rc.1 }, annotations: { meta.helm.sh/release-name: blue }";
    const { output } = stamp(configMap("c", marks), "rules: [{ labels: { a: { template: '${release}.${chart}' } } }]");
    expect(at(output, "metadata", "labels", "a")).toEqual(["blue.my-shop"]);
  });

  it.each([
    ["{ template: '${namespace}' }", "release namespace is not set"],
    ["{ template: '${release}' }", "which release"],
    ["{ template: '${chart}' }", "which chart"],
    ["{ template: '${labels[absent]}' }", "`absent` is not among"],
    ["{ template: '${name}', map: { other: x } }", "no entry for `c`"],
  ])("%s is skipped where it has no value, and the other entries are set", (entry, reason) => {
    const result = stamp(configMap("c"), `rules: [{ labels: { a: ${entry}, b: x } }]`);
    expect(at(result.output, "metadata", "labels")).toEqual([{ b: "x" }]);
    expect(result.findings).toMatchObject([
      { check: "not-edited", path: "metadata.labels.a", message: expect.stringContaining(reason) },
    ]);
  });

  it("is not worked out for a default that is not needed", () => {
    const rules = "rules: [{ labels: { a: { default: { template: '${labels[absent]}' } } } }]";
    expect(stamp(configMap("c", "labels: { a: x }"), rules).findings).toEqual([]);
  });

  it("is checked like any other value", () => {
    const result = stamp(configMap("c"), "rules: [{ name: r, labels: { a: { template: '${kind}/${name}' } } }]");
    expect(result.findings).toMatchObject([{ check: "invalid-metadata", rule: "#1/r" }]);
  });
});

describe("an entry with ${container}", () => {
  const entry = `annotations: { 'ad/\${container}.logs': { template: '\${name}:\${container}' } }`;

  it("is written once for each container", () => {
    const { output } = stamp(WITH_SIDECAR, `rules: [{ places: pods, ${entry} }]`);
    expect(at(output, ...POD, "annotations")).toEqual([{ "ad/main.logs": "web:main", "ad/proxy.logs": "web:proxy" }]);
  });

  it("reaches a bare Pod, and no other object's own metadata", () => {
    const pod =
      "---\napiVersion: v1\nkind: Pod\nmetadata: { name: p }\nspec: { containers: [{ name: c, image: i }] }\n";
    const result = stamp(pod + configMap("c"), `rules: [{ places: [object, pods], ${entry} }]`);
    expect(at(result.output, "metadata", "annotations")).toEqual([{ "ad/c.logs": "p:c" }, undefined]);
    expect(findingsOf(result, "not-edited")).toMatchObject([{ object: { kind: "ConfigMap" } }]);
  });

  it("is skipped where containers would give one key different values", () => {
    const result = stamp(
      WITH_SIDECAR + deployment("one"),
      "rules: [{ places: pods, labels: { c: { template: '${container}' } } }]",
    );
    expect(at(result.output, ...POD, "labels", "c")).toEqual([undefined, "main"]);
    expect(findingsOf(result, "not-edited")).toMatchObject([{ object: { name: "web" } }]);
  });
});

describe("a computed label in selectors", () => {
  it("follows only where the selected pods get the same result", () => {
    const input = deployment("web") + service("web", "app: web") + service("other", "app: web");
    const result = stamp(input, "rules: [{ places: [pods, selectors], labels: { n: { template: '${name}' } } }]");
    expect(at(result.output, "spec", "selector").slice(1)).toEqual([{ app: "web", n: "web" }, { app: "web" }]);
    expect(findingsOf(result, "not-edited")).toMatchObject([{ object: { name: "other" } }]);
  });
});
