import type { KindCatalog } from "../kinds/catalog.ts";
import { wrappedManifestAt } from "../kinds/discover.ts";
import { canonicalKindId, type GroupKind, type KindedObject } from "../kinds/kind.ts";
import type { MetadataPlaceName } from "../kinds/place.ts";
import { isReserved, mapsAt, pathsOf, specAt } from "../kinds/place-spec.ts";
import { formatPath, type Path } from "../value/path.ts";
import { type Mapping, mappingAt, textAt } from "../value/value.ts";
import { mapId, NAMESPACE, NAMESPACE_NAME_LABEL, namespaceLabelKey, PSEUDO_LABEL } from "./pseudo-labels.ts";
import { runTimePodLabels } from "./runtime-labels.ts";

/** Something that a selector can match: an object, or what is made from it. */
export interface Selectable {
  /** The object's position in the graph. */
  readonly owner: number;
  /** Of the label map, which may be absent. */
  readonly path: Path;
  /** Whose labels these are: the object's own, those of its pods, or those of other objects made from it. */
  readonly role: "object" | "pods" | "children";
  /** As the cluster will have them, with the pseudo labels among them. */
  readonly labels: Mapping;
  /** It is not certain what gets these labels. Such a match is reported when it is lost, but not when it is gained. */
  readonly isGuess?: boolean;
  /** An operator makes it, and may add labels that the input does not show. */
  readonly byOperator?: boolean;
  /** The input has no Namespace object for it, so its namespace's labels are unknown. */
  readonly inUnknownNamespace: boolean;
}

/** A map of labels for what is made from an object. */
export interface TemplateLabels {
  readonly place: MetadataPlaceName;
  readonly path: Path;
  readonly isGuess: boolean;
}

const OWN_LABELS: Path = ["metadata", "labels"];
const POD_KIND: GroupKind = { group: "", kind: "Pod" };
const UNKNOWN_KIND: GroupKind = { group: "", kind: "" };

/** What a place stands for, where no wrapped manifest says so. The first row that fits `place path` decides. */
const KIND_BY_PLACE: readonly [RegExp, GroupKind][] = [
  [/^pods /, POD_KIND],
  [/^jobs /, { group: "batch", kind: "Job" }],
  [/^volumeClaims /, { group: "", kind: "PersistentVolumeClaim" }],
  [/serviceAccount/i, { group: "", kind: "ServiceAccount" }],
  [/service/i, { group: "", kind: "Service" }],
  [/secret/i, { group: "", kind: "Secret" }],
];

/** `namespaceLabels` is undefined if the Namespace is not in the input. */
export function readSelectables(
  value: Mapping,
  { group, kind }: GroupKind,
  catalog: KindCatalog,
  owner: number,
  namespace: string,
  namespaceLabels: Mapping | undefined,
): Selectable[] {
  const object = { group, kind, value };
  const type = canonicalKindId(object);
  const name = textAt(value, ["metadata", "name"]) ?? "";
  const { builtIn } = catalog.knownPlacesOf(object);
  const isNamespaced = catalog.isNamespaced(group, kind);
  const where = isNamespaced ? namespacePseudoLabels(namespace, namespaceLabels) : {};
  const pseudoLabels = (made: GroupKind): Mapping => ({
    [PSEUDO_LABEL.ownerKind]: kind,
    [PSEUDO_LABEL.ownerName]: name,
    [PSEUDO_LABEL.type]: canonicalKindId(made),
    [PSEUDO_LABEL.group]: made.group,
    [PSEUDO_LABEL.kind]: made.kind,
    [PSEUDO_LABEL.resource]: catalog.pluralOf(made.group, made.kind),
  });
  const own: Selectable = {
    owner,
    path: OWN_LABELS,
    role: "object",
    inUnknownNamespace: isNamespaced && !namespaceLabels,
    labels: {
      ...mappingAt(value, OWN_LABELS),
      ...(type === NAMESPACE && { [NAMESPACE_NAME_LABEL]: name }),
      ...where,
      ...pseudoLabels(object),
    },
  };
  if (builtIn && kind === "Pod") return [own];

  const made = templateLabelsOf(object, catalog).map(({ place, path, isGuess }): Selectable => {
    const wrapped = builtIn ? undefined : wrappedManifestAt(value, path);
    const isWrappedItself = place !== "pods" && wrapped?.path.length === path.length - OWN_LABELS.length;
    const description = `${place} ${formatPath(path)}`;
    const madeKind = isWrappedItself ? wrapped : KIND_BY_PLACE.find(([words]) => words.test(description))?.[1];
    const elsewhere = textAt(wrapped?.value, ["metadata", "namespace"]);
    const isElsewhere = elsewhere !== undefined && elsewhere !== namespace;
    return {
      owner,
      path,
      role: place === "pods" ? "pods" : "children",
      isGuess: isGuess || place !== "pods",
      byOperator: !builtIn && !wrapped,
      inUnknownNamespace: isElsewhere || own.inUnknownNamespace,
      labels: {
        ...(place === "pods" && runTimePodLabels(type, name)),
        ...(builtIn ? mappingAt(value, path) : withoutReserved(object, path, catalog)),
        ...(isElsewhere ? namespacePseudoLabels(elsewhere) : where),
        ...pseudoLabels(madeKind ?? UNKNOWN_KIND),
        ...(!builtIn && { [PSEUDO_LABEL.map]: mapId(value, namespace, path) }),
      },
    };
  });
  return [own, ...made];
}

/** The places below an object that take labels, whether rules edit them or only a patch could. */
export function templateLabelsOf(object: KindedObject, catalog: KindCatalog): TemplateLabels[] {
  const inherited = (catalog.knownPlacesOf(object).table ?? [])
    .filter((spec) => spec.reachesPods)
    .flatMap((spec) => pathsOf(spec, object.value))
    .map((path) => ({ place: "pods" as const, path: mapsAt(path).labels, isGuess: false }));
  const edited = catalog
    .placesOf(object)
    .flatMap(({ name, labels }) => (name === "object" ? [] : { place: name, path: labels, isGuess: false }));
  const possible = catalog.possiblePlacesOf(object).flatMap(({ path, guesses, inPolicy }) => {
    const place = guesses.includes("pods") ? "pods" : guesses[0];
    return place && !inPolicy ? { place, path: mapsAt(path).labels, isGuess: true } : [];
  });
  return [...edited, ...inherited, ...possible].flatMap(({ path, ...rest }) => (path ? { path, ...rest } : []));
}

/** What the object says about a label that the operator sets itself has no bearing on any selector. */
function withoutReserved(object: KindedObject, path: Path, catalog: KindCatalog): Mapping | undefined {
  const labels = mappingAt(object.value, path);
  const spec = specAt(catalog.knownPlacesOf(object).table, path);
  if (!labels || !spec?.reserved) return labels;
  return Object.fromEntries(Object.entries(labels).filter(([key]) => !isReserved(spec, "labels", key)));
}

function namespacePseudoLabels(namespace: string, namespaceLabels: Mapping = {}): Mapping {
  const labels = Object.entries(namespaceLabels).map(([key, value]) => [namespaceLabelKey(key), value]);
  return { ...Object.fromEntries(labels), [PSEUDO_LABEL.namespace]: namespace };
}
