import { inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../limits.ts";
import { decodeLink } from "./decode-link.ts";
import { encodeLink } from "./encode-link.ts";
import { packChart, unpackChart } from "./packed-chart.ts";

const PAGE = "https://example.com/tools/kubestamp/";

function contentOf(link: string) {
  return inflateRawSync(Buffer.from(link.split("#v1=")[1], "base64url")).toString();
}

test("a link is unpadded base64url of raw deflate of JSON, with defaults left out", () => {
  const link = encodeLink({ rules: "é", namespace: "", firstInstall: false, serverSide: true }, `${PAGE}#session=1`);
  expect(link).toMatch(/^https:\/\/example\.com\/tools\/kubestamp\/#v1=[\w-]+$/);
  expect(JSON.parse(contentOf(link))).toEqual({ rules: "é", serverSide: true });
});

test("any text comes back", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 20_000, size: "max" }), (rules) => {
      expect(decodeLink(encodeLink({ rules }, PAGE))).toEqual({ rules });
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("Secret values never go in", () => {
  const manifests = `apiVersion: v1
kind: Secret
metadata:
  name: db
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"kind":"Secret","stringData":{"user":"hunter2"}}'
data:
  password: aHVudGVyMg==
stringData:
  user: hunter2
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data: { colour: teal }
`;
  const content = contentOf(encodeLink({ rules: "", manifests }, PAGE));
  expect(content).not.toMatch(/hunter2|aHVudGVyMg/);
  expect(content).toContain("name: db");
  expect(content).toContain("colour: teal");
});

test("no link is made that could not be opened", () => {
  expect(() => encodeLink({ rules: "a".repeat(LIMITS.linkBytes) }, PAGE)).toThrow(/limit is 8 MB/);
});

const SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  user: hunter2\n";

test("files come back with their names and their very text, and also as one text", () => {
  const files = [
    { name: "a/one.yaml", text: "kind: A" },
    { name: "empty.yaml", text: "" },
    { name: "two.yaml", text: "# Two\r\nkind: B\r\n" },
  ];
  const payload = decodeLink(encodeLink({ rules: "", files }, PAGE));
  expect(payload.files).toEqual(files);
  expect(payload.manifests).toBe("kind: A\n---\n---\n# Two\r\nkind: B\r\n");
});

test("a chart, its values, the deployed state and the deployer come back", () => {
  const payload = {
    rules: "",
    deployer: "argocd",
    chart: packChart("shop.tgz", Uint8Array.of(31, 139, 255)),
    values: [{ name: "values.yaml", text: "replicas: 2\n", isUtf16: true }],
    againstChart: packChart("shop", [{ path: "Chart.yaml", bytes: Uint8Array.of(97) }]),
    againstValues: [],
  };
  const decoded = decodeLink(encodeLink(payload, PAGE));
  expect(decoded).toEqual(payload);
  expect(unpackChart(decoded.chart).content).toEqual(Uint8Array.of(31, 139, 255));
});

test.each([
  ["the deployed state", { against: [{ name: "live.yaml", text: SECRET }] }],
  ["a named file", { files: [{ name: "a.yaml", text: SECRET }] }],
  ["a Secret that is commented out", { manifests: SECRET.replace(/^(?=.)/gm, "# ") }],
  ["one that is commented out below an object", { manifests: `kind: Pod\n# ---\n${SECRET.replace(/^(?=.)/gm, "#")}` }],
  ["a Secret's entry that is commented out", { manifests: SECRET.replace("  user", "  # user") }],
])("no Secret value comes from %s, and the link says so", (_where, inputs) => {
  const link = encodeLink({ rules: "", leftOut: ["values"], ...inputs }, PAGE);
  expect(contentOf(link)).not.toContain("hunter2");
  expect(decodeLink(link).leftOut).toEqual(["values", "secrets"]);
});
