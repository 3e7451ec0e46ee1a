import { LAST_APPLIED } from "../kinds/keys.ts";
import { findAll, parsePathPattern } from "../match/path-pattern.ts";
import { memoize } from "../value/memoize.ts";
import type { Path } from "../value/path.ts";
import { removeAt, setAt, withoutKey } from "../value/update.ts";
import { type Mapping, mappingAt } from "../value/value.ts";
import { previouslySent, sentAnnotations } from "./apply.ts";
import { jsonSize, utf8Size } from "./json-size.ts";
import { mapEntries } from "./map-values.ts";
import { TEMPLATE_GENERATION } from "./metadata/special-keys.ts";
import { POD_TEMPLATE } from "./pod-template.ts";
import type { Submission } from "./submission.ts";

export const ANNOTATION_LIMIT = 256 * 1024;
export const DATA_LIMIT = 1024 * 1024;

const ANNOTATIONS = ["metadata", "annotations"];
const NONE: Mapping = {};
const EPHEMERAL_CLAIMS = parsePathPattern("spec.volumes[].ephemeral.volumeClaimTemplate");

/** A part of an object that is over one of the server's limits. */
export interface OversizedField {
  readonly path: Path;
  readonly of: "annotations" | "data";
  readonly bytes: number;
  /** How many of those are kubectl's copy of the manifest. */
  readonly copyBytes: number;
}

const entriesSize = memoize((map: Mapping): number =>
  Object.entries(map).reduce((sum, [key, value]) => sum + utf8Size(key) + utf8Size(String(value ?? "")), 0),
);

const textSize = memoize((map: Mapping): number =>
  Object.values(map).reduce<number>((sum, value) => sum + utf8Size(String(value ?? "")), 0),
);

const decodedSize = memoize((map: Mapping): number =>
  Object.values(map).reduce<number>(
    (sum, value) => sum + Math.floor((String(value ?? "").replace(/[\r\n=]/g, "").length * 3) / 4),
    0,
  ),
);

/** The annotation in which client-side apply stores the manifest: its key, the JSON and a newline. */
const copySize = memoize((object: Mapping, namespace: string | undefined): number => {
  const path = ["metadata", "namespace"];
  const placed = namespace === undefined ? removeAt(object, path) : setAt(object, path, namespace);
  const copy = setAt(placed, ANNOTATIONS, withoutKey(sentAnnotations(object), LAST_APPLIED));
  return LAST_APPLIED.length + jsonSize(copy) + 1;
});

/** The manifest's annotations, and those that others put on the deployed object. */
function ownAnnotationsSize(submission: Submission): number {
  const { value, deployed, updatesItself, kindId } = submission;
  // kubectl replaces the one, and the server takes the other out before it counts.
  const uncounted = kindId === "DaemonSet.apps" ? [LAST_APPLIED, TEMPLATE_GENERATION] : [LAST_APPLIED];
  const sent = mappingAt(value, ANNOTATIONS) ?? NONE;
  const own = entriesSize(uncounted.reduce(withoutKey, sent));
  const live = updatesItself ? undefined : mappingAt(deployed, ANNOTATIONS);
  if (!live) return own;

  const previous = mappingAt(previouslySent(submission), ANNOTATIONS) ?? NONE;
  return own + entriesSize([...uncounted, ...Object.keys(sent), ...Object.keys(previous)].reduce(withoutKey, live));
}

function dataSize({ kindId, value }: Submission): number {
  const map = (field: string): Mapping => mappingAt(value, [field]) ?? NONE;
  if (kindId === "ConfigMap.core") return textSize(map("data")) + decodedSize(map("binaryData"));
  if (kindId !== "Secret.core") return 0;
  const plain = map("stringData");
  const encoded = mapEntries(map("data"), (item, key) => (Object.hasOwn(plain, key) ? undefined : item));
  return textSize(plain) + decodedSize(encoded);
}

/** A pod template and its ephemeral claims have a limit each. */
function innerAnnotations({ kindId, value }: Submission): Path[] {
  const pod = POD_TEMPLATE.get(kindId);
  if (!pod) return [];
  const claims = findAll(value, [...pod, ...EPHEMERAL_CLAIMS]).map(({ path }) => path);
  return [...(pod.length > 0 ? [pod] : []), ...claims].map((parent) => [...parent, ...ANNOTATIONS]);
}

export function oversizedFields(submission: Submission): OversizedField[] {
  const { value, method, namespace } = submission;
  const copyBytes = method === "client-side" ? copySize(value, namespace) : 0;
  const parts: OversizedField[] = [
    { path: ANNOTATIONS, of: "annotations", bytes: ownAnnotationsSize(submission) + copyBytes, copyBytes },
    {
      path: [value.data || !value.stringData ? "data" : "stringData"],
      of: "data",
      bytes: dataSize(submission),
      copyBytes: 0,
    },
  ];
  for (const path of innerAnnotations(submission)) {
    parts.push({ path, of: "annotations", bytes: entriesSize(mappingAt(value, path) ?? NONE), copyBytes: 0 });
  }
  return parts.filter(({ of, bytes }) => bytes > (of === "data" ? DATA_LIMIT : ANNOTATION_LIMIT));
}
