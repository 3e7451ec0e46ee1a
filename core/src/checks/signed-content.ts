import type { RawFinding } from "../findings/finding.ts";
import { kindId } from "../kinds/kind.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Change } from "../rules/outcome.ts";
import { toJson } from "../value/json.ts";
import { overlaps, type Path } from "../value/path.ts";
import { type Mapping, mappingAt, textAt, valueAt } from "../value/value.ts";
import { rulesBehind } from "./blame.ts";
import type { CheckContext } from "./check.ts";
import { excludeObject } from "./fixes.ts";

/** A way in which a document carries a checksum or a signature over its own content. */
interface Protection {
  /** Picks out the changes that break it. */
  readonly brokenBy: (manifest: Manifest, after: Mapping) => ((change: Change) => boolean) | undefined;
  readonly message: string;
  readonly remedy: string;
}

const annotationKeys = (object: Mapping): string[] => Object.keys(mappingAt(object, ["metadata", "annotations"]) ?? {});
const SIGNATURE = /^cosign\.sigstore\.dev\/(signature|resourceBundleRef)/;
const sealingScope = (key: string): Path => ["metadata", "annotations", `sealedsecrets.bitnami.com/${key}`];
const NAME = ["metadata", "name"];
const NAMESPACE = ["metadata", "namespace"];
const [CLUSTER_WIDE, NAMESPACE_WIDE] = [sealingScope("cluster-wide"), sealingScope("namespace-wide")];

/** What goes into the encryption of a SealedSecret, beside the data. */
function sealedFor(secret: Mapping, namespace: string | undefined): string {
  if (textAt(secret, CLUSTER_WIDE) === "true") return "";
  return textAt(secret, NAMESPACE_WIDE) === "true" ? `${namespace}` : `${namespace}/${textAt(secret, NAME)}`;
}

const PROTECTIONS: readonly Protection[] = [
  {
    // getsops/sops: sops.go. Flux skips the checksum: fluxcd/kustomize-controller, internal/decryptor.
    brokenBy({ value }, after) {
      if (!textAt(value, ["sops", "mac"]) || !mappingAt(after, ["sops"])) return undefined;
      if (valueAt(value, ["sops", "mac_only_encrypted"]) !== true) return () => true;
      return ({ before }) => toJson(before ?? null).includes("ENC[");
    },
    message:
      "This document is encrypted with SOPS, and its checksum covers what the rules change, so `sops --decrypt` would reject it. " +
      "Readers that skip the checksum, as Flux does, are not affected.",
    remedy: "Apply the rules to the decrypted document, or encrypt it with `mac_only_encrypted`.",
  },
  {
    // sigstore/k8s-manifest-sigstore: pkg/k8smanifest.
    brokenBy: ({ value }, after) =>
      [value, after].every((each) => annotationKeys(each).some((key) => SIGNATURE.test(key))) ? () => true : undefined,
    message:
      "This manifest carries a Sigstore signature, which no longer fits it. A policy that verifies the signature would refuse it.",
    remedy: "Apply the rules first, and sign the result.",
  },
  {
    // bitnami-labs/sealed-secrets: `Unseal` in pkg/apis/sealedsecrets/v1alpha1. The template's scope plays no part in it.
    brokenBy(manifest, after) {
      const isSealed = kindId(manifest) === "SealedSecret.bitnami.com";
      // One that names no namespace was sealed for the one that it goes to, which a patch may only be spelling out.
      const namespace = manifest.namespace || textAt(after, NAMESPACE);
      if (!isSealed || sealedFor(manifest.value, namespace) === sealedFor(after, textAt(after, NAMESPACE)))
        return undefined;
      return ({ path }) => [CLUSTER_WIDE, NAMESPACE_WIDE, NAME, NAMESPACE].some((each) => overlaps(path, each));
    },
    message:
      "A SealedSecret is encrypted for its name, namespace and scope. With one of those changed, the controller cannot decrypt it.",
    remedy: "Seal the Secret again as it is meant to be.",
  },
];

/** `side-effect` for edits to a document that carries a checksum or a signature over its own content. */
export function* signedContent({ outcomes }: CheckContext): Iterable<RawFinding> {
  for (const { manifest, value, changes } of outcomes) {
    if (changes.length === 0) continue;
    for (const { brokenBy, message, remedy } of PROTECTIONS) {
      const breaks = brokenBy(manifest, value);
      const culprits = breaks ? changes.filter(breaks) : [];
      const [first] = culprits;
      if (!first) continue;
      const fix = excludeObject(rulesBehind(culprits), manifest);
      yield { check: "side-effect", message, remedy, object: manifest, path: first.path, rule: first.rule, fix };
    }
  }
}
