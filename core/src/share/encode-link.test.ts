import { inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LIMITS } from "../limits.ts";
import { decodeLink } from "./decode-link.ts";
import { encodeLink } from "./encode-link.ts";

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
