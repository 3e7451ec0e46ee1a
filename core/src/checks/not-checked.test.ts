import { describe, expect, it } from "vitest";
import { found, object, rules } from "../../test/objects.ts";

function crd(rule: string, conversion = "None"): string {
  const field = `{ type: string, x-kubernetes-validations: [{ rule: ${JSON.stringify(rule)} }] }`;
  const schema = `{ openAPIV3Schema: { properties: { spec: { properties: { address: ${field} } } } } }`;
  return object(
    "apiextensions.k8s.io/v1 CustomResourceDefinition links.example.com",
    `spec: { group: example.com, names: { kind: Link }, conversion: { strategy: ${conversion} },
      versions: [{ name: v1, schema: ${schema} }] }`,
  );
}
const link = object("example.com/v1 Link docs", "spec: { address: 'https://example.com/a' }");
const move = rules("name: Move, match: { kinds: [Link] }, patch: { spec: { address: 'https://example.org/b' } }");

describe("not-checked", () => {
  it.each(["url(self).getHost() == url(oldSelf).getHost()", "self == oldSelf &&", "self + oldSelf"])(
    "is reported instead of a verdict on `%s`",
    (rule) => {
      expect(found("not-checked", crd(rule) + link, move)).toMatchObject([{ path: "spec.address", rule: "#1/Move" }]);
      expect(found("immutable", crd(rule) + link, move)).toEqual([]);
    },
  );

  it("is silent while the guarded field stays as it is", () => {
    expect(found("not-checked", crd("url(self) == url(oldSelf)") + link, rules("labels: { a: b }"))).toEqual([]);
  });

  it("is silent on a rule that does not look at the old object", () => {
    expect(found("not-checked", crd("isURL(self) && self != 'oldSelf'") + link, move)).toEqual([]);
  });

  it.each([
    ["None", "immutable"],
    ["Webhook", "not-checked"],
  ] as const)("another deployed version, with the conversion %s, gives %s", (conversion, check) => {
    const against = link.replace("/v1", "/v1beta1");
    expect(found(check, crd("self == oldSelf", conversion) + link, move, { against })).toHaveLength(1);
  });

  it("is not needed where only the deployed state has the CRD", () => {
    expect(found("immutable", link, move, { against: crd("self == oldSelf") + link })).toHaveLength(1);
  });
});
