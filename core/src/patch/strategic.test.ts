import { describe, expect, it } from "vitest";
import { hasShared, readShared } from "../../test/shared.ts";
import { createCatalog } from "../kinds/catalog.ts";
import { strategicMerge } from "./strategic.ts";

function target(value) {
  const [group, version] = value.apiVersion.split("/");
  return { apiVersion: value.apiVersion, group: version ? group : "", kind: value.kind, value };
}

function merge(value, patch, others = []) {
  return strategicMerge(target(value), patch, createCatalog([value, ...others].map(target), []));
}

const pod = (spec) => ({ apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec });
const service = (...ports) => ({ apiVersion: "v1", kind: "Service", spec: { ports } });
const widget = (spec) => ({ apiVersion: "example.com/v1", kind: "Widget", spec });
const main = { name: "main", image: "shop:1" };
const proxy = { name: "proxy", image: "proxy:1" };

describe("strategicMerge", () => {
  it("keeps the identity of what it does not touch, and of what it merely repeats", () => {
    const before = pod({ containers: [main, proxy], tolerations: [{ key: "a" }] });
    const patch = { spec: { containers: [{ name: "main", tty: true }], tolerations: [{ key: "b" }, { key: "a" }] } };
    const { value, notes } = merge(before, patch);
    expect(value.metadata).toBe(before.metadata);
    expect(value.spec.containers[1]).toBe(proxy);
    expect(value.spec.tolerations[1]).toBe(before.spec.tolerations[0]);
    expect(notes).toEqual([]);
    expect(merge(value, patch).value).toBe(value);
  });

  it.each([
    ["a label", { metadata: { labels: { heritage: null } } }],
    ["an item", { spec: { volumes: [{ name: "tmp", $patch: "delete" }] } }],
    ["a finalizer", { metadata: { "$deleteFromPrimitiveList/finalizers": ["a"] } }],
  ])("changes nothing when it removes %s from an object that has none", (_, patch) => {
    const before = pod({ containers: [main] });
    expect(merge(before, patch).value).toBe(before);
  });

  it("treats names of the prototype as ordinary keys", () => {
    const patch = JSON.parse('{"spec": {"__proto__": {"a": 1}, "constructor": {"b": [2]}}}');
    expect(JSON.stringify(merge(pod({}), patch).value.spec)).toBe(JSON.stringify(patch.spec));
  });

  it("removes a mapping on `$patch: delete`, as kustomize does, and says so", () => {
    const { value, notes } = merge(pod({ securityContext: { a: 1 } }), {
      spec: { securityContext: { $patch: "delete" } },
    });
    expect(value.spec).toEqual({});
    expect(notes).toMatchObject([{ check: "differs-from-kubectl", path: ["spec", "securityContext"] }]);
  });

  it.each([
    [{ containers: [{ image: "a" }] }, "Item 1 of the patch's `spec.containers` has no `name`"],
    [{ containers: { name: "main" } }, "`spec.containers` is a list, but the patch has a mapping"],
    [{ affinity: { $patch: "remove" } }, "`$patch` at `spec.affinity` is `remove`"],
    [{ tolerations: [{ key: "a", $patch: "delete" }] }, "that list is replaced whole"],
    [{ $retainKeys: "containers" }, "`$retainKeys` at `spec` is not a list"],
  ])("refuses %j", (spec, message) => {
    expect(merge(pod({ containers: [main] }), { spec })).toMatchObject({
      ok: false,
      message: expect.stringContaining(message),
    });
  });
});

describe("ports", () => {
  const tcp = { name: "dns-tcp", port: 53 };
  const udp = { name: "dns-udp", port: 53, protocol: "UDP" };

  it.each([
    ["adds UDP behind TCP", [tcp], [udp], [tcp, udp], 1],
    ["deletes only the protocol named", [tcp, udp], [{ port: 53, $patch: "delete" }], [udp], 1],
    ["edits the second of two", [udp, tcp], [{ port: 53, name: "a" }], [udp, { port: 53, name: "a" }], 1],
    ["takes no protocol for TCP", [tcp], [{ port: 53, protocol: "TCP" }], [{ ...tcp, protocol: "TCP" }], 0],
  ])("%s", (_, before, ports, after, differences) => {
    const { value, notes } = merge(service(...before), { spec: { ports } });
    expect(value.spec.ports).toEqual(after);
    expect(notes.map((note) => note.check)).toEqual(Array(differences).fill("differs-from-kubectl"));
  });
});

describe("custom kinds", () => {
  const patch = { spec: { parts: [{ name: "main", size: 2 }] } };

  it("merges pod templates as pod templates", () => {
    const before = widget({ worker: { spec: { containers: [main, proxy] } } });
    const { value } = merge(before, { spec: { worker: { spec: { containers: [{ name: "main", tty: true }] } } } });
    expect(value.spec.worker.spec.containers).toEqual([{ ...main, tty: true }, proxy]);
  });

  it("replaces a list with no known key, and names what is dropped", () => {
    const { value, notes } = merge(widget({ parts: [main, proxy] }), patch);
    expect(value.spec).toEqual(patch.spec);
    expect(notes).toMatchObject([{ check: "value-lost", path: ["spec", "parts"] }]);
    expect(notes[0].message).toContain("drops the `image` of `main` and `proxy`");
  });

  it("is silent when the patch asks for the replacement", () => {
    const result = merge(widget({ parts: [main] }), { spec: { parts: [{ $patch: "replace" }, proxy] } });
    expect(result).toMatchObject({ value: { spec: { parts: [proxy] } }, notes: [] });
  });

  it("merges by the list-map keys of a CRD in the input, with their defaults", () => {
    const parts = {
      "x-kubernetes-list-map-keys": ["name", "zone"],
      items: { properties: { zone: { default: "a" } } },
    };
    const schema = { openAPIV3Schema: { properties: { spec: { properties: { parts } } } } };
    const crd = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      spec: { group: "example.com", names: { kind: "Widget" }, versions: [{ name: "v1", schema }] },
    };
    const [inA, inB] = ["a", "b"].map((zone) => ({ ...main, zone }));
    const { value, notes } = merge(widget({ parts: [inB, inA] }), patch, [crd]);
    expect(value.spec.parts).toEqual([inB, { ...inA, size: 2 }]);
    expect(notes).toEqual([]);
  });
});

describe.skipIf(!hasShared())("the JSON Merge Patch suite", () => {
  it("passes, with each document under a field of a custom kind", () => {
    const cases = JSON.parse(readShared("suites/merge-patch/rfc7396-test-cases.json")).flatMap(({ given, cases }) =>
      cases.map((item) => ({ given, ...item })),
    );
    expect(cases).toHaveLength(15);
    for (const { given, patch, result } of cases) {
      expect(merge(widget(given), { spec: patch }).value.spec ?? null).toEqual(result);
    }
  });
});
