import { FLUX_PRUNE, FLUX_RECONCILE, FLUX_SSA, hasSetting } from "../../apiserver/deployer-keys.ts";
import type { Deployer } from "../../apiserver/deployers.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import { SYNC_OPTIONS } from "../../kinds/keys.ts";
import { kindId, tableByKind } from "../../kinds/kind.ts";
import { isFromCrdsFolder } from "../../manifest/helm-source.ts";
import type { Manifest } from "../../manifest/model.ts";
import { lineOf } from "../../manifest/position.ts";
import type { CheckContext } from "../check.ts";
import { pairingError } from "./nothing-paired.ts";
import { pairsOf } from "./pairing.ts";

/** The kinds whose removal loses more than the object. */
const LOSSES = tableByKind([
  ["core", "PersistentVolumeClaim", "Its volume and the data on it go too, unless the volume is set to be retained."],
  ["core", "PersistentVolume", "The storage behind it may go too."],
  ["core", "Namespace", "Everything in it goes too."],
  ["apiextensions.k8s.io", "CustomResourceDefinition", "Every object of its kind goes too, in all namespaces."],
  ["apps", "StatefulSet", "Its pods stop, and a StatefulSet of another name starts with empty volumes."],
]);

/** How each family of deployers is told to leave an object in place, the usual way first. */
const KEEP_ANNOTATIONS = [
  { readBy: "helm", key: "helm.sh/resource-policy", value: "keep" },
  { readBy: "argocd", key: SYNC_OPTIONS, value: "Prune=false" },
  { readBy: "flux", key: FLUX_PRUNE, value: "disabled" },
  { readBy: "flux", key: FLUX_RECONCILE, value: "disabled" },
  { readBy: "flux", key: FLUX_SSA, value: "ignore" },
];

function whyKept(object: Manifest, { family }: Deployer): string | undefined {
  if (family === "kubectl") return "kubectl deletes nothing without `--prune`";
  if (isFromCrdsFolder(object) && (family ?? "helm") === "helm") return "Helm never deletes a file of `crds/`";
  const keep = KEEP_ANNOTATIONS.find(
    ({ readBy, key, value }) => (!family || readBy === family) && hasSetting(object.value, key, value),
  );
  return keep && `it has ${code(`${keep.key}: ${keep.value}`)}`;
}

function advice({ family = "helm" }: Deployer, loss: string | undefined): string {
  if (!loss) return "If the object is still needed and was not renamed, find the value that renders it.";
  const keep = KEEP_ANNOTATIONS.find(({ readBy }) => readBy === family);
  const protect = keep ? `, or annotate the live object with ${code(`${keep.key}: ${keep.value}`)} first` : "";
  return `If the object is still needed, find the value that renders it under this name${protect}.`;
}

export function* removed(context: CheckContext): Iterable<RawFinding> {
  // Under a wrong release name, every object would seem to go.
  if (!context.against || pairingError(context)) return;
  for (const object of pairsOf(context).removed) {
    const kept = whyKept(object, context.deployer);
    const loss = LOSSES.get(kindId(object));
    const fate = kept ? `It stays in the cluster, because ${kept}.` : `The upgrade deletes it. ${loss ?? ""}`;
    yield {
      check: "removed",
      message: `${object.kind} ${code(object.name ?? "")} is deployed, and is no longer rendered. ${fate}`.trimEnd(),
      remedy: kept ? "Delete the object by hand when it is no longer needed." : advice(context.deployer, loss),
      deployedObject: object,
      location: { file: object.file, line: lineOf(object), deployed: true },
      asNote: !loss || kept !== undefined,
    };
  }
}
