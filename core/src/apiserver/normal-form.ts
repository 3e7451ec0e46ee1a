import { memoize } from "../value/memoize.ts";
import { isList, isMapping, type Mapping, textAt, type Value } from "../value/value.ts";
import { DEFAULTS } from "./defaults.ts";
import { mapEntries, mapItems } from "./map-values.ts";
import { canonicalQuantity } from "./quantity.ts";

// The server decodes an object into Go types, which cannot tell some spellings apart. These tables say which, by the
// name of a field or by `parent.field`.
const names = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

const TEXT_MAPS = names(`
  labels annotations matchLabels nodeSelector data binaryData stringData parameters options volumeAttributes`);
const QUANTITY_MAPS = names("requests limits capacity overhead");
const QUANTITIES = names("sizeLimit divisor");

/** An empty mapping differs from none, as a container's `securityContext: {}` does, except here. */
const EMPTY_MEANS_ABSENT = names("metadata resources status template preference volumeClaimTemplates.spec");

/** `false` and `0` differ from none, except here. In a `csi` volume they always do. */
const ZERO_MEANS_ABSENT = names(`
  hostNetwork hostPID hostIPC stdin stdinOnce tty hostPort readOnly partition lun healthCheckNodePort
  initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold PriorityClass.value`);

/** An empty text is the same as none, except here. */
const EMPTY_TEXT_COUNTS = names("storageClassName volumeAttributesClassName runtimeClassName csi.fsType");

function isAmong(table: ReadonlySet<string>, field: string, parent: string): boolean {
  return table.has(field) || table.has(`${parent}.${field}`);
}

/** A Service's and a ReplicationController's `selector` is a plain map. */
function isPlainSelector(value: Mapping, field: string): boolean {
  const keys = field === "selector" ? Object.keys(value) : [];
  return keys.length > 0 && !keys.includes("matchLabels") && !keys.includes("matchExpressions");
}

const normalMapping = memoize((value: Mapping, field: string, parent: string): Mapping | undefined => {
  const isText = TEXT_MAPS.has(field) || isPlainSelector(value, field);
  if (isText || QUANTITY_MAPS.has(field)) {
    if (Object.keys(value).length === 0) return undefined;
    return mapEntries(value, (item) => (isText ? (item ?? "") : canonicalQuantity(item ?? 0)));
  }
  const normal = mapEntries(value, (item, key) => normalValue(item, key, field));
  if (Object.keys(normal).length === 0 && isAmong(EMPTY_MEANS_ABSENT, field, parent)) return undefined;
  const complete = DEFAULTS.get(`${parent}.${field}`) ?? DEFAULTS.get(field);
  return complete ? complete(normal) : normal;
});

function normalValue(value: Value, field: string, parent: string): Value | undefined {
  if (isMapping(value)) return normalMapping(value, field, parent);
  if (isList(value)) {
    if (value.length === 0) return undefined;
    return mapItems(value, (item) => (isMapping(item) ? (normalMapping(item, field, parent) ?? {}) : (item ?? "")));
  }
  if (value === null) return undefined;
  if (value === "") return isAmong(EMPTY_TEXT_COUNTS, field, parent) ? value : undefined;
  if (QUANTITIES.has(field)) return canonicalQuantity(value);
  const isZero = (value === false || value === 0) && parent !== "csi";
  return isZero && isAmong(ZERO_MEANS_ABSENT, field, parent) ? undefined : value;
}

/** A built-in object with its defaults, spelled so that what the server holds to be equal is equal. */
export function normalForm(object: Mapping): Mapping {
  return normalMapping(object, textAt(object, ["kind"]) ?? "", "") ?? {};
}
