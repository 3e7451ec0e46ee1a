import { isFromCrdsFolder } from "../../manifest/helm-source.ts";
import type { Manifest } from "../../manifest/model.ts";
import { groupBy } from "../../value/maps.ts";
import { textAt } from "../../value/value.ts";

export type CounterpartOf = (object: Manifest | undefined) => Manifest | undefined;

/** Finds each object in another render of the release, in which CRDs may have moved. */
export function pairByName(objects: readonly Manifest[], others: readonly Manifest[]): CounterpartOf {
  const nameOf = ({ kind, name, value }: Manifest) =>
    JSON.stringify([kind, name, textAt(value, ["metadata", "namespace"])]);
  const waiting = groupBy(others, nameOf);
  const ordered = objects.toSorted((a, b) => Number(isFromCrdsFolder(a)) - Number(isFromCrdsFolder(b)));
  const pairs = new Map(ordered.map((object) => [object, waiting.get(nameOf(object))?.shift()]));
  return (object) => {
    if (!object?.host) return object && pairs.get(object);
    const host = pairs.get(object.host);
    return host && { ...object, index: host.index };
  };
}
