import { PLACE_TABLE } from "../kinds/place-table.ts";
import { RESOURCES } from "../kinds/resources.ts";
import type { Path } from "../value/path.ts";

/** Where the built-in kinds keep a pod's `metadata` and `spec`. The server validates no others. */
export const POD_TEMPLATE: ReadonlyMap<string, Path> = new Map(
  [...PLACE_TABLE].flatMap(([kindId, places]) => {
    const template = RESOURCES.get(kindId)?.builtIn && places.find(({ isPodTemplate }) => isPodTemplate);
    return template ? [[kindId, template.pattern.slice(0, -1).map(String)]] : [];
  }),
);
