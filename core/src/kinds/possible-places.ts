import { findSettablePaths } from "../match/path-pattern.ts";
import { formatPath, type Path } from "../value/path.ts";
import { child, isMapping, type Mapping, mappingAt, textAt, type Value, valueAt } from "../value/value.ts";
import { lastKey, type ResourceNode, resourceNodes, schemaOfKey } from "./discover.ts";
import type { MetadataPlaceName } from "./place.ts";
import { mapsAt, pathsOf } from "./place-spec.ts";
import { findPlaces, type KindPlaces } from "./places.ts";

/** Something that looks like a place, and that no rule edits until `customPlaces` names it. */
export interface PossiblePlace {
  readonly path: Path;
  /** What it may be, the likeliest first. */
  readonly guesses: readonly MetadataPlaceName[];
  /** For a place that our tables know: why it is edited only on request. */
  readonly caution?: string;
  /** It may be a policy's pattern, whose meaning a label would change. */
  readonly inPolicy?: boolean;
}

const FIELDS = ["labels", "annotations"];
const BARE_MAP = /(pod|service|serviceAccount|ingress|secret|common)(Labels|Annotations)$/i;
const METADATA = /meta(data)?$/i;
const POD_OR_TEMPLATE = /pod|template/i;
const NAMES_A_CHILD = /pod|job|template|service|secret|ingress/i;
const IS_A_CHILD = /^(pods?|podTemplate|service|ingress)$/;
const POD_SPEC_FIELDS = ["nodeSelector", "tolerations", "affinity", "initContainers", "volumes", "serviceAccountName"];
const POD_SETTINGS = ["replicas", "resources", "image", "env", ...POD_SPEC_FIELDS];
const COMPONENT = /(agent|driver|executor|worker|runner|controller|server|proxy)s?$/i;
const UNSURE: readonly MetadataPlaceName[] = ["children", "pods"];

/** The first row that fits a step of the path, read from its end, decides. */
const GUESSES: readonly [RegExp, readonly MetadataPlaceName[]][] = [
  [/claim|pvc|dataVolume/i, ["volumeClaims"]],
  [/pod(Disruption|Set$|Monitor)/i, ["children"]],
  [/pod/i, ["pods"]],
  [/job/i, ["jobs"]],
  [/service|secret|ingress|namespace|configmap|deployment|statefulset|daemonset|role/i, ["children"]],
];
const WORKLOAD_TEMPLATE = /(deployment|statefulset|daemonset|job)(Template)?\.spec\.template\b/i;

export function findPossiblePlaces(object: Mapping, known: KindPlaces, schema: Mapping | undefined): PossiblePlace[] {
  const table = known.table ?? [];
  const onRequest = table
    .filter((spec) => spec.optIn)
    .flatMap((spec) =>
      pathsOf(spec, object).map((path) => ({
        path,
        guesses: [spec.name],
        caution: spec.sideEffect ?? spec.onChange?.reason,
      })),
    );
  // An empty row in the table says that a kind holds look-alikes only.
  const isSearched = !known.builtIn && known.table?.length !== 0;
  const guessed = isSearched ? resourceNodes(object, schema).flatMap((node) => guessesAt(node, known)) : [];
  if (onRequest.length + guessed.length === 0) return [];

  const mapsOf = ({ labels, annotations }: ReturnType<typeof mapsAt>): string[] =>
    [labels, annotations].flatMap((map) => (map ? formatPath(map) : []));
  const taken = new Set(findPlaces(object, known, schema).flatMap(mapsOf));
  const take = ({ path }: Pick<PossiblePlace, "path">): boolean => {
    const maps = mapsOf(mapsAt(path));
    if (maps.some((map) => taken.has(map))) return false;
    for (const map of maps) taken.add(map);
    return true;
  };
  const offered = onRequest.filter(take);
  // The table has spoken, also where it finds that a place has no effect in this object.
  for (const path of table.flatMap(({ pattern }) => findSettablePaths(object, pattern))) take({ path });
  return [...offered, ...guessed.filter(take)];
}

