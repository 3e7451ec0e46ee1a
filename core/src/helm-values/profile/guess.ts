import type { KindCatalog } from "../../kinds/catalog.ts";
import { isFromCrdsFolder, sourceInChart, subchartPath } from "../../manifest/helm-source.ts";
import type { Input, Manifest } from "../../manifest/model.ts";
import type { MetadataField } from "../../rules/model.ts";
import { groupBy } from "../../value/maps.ts";
import type { MatchedKey, MetadataMap } from "./matched-key.ts";

interface Convention {
  readonly key: readonly string[];
  readonly field: MetadataField;
  /** By default, all. */
  readonly kinds?: readonly string[];
  readonly places: readonly ("object" | "pods")[];
}

const LONG_RUNNING = ["Deployment", "StatefulSet", "DaemonSet"];

/** Keys that many charts have, and what they usually reach. */
const CONVENTIONS: readonly Convention[] = [
  { key: ["commonLabels"], field: "labels", places: ["object", "pods"] },
  { key: ["commonAnnotations"], field: "annotations", places: ["object"] },
  { key: ["podLabels"], field: "labels", kinds: LONG_RUNNING, places: ["pods"] },
  { key: ["podAnnotations"], field: "annotations", kinds: LONG_RUNNING, places: ["pods"] },
  { key: ["deploymentAnnotations"], field: "annotations", kinds: ["Deployment"], places: ["object"] },
  { key: ["service", "annotations"], field: "annotations", kinds: ["Service"], places: ["object"] },
  { key: ["serviceAccount", "annotations"], field: "annotations", kinds: ["ServiceAccount"], places: ["object"] },
  { key: ["ingress", "annotations"], field: "annotations", kinds: ["Ingress"], places: ["object"] },
];

/** The conventional keys, for the chart and for each subchart. They are often right and sometimes not, so they make only a draft. */
export function guessKeys(input: Input, catalog: KindCatalog): MatchedKey[] {
  const scopeOf = (object: Manifest): string[] => subchartPath(sourceInChart(object));
  const templated = input.objects.filter((object) => !isFromCrdsFolder(object));
  return [...groupBy(templated, (object) => scopeOf(object).join("/")).values()].flatMap((objects) =>
    CONVENTIONS.map((convention) => ({
      key: [...scopeOf(objects[0]), ...convention.key],
      maps: objects.flatMap((object) => mapsIn(object, convention, catalog)),
    })),
  );
}

function mapsIn(object: Manifest, { field, kinds, places }: Convention, catalog: KindCatalog): MetadataMap[] {
  if (kinds && !kinds.includes(object.kind)) return [];
  const templates = places.includes("pods") ? catalog.podTemplatesOf(object).filter(({ length }) => length > 0) : [];
  const owners = places.includes("object") ? [[], ...templates] : templates;
  return owners.map((owner) => ({ object, path: [...owner, "metadata", field] }));
}
