import { count } from "../findings/words.ts";
import { groupBy } from "../value/group-by.ts";
import type { Spot } from "./plan.ts";

const MOST_KINDS_NAMED = 2;

/** Where some changes lie, such as "6 Deployments, 8 pod templates". Several entries of one map count once. */
export function summarizeSpots(spots: readonly Spot[]): string {
  const mapId = ({ object, path }: Spot): string =>
    [object.index, object.embeddedAt?.position, path.slice(0, -2)].join();
  const maps = [...new Map(spots.map((spot) => [mapId(spot), spot])).values()];
  const kinds = new Set(maps.filter((spot) => !placeName(spot)).map(({ object }) => object.kind));
  const nounOf = (spot: Spot): string => {
    const noun = placeName(spot) ?? (kinds.size > MOST_KINDS_NAMED ? "object" : spot.object.kind);
    return spot.object.embeddedAt ? `embedded ${noun}` : noun;
  };
  const objectsFirst = maps.toSorted((a, b) => Number(!!placeName(a)) - Number(!!placeName(b)));
  return [...groupBy(objectsFirst, nounOf)].map(([noun, group]) => count(group.length, noun)).join(", ");
}

/** Undefined for what is best named by its object's kind. */
function placeName({ path }: Spot): string | undefined {
  const parents = path.slice(0, -1).join(".");
  if (/selector/i.test(parents)) return "selector";
  if (/volumeClaimTemplate/.test(parents)) return "claim template";
  if (/jobTemplate\.metadata/.test(parents)) return "Job template";
  return /(template\.metadata|pod\w*(\.metadata)?)\.(labels|annotations)$|pod(Labels|Annotations)$/i.test(parents)
    ? "pod template"
    : undefined;
}
