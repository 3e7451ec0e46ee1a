import { code } from "../../findings/words.ts";
import type { Path } from "../../value/path.ts";
import { type Mapping, textAt, valueAt } from "../../value/value.ts";
import { parseQuantity } from "../quantity.ts";
import {
  allowing,
  differencesAt,
  differs,
  immutableAt,
  keysAt,
  type ObjectUpdate,
  type UpdateError,
} from "./update.ts";

const CLASS = ["spec", "storageClassName"];
const CLASS_ANNOTATION = ["metadata", "annotations", "volume.beta.kubernetes.io/storage-class"];
const SIZE = ["spec", "resources", "requests", "storage"];

function isBound(claim: Mapping): boolean {
  return textAt(claim, ["status", "phase"]) === "Bound";
}

function resize(update: ObjectUpdate): UpdateError | undefined {
  const { before, after, submission } = update;
  const error = { path: SIZE, restricted: true, differences: differencesAt(update, SIZE) };
  if (!isBound(before)) {
    return {
      ...error,
      reason: "Only a bound claim can be resized, and the deployed state does not show this one as bound.",
      remedy:
        "If the claim is bound, check against the output of `kubectl get -o yaml`. Otherwise, delete it and create it again.",
    };
  }

  const size = parseQuantity(valueAt(after, SIZE)) ?? 0n;
  if (size < (parseQuantity(valueAt(before, SIZE)) ?? 0n)) {
    // An expansion that has not happened yet can be taken back in part.
    const capacity = parseQuantity(valueAt(before, ["status", "capacity", "storage"]));
    return capacity !== undefined && size > capacity ? undefined : { ...error, reason: "A claim cannot shrink." };
  }

  const name = textAt(before, CLASS_ANNOTATION) ?? textAt(before, CLASS);
  if (!name) return { ...error, reason: "A claim without a storage class cannot grow." };
  const storageClass = submission.cluster.upcoming("StorageClass.storage.k8s.io", name);
  if (valueAt(storageClass, ["allowVolumeExpansion"]) === true) return undefined;
  return {
    ...error,
    uncertain: !storageClass,
    reason: `A claim grows only if its class, ${code(name)}, has \`allowVolumeExpansion: true\`.`,
    remedy: storageClass ? "Allow expansion on the class first." : "Add the StorageClass to the deployed state.",
  };
}

export function* claimRule(update: ObjectUpdate): Iterable<UpdateError> {
  const { before, after } = update;
  const open: Path[] = [SIZE];
  if (valueAt(before, ["spec", "volumeName"]) === undefined) open.push(["spec", "volumeName"]);
  if (isBound(before)) open.push(["spec", "volumeAttributesClassName"]);

  // A claim without a class may get one. If the old annotation names one, the field may take that over.
  const annotated = textAt(before, CLASS_ANNOTATION);
  const named = textAt(after, CLASS);
  if (textAt(before, CLASS) === undefined && named !== undefined && (annotated ?? named) === named) {
    open.push(CLASS);
    if (textAt(after, CLASS_ANNOTATION) === undefined) open.push(CLASS_ANNOTATION);
  }

  const rest = allowing(update, open);
  const reason = "A claim's spec is fixed once the claim exists, except for its size.";
  for (const field of keysAt(rest, ["spec"])) yield* immutableAt(rest, ["spec", field], reason);
  if ((textAt(rest.before, CLASS_ANNOTATION) ?? "") !== (textAt(after, CLASS_ANNOTATION) ?? "")) {
    yield* immutableAt(rest, CLASS_ANNOTATION, "This annotation names the claim's storage class, which is fixed.");
  }
  const error = differs(update, SIZE) ? resize(update) : undefined;
  if (error) yield error;
}

/** The rest of a PersistentVolume's spec is its source, its `volumeMode` and its `nodeAffinity`. */
const MUTABLE_ON_VOLUME = [
  "accessModes",
  "capacity",
  "claimRef",
  "mountOptions",
  "persistentVolumeReclaimPolicy",
  "storageClassName",
  "volumeAttributesClassName",
];
const SET_ONCE_ON_VOLUME = [
  ["spec", "nodeAffinity"],
  ["spec", "csi", "controllerExpandSecretRef"],
];

export function* volumeRule(update: ObjectUpdate): Iterable<UpdateError> {
  const rest = allowing(update, [
    ...MUTABLE_ON_VOLUME.map((field) => ["spec", field]),
    ...SET_ONCE_ON_VOLUME.filter((path) => valueAt(update.before, path) === undefined),
  ]);
  const reason = "A PersistentVolume keeps its source, its mode and its node affinity.";
  for (const field of keysAt(rest, ["spec"])) yield* immutableAt(rest, ["spec", field], reason);
}
