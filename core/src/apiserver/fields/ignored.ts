import { formatPath, type Path } from "../../value/path.ts";
import { listAt, type Mapping, valueAt } from "../../value/value.ts";

const VOLUME_DEPTH = 5;

function isReplacedByClaim(statefulSet: Mapping, path: Path): boolean {
  const name = valueAt(statefulSet, [...path.slice(0, VOLUME_DEPTH), "name"]);
  const claims = listAt(statefulSet, ["spec", "volumeClaimTemplates"]);
  return claims.some((claim) => valueAt(claim, ["metadata", "name"]) === name);
}

/** The fields that the server only decodes, because it drops them, overwrites them or has no use for them here. */
const IGNORED: readonly [kindId: string, field: RegExp, when?: (object: Mapping, path: Path) => boolean][] = [
  ["StatefulSet.apps", /^spec\.template\.spec\.(hostname|subdomain)$/],
  ["StatefulSet.apps", /^spec\.template\.spec\.volumes\[/, isReplacedByClaim],
  [
    "DaemonSet.apps",
    /^spec\.updateStrategy\.rollingUpdate/,
    (object) => valueAt(object, ["spec", "updateStrategy", "type"]) === "OnDelete",
  ],
  ["Service.core", /^spec\.externalName$/, (object) => valueAt(object, ["spec", "type"]) !== "ExternalName"],
  ["PersistentVolumeClaim.core", /^spec\.dataSource\./, (object) => !valueAt(object, ["spec", "dataSource", "kind"])],
];

export function isIgnored(kindId: string, object: Mapping, path: Path): boolean {
  return IGNORED.some(
    ([id, field, when]) => id === kindId && field.test(formatPath(path)) && (when?.(object, path) ?? true),
  );
}
