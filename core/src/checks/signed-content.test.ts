import { expect, test } from "vitest";
import { fixed, found, object, rules } from "../../test/objects.ts";

const sops = (settings = "") =>
  object("v1 Secret db", `stringData: { password: "ENC[AES256_GCM,data:AA]" }, sops: { mac: "ENC[AA]", ${settings} }`);
const sealed = (annotations = "") =>
  object(
    "bitnami.com/v1alpha1 SealedSecret shop/db",
    `spec: { template: { metadata: { annotations: { ${annotations} } } } }`,
    `annotations: { ${annotations} }`,
  );
const SIGNED = object("v1 ConfigMap one", "", "annotations: { cosign.sigstore.dev/signature: AA }");
const CLUSTER_WIDE = "sealedsecrets.bitnami.com/cluster-wide: 'true'";
const LABEL = "places: [object, children], labels: { team: pay }";
const MOVE = "jsonPatch: [{ op: replace, path: /metadata/namespace, value: other }]";

// biome-ignore format: one case per line
test.each([
  [sops(), LABEL, "SOPS"],
  [sops("mac_only_encrypted: true"), "jsonPatch: [{ op: move, from: /stringData/password, path: /stringData/key }]", "SOPS"],
  [SIGNED, LABEL, "Sigstore"],
  [sealed(), MOVE, "cannot decrypt"],
  [sealed(), `annotations: { ${CLUSTER_WIDE} }`, "cannot decrypt"],
  [sealed(CLUSTER_WIDE), "annotations: { sealedsecrets.bitnami.com/*: null }", "cannot decrypt"],
])("a broken checksum is reported and fixed: %#", (manifests, rule, message) => {
  expect(found("side-effect", manifests, rules(rule))).toMatchObject([{ message: expect.stringContaining(message) }]);
  fixed("side-effect", manifests, rules(rule));
});

test.each([
  [sops("mac_only_encrypted: true"), LABEL],
  [SIGNED, "annotations: { cosign.sigstore.dev/*: null }"],
  [sealed(), LABEL],
  [sealed(), `places: [children], annotations: { ${CLUSTER_WIDE} }`],
  [sealed(CLUSTER_WIDE), MOVE],
])("an edit that the checksum does not cover is not: %#", (manifests, rule) => {
  expect(found("side-effect", manifests, rules(rule))).toEqual([]);
});
