import { type Catalog, createCatalog } from "../kinds/catalog.ts";
import { type GroupKind, groupOf, type KindedObject, kindId } from "../kinds/kind.ts";
import type { Manifest } from "../manifest/model.ts";
import { groupBy } from "../value/group-by.ts";
import { remember } from "../value/remember.ts";
import { type Mapping, textAt } from "../value/value.ts";
import { avoidsClientSideApply, isHook, isMadeAnew } from "./delivery.ts";

/** One object on its way to the API server. */
export interface Submission extends KindedObject {
  readonly apiVersion: string;
  /** `Deployment.apps`, `Service.core`. */
  readonly kindId: string;
  /** Where it lands. Undefined for a cluster-wide object. */
  readonly namespace: string | undefined;
  /** Whether it goes by plain `kubectl apply`, which stores a copy of the manifest in an annotation. */
  readonly clientSide: boolean;
  /** The object that it updates. Undefined if it is created. */
  readonly deployed: Mapping | undefined;
  /** Whether that is the input's own manifest, and so what was applied last. */
  readonly updatesItself: boolean;
  readonly cluster: Cluster;
}

export interface ClusterOptions {
  /** What is about to be applied. */
  readonly outcomes: readonly { readonly manifest: Manifest; readonly value: Mapping }[];
  readonly deployed: readonly Manifest[];
  readonly catalog: Catalog;
  readonly namespace: string | undefined;
  readonly serverSide: boolean;
}

/** The deployed state, and how objects get there. */
export interface Cluster {
  /** The input's catalog, unless only the deployed state has the kind's CRD. */
  catalogFor(type: GroupKind): Catalog;
  /** Pairs what became of a manifest with the object that it would update. */
  submit(value: Mapping, origin: Manifest): Submission;
  /** The deployed objects of a kind and name, in any namespace. */
  named(kindId: string, name: string | undefined): readonly Manifest[];
  /** A cluster-wide object as it will be: from the input, or else from the deployed state. */
  upcoming(kindId: string, name: string): Mapping | undefined;
}

const indexByName = remember((deployed: readonly Manifest[]) =>
  groupBy(deployed, (manifest) => `${kindId(manifest)} ${manifest.name}`),
);

export function createCluster({
  outcomes,
  deployed,
  catalog,
  namespace: release,
  serverSide,
}: ClusterOptions): Cluster {
  const byName = indexByName(deployed);
  const deployedCatalog = createCatalog(deployed, []);
  const catalogFor = ({ group, kind }: GroupKind): Catalog =>
    !catalog.crdOf(group, kind) && deployedCatalog.crdOf(group, kind) ? deployedCatalog : catalog;
  const namespaceOf = (object: KindedObject): string | undefined =>
    catalogFor(object).isNamespaced(object.group, object.kind)
      ? textAt(object.value, ["metadata", "namespace"]) || release || "default"
      : undefined;

  const cluster: Cluster = {
    catalogFor,
    upcoming: (id, name) =>
      (
        outcomes.findLast(({ manifest }) => manifest.name === name && kindId(manifest) === id) ??
        cluster.named(id, name).at(-1)
      )?.value,
    named: (id, name) => (name ? (byName.get(`${id} ${name}`) ?? []) : []),
    submit(value, origin) {
      // A JSON patch can change even these, and then the object is another one.
      const apiVersion = textAt(value, ["apiVersion"]) ?? "";
      const group = groupOf(apiVersion);
      const object = { group, kind: textAt(value, ["kind"]) ?? "", value };
      const id = kindId(object);
      const namespace = namespaceOf(object);

      const namesakes = isMadeAnew(value) ? [] : cluster.named(id, textAt(value, ["metadata", "name"]));
      const isTwin = (other: Manifest): boolean => namespaceOf(other) === namespace;
      const updatesItself =
        namesakes.length > 0 &&
        deployed[origin.index] === origin &&
        namesakes[0]?.name === origin.name &&
        id === kindId(origin) &&
        isTwin(origin);
      const twins = updatesItself ? [origin] : namesakes.filter(isTwin);
      const twin = twins.findLast((other) => !isHook(other.value)) ?? twins.at(-1);
      const clientSide = !serverSide && !avoidsClientSideApply(value);
      return {
        group,
        kind: object.kind,
        value,
        apiVersion,
        kindId: id,
        namespace,
        clientSide,
        deployed: twin?.value,
        updatesItself,
        cluster,
      };
    },
  };
  return cluster;
}
