import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readShared, SHARED } from "../../core/test/shared.ts";

const SMALL_CHARTS = ["bitnami-cert-manager", "bitnami-kafka", "bitnami-redis", "grafana", "prometheus"];
const OWN_EXAMPLE = new URL("../../public/examples/storefront.yaml", import.meta.url);

export const usesCorpus = existsSync(join(SHARED, "corpus"));

function copies(release: string, count: number): string {
  return Array.from({ length: count }, (_, copy) => release.replaceAll("demo", `demo${copy}`)).join("");
}

/** Many small objects: about 2,040 in 2.8 MB, or `scale` times that. */
export function many(scale = 1): string {
  if (!usesCorpus) return copies(readFileSync(OWN_EXAMPLE, "utf8"), 227 * scale);
  return copies(SMALL_CHARTS.map((chart) => readShared(`corpus/charts/${chart}.yaml`)).join(""), 20 * scale);
}

/** A few huge CRDs among some ordinary objects: about 137 in 5.2 MB. */
export function large(): string {
  if (usesCorpus) return readShared("corpus/charts/kube-prometheus-stack.yaml");
  return (
    Array.from({ length: 10 }, (_, index) => crd(`Widget${index}`)).join("") +
    copies(readFileSync(OWN_EXAMPLE, "utf8"), 14)
  );
}

function crd(kind: string): string {
  const sentence = "What this field sets, when it is read, and what happens if it is left out.";
  const field = (index: number): string =>
    `field${index}:\n  description: |-\n    ${sentence}\n    ${sentence}\n  type: string\n`;
  const fields = Array.from({ length: 1900 }, (_, index) => field(index)).join("");
  return `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ${kind.toLowerCase()}s.example.com
spec:
  group: example.com
  names:
    kind: ${kind}
    plural: ${kind.toLowerCase()}s
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
${fields.replace(/^(?=.)/gm, " ".repeat(10))}`;
}

/** A `List` of ConfigMaps as an API client prints it, with no line break. */
export function oneLineList(count: number): string {
  const item = (index: number) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: `c${index}` } });
  return JSON.stringify({
    apiVersion: "v1",
    kind: "List",
    items: Array.from({ length: count }, (_, index) => item(index)),
  });
}

/** Rules that each put a label of their own on every object and pod. */
export function labelRules(count: number): string {
  const rules = Array.from(
    { length: count },
    (_, index) => `  - { places: [object, pods], labels: { team${index || ""}: x } }\n`,
  );
  return `rules:\n${rules.join("")}`;
}
