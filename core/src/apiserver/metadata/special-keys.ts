import { code } from "../../findings/words.ts";
import { tableByKind } from "../../kinds/kind.ts";
import type { Path } from "../../value/path.ts";
import { listAt, type Mapping, mappingAt, textAt } from "../../value/value.ts";
import { apply, asSent } from "../apply.ts";
import {
  ALLOCATED,
  hasManualSelector,
  JOB_NAME_LABELS,
  JOB_UID_LABELS,
  POD_LABELS,
  selectedJobUid,
} from "../generated-fields.ts";
import type { Submission } from "../submission.ts";
import type { MetadataError } from "./metadata-error.ts";
import { labelValueProblem } from "./syntax.ts";

type KeyRule = (object: Mapping, submission: Submission) => Iterable<MetadataError>;

const annotation = (key: string): Path => ["metadata", "annotations", key];

export function refusedKey(path: Path, reason: string): MetadataError {
  const summary = `the API server checks ${code(String(path.at(-1)))}, and this is not valid`;
  return { path, summary, reason, remedy: "Correct the value, or remove the key." };
}

function missingKey(path: Path, reason: string): MetadataError {
  return { path, summary: `it lacks ${code(String(path.at(-1)))}`, reason, remedy: "Add the annotation, or keep it." };
}

const podSecurity: KeyRule = function* (namespace) {
  for (const [key, value] of Object.entries(mappingAt(namespace, ["metadata", "labels"]) ?? {})) {
    const match = /^pod-security\.kubernetes\.io\/(?:enforce|audit|warn)(-version)?$/.exec(key);
    if (!match || typeof value !== "string") continue;
    const [pattern, reason] = match[1]
      ? [/^(latest|v1\.(0|[1-9]\d*))$/, "A Pod Security version is `latest`, or such as `v1.34`."]
      : [/^(privileged|baseline|restricted)$/, "A Pod Security level is `privileged`, `baseline` or `restricted`."];
    if (!pattern.test(value)) yield refusedKey(["metadata", "labels", key], reason);
  }
};

export const TEMPLATE_GENERATION = "deprecated.daemonset.template.generation";

const templateGeneration: KeyRule = function* (daemonSet) {
  const path = annotation(TEMPLATE_GENERATION);
  const value = textAt(daemonSet, path);
  if (value !== undefined && !(/^[+-]?\d+$/.test(value) && BigInt.asIntN(64, BigInt(value)) === BigInt(value))) {
    yield refusedKey(path, "On a DaemonSet it must be an integer.");
  }
};

const ingressClass: KeyRule = function* (ingress, { deployed }) {
  const path = annotation("kubernetes.io/ingress.class");
  const [annotated, named] = [textAt(ingress, path), textAt(ingress, ["spec", "ingressClassName"])];
  if (!deployed && annotated !== undefined && named !== undefined && annotated !== named) {
    yield refusedKey(path, "On a new Ingress it must equal `spec.ingressClassName`.");
  }
};

function isAddressRange(text: string): boolean {
  const [, address = "", bits] = /^([\da-f:.]+)\/(\d+)$/i.exec(text.trim()) ?? [];
  if (address.includes(":")) return Number(bits) <= 128;
  const octets = address.split(".");
  return octets.length === 4 && octets.every((part) => /^\d+$/.test(part) && Number(part) < 256) && Number(bits) <= 32;
}

const serviceAnnotations: KeyRule = function* (service) {
  const modePath = annotation("service.kubernetes.io/topology-mode");
  const mode = textAt(service, modePath);
  const hints = textAt(service, annotation("service.kubernetes.io/topology-aware-hints"));
  if (mode !== undefined && hints !== undefined && mode !== hints) {
    yield refusedKey(modePath, "It must equal `service.kubernetes.io/topology-aware-hints` where both are set.");
  }

  const rangesPath = annotation("service.beta.kubernetes.io/load-balancer-source-ranges");
  const ranges = textAt(service, rangesPath)?.trim();
  if (ranges === undefined || listAt(service, ["spec", "loadBalancerSourceRanges"]).length > 0) return;
  if (textAt(service, ["spec", "type"]) !== "LoadBalancer") {
    yield refusedKey(rangesPath, "Only a Service of type LoadBalancer may have it.");
  } else if (ranges !== "" && !ranges.split(",").every(isAddressRange)) {
    yield refusedKey(rangesPath, "It must list address ranges, such as `10.0.0.0/8`, with commas between them.");
  }
};

const tokenAccount: KeyRule = function* (secret) {
  const path = annotation("kubernetes.io/service-account.name");
  if (secret.type === "kubernetes.io/service-account-token" && !textAt(secret, path)) {
    yield missingKey(path, "A service account token must name its account in this annotation.");
  }
};

const apiApproval: KeyRule = function* (crd) {
  const path = annotation("api-approved.kubernetes.io");
  if (!/(^|\.)(k8s|kubernetes)\.io$/.test(textAt(crd, ["spec", "group"]) ?? "")) return;
  const value = textAt(crd, path);
  const reason = "A CRD in a `k8s.io` group needs it, with a URL or a text that starts with `unapproved`.";
  if (!value) yield missingKey(path, reason);
  else if (!/^(unapproved|[a-z][a-z\d+.-]*:\/\/[^/\s])/i.test(value)) yield refusedKey(path, reason);
};

const generatedJobLabels: KeyRule = function* (job) {
  if (hasManualSelector(job)) return;
  const name = textAt(job, ["metadata", "name"]);
  const problem = name && labelValueProblem(name);
  if (problem) {
    const summary = "its name does not fit into the label `job-name`";
    const reason = `The server copies a Job's name into that label. ${problem}`;
    yield { path: ["metadata", "name"], summary, reason, remedy: "Give the Job a shorter name." };
  }

  const labels = mappingAt(job, POD_LABELS);
  const uid = textAt(job, ["metadata", "uid"]) ?? selectedJobUid(job);
  for (const key of [...JOB_NAME_LABELS, ...JOB_UID_LABELS]) {
    const [expected, what] = JOB_NAME_LABELS.includes(key) ? [name, "name"] : [uid, "uid, which the server picks"];
    const value = textAt(labels, [key]);
    if (value === undefined || value === (expected ?? ALLOCATED)) continue;
    yield refusedKey([...POD_LABELS, key], `On a Job's pods it must be the Job's ${what}.`);
  }
};

const KEY_RULES = tableByKind<KeyRule>([
  ["core", "Namespace", podSecurity],
  ["core", "Service", serviceAnnotations],
  ["core", "Secret", tokenAccount],
  ["apps", "DaemonSet", templateGeneration],
  ["batch", "Job", generatedJobLabels],
  ["networking.k8s.io", "Ingress", ingressClass],
  ["apiextensions.k8s.io", "CustomResourceDefinition", apiApproval],
]);

/** Keys that mean something to the server on one kind. They are judged together with what the object has already. */
export function specialKeyErrors(submission: Submission): Iterable<MetadataError> {
  const { value, kindId, updatesItself, method } = submission;
  const rule = KEY_RULES.get(kindId);
  if (!rule) return [];
  // Where the input is what is deployed, nobody else has added a key.
  return rule(updatesItself && method === "client-side" ? asSent(value, kindId) : apply(submission).after, submission);
}
