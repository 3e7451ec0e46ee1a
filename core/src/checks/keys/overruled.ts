import type { RawFinding } from "../../findings/finding.ts";
import { code, enumerate } from "../../findings/words.ts";
import { kindId } from "../../kinds/kind.ts";
import { WELL_KNOWN_KEYS } from "../../kinds/well-known.ts";
import { targetNamespace } from "../../manifest/namespace.ts";
import { labelText } from "../../match/selector.ts";
import { commaItems } from "../../rules/operations.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { listAt, type Mapping, mappingAt, textAt, valueAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import { namespaceOf } from "../namespaces.ts";
import type { KeyInUse } from "./keys-in-use.ts";

export type Problem = Pick<RawFinding, "message" | "remedy">;

type Overruling = (use: KeyInUse, outcome: Outcome, context: CheckContext) => Problem | undefined;

const podSpecOf = ({ path }: KeyInUse, { value }: Outcome): Mapping | undefined =>
  mappingAt(value, [...path.slice(0, -3), "spec"]);

const NEVER_INJECTED = ["kube-system", "kube-public", "kube-node-lease", "local-path-storage"];

const istioSkipsPod: Overruling = (use, outcome, context) => {
  if (use.value !== "true") return undefined;
  const namespace = targetNamespace(outcome.value, context.namespace);
  if (NEVER_INJECTED.includes(namespace)) {
    return {
      message: `${code(use.key)} adds no sidecar, since Istio skips every pod in ${code(namespace)}.`,
      remedy: "Exclude this workload from the rule.",
    };
  }
  const setting = textAt(namespaceOf(outcome.value, context)?.value, ["metadata", "labels", "istio-injection"]);
  if (setting !== undefined && setting !== "enabled") {
    return {
      message: `${code(use.key)} adds no sidecar, since the Namespace has ${code(`istio-injection=${setting}`)}.`,
      remedy: "Remove that label from the Namespace. Then each pod's own label decides.",
    };
  }
  if (valueAt(podSpecOf(use, outcome), ["hostNetwork"]) !== true) return undefined;
  return {
    message: `${code(use.key)} adds no sidecar, since Istio skips pods on the host's network.`,
    remedy: "Exclude this workload from the rule.",
  };
};

const reloaderSkipsPod: Overruling = ({ key, place, path }, { value }) => {
  const own = mappingAt(value, ["metadata", "annotations"]);
  // A key for ConfigMaps or for Secrets alone hides only the template's keys for the same kind.
  const prefix = key.slice(0, key.indexOf("/"));
  const autoKeys = ["reloader.stakater.com/auto", `${prefix}/auto`];
  const winner = [...autoKeys, "reloader.stakater.com/search", `${prefix}/reload`].find(
    (each) => labelText(own, each) !== undefined,
  );
  const isCovered =
    labelText(own, key) === textAt(value, path) || autoKeys.some((each) => textAt(own, [each]) === "true");
  if (place.name !== "pods" || !winner || isCovered) return undefined;
  return {
    message: `Reloader ignores ${code(key)} on the pod template, since the workload itself has ${code(winner)}.`,
    remedy: "Set it with `places: [object]`.",
  };
};

const veleroFindsNoVolume: Overruling = (use, outcome, { catalog }) => {
  // An operator adds volumes of its own.
  if (!catalog.knownPlacesOf(outcome.manifest).builtIn) return undefined;
  const volumes = [
    ...listAt(podSpecOf(use, outcome), ["volumes"]).map((volume) => textAt(volume, ["name"])),
    ...listAt(outcome.value, ["spec", "volumeClaimTemplates"]).map((claim) => textAt(claim, ["metadata", "name"])),
  ];
  const missing = use.value.split(",").filter((name) => name !== "" && !volumes.includes(name));
  if (missing.length === 0) return undefined;
  return {
    message: `${code(use.key)} names ${enumerate(missing.map(code), 3)}, and the pod has no such volume.`,
    remedy: "Name each volume as the pod does, not by its claim, and put no spaces after the commas.",
  };
};

/** One list of volumes to skip often serves many pods, so a name that a pod lacks is no mistake there. */
const veleroKeepsSpaces: Overruling = ({ key, value }) => {
  const padded = value.split(",").filter((name) => name.trim() !== "" && name !== name.trim());
  if (padded.length === 0) return undefined;
  const names = padded.map((name) => code(name.trim()));
  return {
    message: `Velero still backs up ${enumerate(names, 3)}, since it takes the spaces in ${code(key)} for a part of the name.`,
    remedy: "Put no spaces around the commas.",
  };
};

const argoReadsApplication: Overruling = ({ key, value }, { manifest }) => {
  const ignored = commaItems(value).filter((item) => item !== "IgnoreExtraneous");
  // An ApplicationSet holds the metadata of its Applications.
  if (ignored.length === 0 || /^Application(Set)?\.argoproj\.io$/.test(kindId(manifest))) return undefined;
  return {
    message: `Argo CD reads ${enumerate(ignored.map(code), 3)} in ${code(key)} only from an Application.`,
    remedy: "Set it on the Application that deploys this object.",
  };
};

const karpenterTimesOnlyPods: Overruling = ({ key, value }, { manifest }) => {
  if (!["Node", "NodeClaim"].includes(manifest.kind) || ["true", "false"].includes(value)) return undefined;
  return {
    message: `Karpenter takes a duration in ${code(key)} only from a pod.`,
    remedy: `On a ${manifest.kind}, the value has to be ${code("true")}.`,
  };
};

/** What else in the input takes the effect from a valid value. The sources are those of the keys' rows. */
const OVERRULED = new Map<string, Overruling>([
  ["sidecar.istio.io/inject", istioSkipsPod],
  ["backup.velero.io/backup-volumes", veleroFindsNoVolume],
  ["backup.velero.io/backup-volumes-excludes", veleroKeepsSpaces],
  ["argocd.argoproj.io/compare-options", argoReadsApplication],
  ["karpenter.sh/do-not-disrupt", karpenterTimesOnlyPods],
  ...WELL_KNOWN_KEYS.filter(({ tool }) => tool === "Reloader").map(({ key }) => [key, reloaderSkipsPod] as const),
]);

/** Why a valid value of a well-known key does nothing on this object, if that is so. */
export function overruled(use: KeyInUse, outcome: Outcome, context: CheckContext): Problem | undefined {
  return OVERRULED.get(use.key)?.(use, outcome, context);
}
