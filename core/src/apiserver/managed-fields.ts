import { parseJson } from "../value/json.ts";
import type { Path } from "../value/path.ts";
import { isMapping, listAt, type Mapping, mappingAt, textAt, type Value, valueAt } from "../value/value.ts";

/** Those who apply whole manifests. Any other manager is a controller, whose fields an upgrade leaves alone. */
const APPLIERS = ["kubectl", "helm", "helm-controller", "kustomize-controller", "argocd-controller"];

/** In `fieldsV1`, `f:name` is a field and `k:{"name":"main"}` an item of a list. */
function outline(fields: Value): Value {
  const entries = isMapping(fields) ? Object.entries(fields) : [];
  const items = entries.flatMap(([name, inner]) => {
    const keys = name.startsWith("k:") ? parseJson(name.slice(2)) : undefined;
    return isMapping(keys) ? [{ ...mappingAt(outline(inner), []), ...keys }] : [];
  });
  if (items.length > 0) return items;
  const named = entries.filter(([name]) => name.startsWith("f:"));
  return Object.fromEntries(named.map(([name, inner]) => [name.slice(2), outline(inner)]));
}

/** Which fields the last server-side apply set, with no values. It takes `kubectl get --show-managed-fields`. */
export function appliedFields(live: Mapping): Mapping | undefined {
  const entry = listAt(live, ["metadata", "managedFields"]).findLast(
    (item) => textAt(item, ["operation"]) === "Apply" && APPLIERS.includes(textAt(item, ["manager"]) ?? ""),
  );
  const fields = mappingAt(entry, ["fieldsV1"]);
  return fields && mappingAt(outline(fields), []);
}

/** The managers of a field. The path may lead through mappings only. */
export function managersOf(live: Mapping, path: Path): string[] {
  const field = ["fieldsV1", ...path.map((key) => `f:${key}`)];
  return listAt(live, ["metadata", "managedFields"]).flatMap((entry) =>
    valueAt(entry, field) === undefined ? [] : (textAt(entry, ["manager"]) ?? []),
  );
}
