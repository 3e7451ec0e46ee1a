import type { Path } from "../value/path.ts";
import { child, isMapping, type Mapping, mappingAt, textAt, type Value } from "../value/value.ts";
import { type SpecNode, schemaOfKey, specNodes } from "./discover.ts";
import type { MetadataPlaceName } from "./place.ts";

/** Something in an unknown kind that may be a place. Only its operator's docs can tell. */
export interface LookAlike {
  readonly path: Path;
  /** What it may be, the likeliest first. */
  readonly guesses: readonly MetadataPlaceName[];
}

const FIELDS = ["labels", "annotations"];
const POD_MAP = /^pod(Labels|Annotations)$/;
const METADATA = /meta(data)?$/i;
const NAMES_A_CHILD = /pod|job|template|service|secret|ingress/i;

/** The first row that fits the path, read from its end, decides. */
const GUESSES: readonly [RegExp, readonly MetadataPlaceName[]][] = [
  [/claim|pvc/i, ["volumeClaims"]],
  [/pod/i, ["pods"]],
  [/job/i, ["jobs"]],
  [/service|secret|ingress|namespace|configmap/i, ["children"]],
];

export function findLookAlikes(object: Mapping, schema: Mapping | undefined): LookAlike[] {
  return specNodes(object, schema).flatMap((node): LookAlike[] => {
    if (node.podTemplateBy) return [{ path: [...node.path, "metadata"], guesses: ["pods"] }];
    const keys = new Set([...Object.keys(node.value), ...Object.keys(mappingAt(node.schema, ["properties"]) ?? {})]);
    return [...keys].filter((key) => looksLikeMetadata(node, key)).map((key) => guessFor([...node.path, key]));
  });
}

/** A map named `labels` proves little: alerts, metrics and selectors have them too. So the holder's name counts. */
function looksLikeMetadata(node: SpecNode, key: string): boolean {
  const value = child(node.value, key);
  const schema = schemaOfKey(node.schema, key);
  if (POD_MAP.test(key)) return isMap(value, schema);
  const has = (field: string): boolean => isMap(child(value, field), mappingAt(schema, ["properties", field]));
  return METADATA.test(key) ? FIELDS.some(has) : NAMES_A_CHILD.test(key) && FIELDS.every(has);
}

function isMap(value: Value | undefined, schema: Mapping | undefined): boolean {
  return isMapping(value) || textAt(schema, ["type"]) === "object";
}

function guessFor(path: Path): LookAlike {
  for (const step of path.toReversed()) {
    const row = GUESSES.find(([name]) => name.test(String(step)));
    if (row) return { path, guesses: row[1] };
  }
  return { path, guesses: ["children", "pods"] };
}