function guessesAt(node: ResourceNode, known: KindPlaces): PossiblePlace[] {
  const { path, value, schema, inPolicy } = node;
  const asTemplateOf = (name: MetadataPlaceName): PossiblePlace[] => [
    { path: [...path, "metadata"], guesses: [name], inPolicy },
  ];
  if (node.podTemplate) return asTemplateOf("pods");
  if (inPolicy || /selector/i.test(lastKey(path))) return [];
  if (isClaimTemplate(node)) return asTemplateOf("volumeClaims");
  if (node.wrapped?.value === value) return asTemplateOf(node.wrapped.kind === "Job" ? "jobs" : "children");
  if (/jobTemplate$/i.test(lastKey(path)) && mappingAt(value, ["spec", "template"])) return asTemplateOf("jobs");
  if (isPartialPodTemplate(node)) return asTemplateOf("pods");

  const keys = new Set([...Object.keys(value), ...Object.keys(mappingAt(schema, ["properties"]) ?? {})]);
  const below = [...keys].filter((key) => looksLikeMetadata(node, key)).map((key) => guessFor([...path, key], known));
  return !known.table && below.length === 0 && describesPods(node) ? [{ path, guesses: ["pods"] }] : below;
}

/** One that leaves the containers to the operator. */
function isPartialPodTemplate({ path, value }: ResourceNode): boolean {
  const spec = mappingAt(value, ["spec"]);
  if (!spec) return false;
  if (/podTemplate(s|Spec)?$/i.test(lastKey(path))) return true;
  return lastKey(path) === "template" && POD_SPEC_FIELDS.some((field) => Object.hasOwn(spec, field));
}

/** A component's settings, with labels and annotations among them in place of a `metadata`. */
function describesPods({ path, value }: ResourceNode): boolean {
  const hasMetadata = FIELDS.some((field) => isMapping(child(value, field)));
  return hasMetadata && (COMPONENT.test(lastKey(path)) || POD_SETTINGS.some((key) => Object.hasOwn(value, key)));
}

export function isClaimTemplate({ path, value }: ResourceNode): boolean {
  return (
    /volumeClaimTemplates?$/i.test(lastKey(path)) ||
    (/claim|pvc/i.test(lastKey(path)) && valueAt(value, ["spec", "resources", "requests", "storage"]) !== undefined)
  );
}

/** A map named `labels` proves little: alerts, metrics and selectors have them too. So the parent's name counts. */
function looksLikeMetadata(node: ResourceNode, key: string): boolean {
  const value = child(node.value, key);
  const schema = schemaOfKey(node.schema, key);
  if (/selector/i.test(key) || !isMap(value, schema)) return false;
  if (BARE_MAP.test(key)) return true;
  const has = (field: string): boolean => isMap(child(value, field), mappingAt(schema, ["properties", field]));
  if (METADATA.test(key))
    return FIELDS.some(has) || (isMapping(value) && POD_OR_TEMPLATE.test(lastKey(node.path) + key));
  return IS_A_CHILD.test(key) ? FIELDS.some(has) : NAMES_A_CHILD.test(key) && FIELDS.every(has);
}

function isMap(value: Value | undefined, schema: Mapping | undefined): boolean {
  return (
    isMapping(value) ||
    (value === undefined && mappingAt(schema, ["properties"]) !== undefined) ||
    textAt(schema, ["type"]) === "object"
  );
}

function guessFor(path: Path, known: KindPlaces): PossiblePlace {
  if (WORKLOAD_TEMPLATE.test(formatPath(path))) return { path, guesses: ["pods"] };
  for (const step of path.toReversed()) {
    const row = GUESSES.find(([name]) => name.test(String(step)));
    if (row) return { path, guesses: row[1] };
  }
  // Where a kind is known, so are its pods, and a vague name means something else.
  return { path, guesses: known.table ? ["children"] : UNSURE };
}
