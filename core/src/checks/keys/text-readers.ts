/** Finds the keys that queries, expressions and scripts read. */

import { METADATA_FIELDS } from "../../rules/model.ts";
import { effectOf, type KeyReader, type StringField } from "./key-reader.ts";

const META_LABEL = /__meta_kubernetes_(pod|service|ingress|node|namespace)_(label|annotation)(?:present)?_(\w+)/g;
const STATE_METRIC = /\bkube_(\w+?)_(label|annotation)s\b/g;
/** `labels['a']`, `labels."a"` and `labels.a`, as CEL, JMESPath and templates write them, and CEL's `'a' in …labels`. */
const LOOKUP = /metadata\.\??(labels|annotations)(?:\[\??['"]([^'"]+)['"]\]|\."([^"]+)"|\.\??([\w-]+)(?![\w(-]))/g;
const MEMBERSHIP = /['"]([^'"\s]{1,317})['"] in [\w.?]{0,80}metadata\.\??(labels|annotations)/g;
/** Go templates' `index .metadata.labels "a"`, and the `['labels']['a']` and `kubernetes.labels.a` of log shippers. */
const OTHER_LOOKUP =
  /(?:metadata\.(labels|annotations) +["`]|\[['"](labels|annotations)['"]\]\[['"]|kubernetes\.(?:pod_)?(labels|annotations)\.)([\w./-]+)/g;
const ALLOW_LIST = /^--metric-(labels|annotations)-allowlist=/;
/** A key with a prefix is distinctive enough to be known anywhere in a text. Before a colon, it is being set. */
const PREFIXED_KEY = /(?<![\w./-])[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,9}\/[\w.-]{0,62}\w(?![\w/-]|\.\w|["']?:)/g;

/** Prometheus's service discovery and kube-state-metrics turn keys into labels of metrics. */
export function metricLabels({ path, text }: StringField, isMonitor: boolean): KeyReader[] {
  const reader = (kind: string, type: string, key: string, subject: string, effect: string): KeyReader => ({
    path,
    field: type === "label" ? "labels" : "annotations",
    key,
    isMetricLabel: true,
    from: isMonitor && (kind === "pod" || kind === "service") ? { monitored: `${kind}s` } : { kinds: [kind] },
    subject,
    effect,
  });
  const relabelings = [...text.matchAll(META_LABEL)].map(([, kind = "", type = "", key = ""]) =>
    reader(
      kind,
      type,
      key,
      "A relabeling rule",
      "It would see an empty value, which changes what is scraped or how it is labelled.",
    ),
  );
  const metrics = new Map(
    [...text.matchAll(STATE_METRIC)].map(([metric, kind = "", type = ""]) => [metric, { kind, type }]),
  );
  const queries = [...metrics.values()].flatMap(({ kind, type }) =>
    [...text.matchAll(new RegExp(`\\b${type}_(\\w+)`, "g"))].map(([, key = ""]) =>
      reader(kind, type, key, "A query", "The series of kube-state-metrics would lose that label."),
    ),
  );
  return [...relabelings, ...queries];
}

export function lookups({ path, text }: StringField, governed: readonly string[] | undefined): KeyReader[] {
  if (!/labels|annotations/.test(text)) return [];
  const found = [
    ...[...text.matchAll(OTHER_LOOKUP)].map(([, ...groups]) => ({ map: groups.find(Boolean), key: groups.at(-1) })),
    ...[...text.matchAll(LOOKUP)].map(([, map, ...spellings]) => ({ map, key: spellings.find(Boolean) })),
    ...[...text.matchAll(MEMBERSHIP)].map(([, key, map]) => ({ map, key })),
  ];
  const isOfNamespace = text.includes("namespaceObject.");
  return found.map(({ map, key = "" }) => ({
    path,
    field: map === "labels" ? "labels" : "annotations",
    key,
    from: { kinds: isOfNamespace ? ["namespace"] : (governed ?? []) },
    subject: "An expression",
    ...effectOf(governed),
  }));
}

/** kube-state-metrics' `--metric-labels-allowlist=pods=[a,b],nodes=[c]`. */
export function allowList({ path, text }: StringField): KeyReader[] {
  const field = ALLOW_LIST.exec(text)?.[1];
  if (field !== "labels" && field !== "annotations") return [];
  return [...text.matchAll(/([a-z*]{1,63})=\[([^[\]]*)\]/g)].flatMap(([, resource = "", keys = ""]) =>
    keys.split(",").map((key) => ({
      path,
      field,
      key: key.trim(),
      from: { kinds: resource === "*" ? [] : [resource] },
      subject: "An argument",
      effect: "The series of kube-state-metrics would lose that label.",
    })),
  );
}

export function mentions({ path, text }: StringField): KeyReader[] {
  const keys = text.includes("/") ? new Set(text.match(PREFIXED_KEY)) : [];
  return [...keys].flatMap((key) =>
    METADATA_FIELDS.map((field) => ({
      path,
      field,
      key,
      from: { kinds: [] },
      subject: "Some text",
      ...effectOf(undefined),
    })),
  );
}
