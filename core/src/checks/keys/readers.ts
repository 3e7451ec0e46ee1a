import { code } from "../../findings/words.ts";
import type { KindCatalog } from "../../kinds/catalog.ts";
import { isPolicy, lastKey } from "../../kinds/discover.ts";
import { type GroupKind, type KindedObject, kindId } from "../../kinds/kind.ts";
import { findAll, parsePathPattern } from "../../match/path-pattern.ts";
import { type Path, startsWith } from "../../value/path.ts";
import { isList, isMapping, textAt, type Value } from "../../value/value.ts";
import { effectOf, type KeyReader, type ReadFrom, type StringField } from "./key-reader.ts";
import { allowList, lookups, mentions, metricLabels } from "./text-readers.ts";

const FIELD_PATH = /^metadata\.(labels|annotations)\[['"]?([^'"\]]+)['"]?\]$/;
/** A field whose value is the name of a key, such as `requiredLabels` or `labelKey`. */
const NAMES_KEYS = /(label|annotation)(s|Keys?|Names?)?$/i;
const MONITORS = /^(Service|Pod)Monitor\.|^VM(Service|Pod)Scrape\./;
const POLICY_RULES = ["spec.matchConstraints.resourceRules[].resources[]", "webhooks[].rules[].resources[]"].map(
  parsePathPattern,
);

export function isMonitor(object: GroupKind): boolean {
  return MONITORS.test(kindId(object));
}

export function findReaders(object: KindedObject, catalog: KindCatalog): KeyReader[] {
  const texts = textsIn(object.value, []).filter(({ path }) => path[0] !== "status" && path[0] !== "metadata");
  const templates = catalog.podTemplatesOf(object);
  const podMetadata = catalog
    .placesOf(object)
    .flatMap(({ name, labels, annotations }) => (name === "pods" ? [labels ?? [], annotations ?? []] : []));
  const ownPods = (path: Path): ReadFrom => {
    const template = templates.find((each) => startsWith(path, each));
    return { bases: template ? [[...template, "metadata"]] : podMetadata };
  };
  const monitors = isMonitor(object);
  const governed = governedKinds(object, texts);

  return texts.flatMap((text): KeyReader[] => {
    const { path } = text;
    const parentKey = lastKey(path);
    if (parentKey === "fieldPath") return downwardApi(object, text, ownPods(path));
    if (/^(mis)?matchLabelKeys$/.test(parentKey)) {
      const effect = "The scheduler ignores a key that the pod lacks, so other pods would count too.";
      return [{ path, field: "labels", key: text.text, from: ownPods(path), subject: code(parentKey), effect }];
    }
    if (parentKey === "value" && textAt(object.value, [...path.slice(0, -1), "name"]) === "LABEL") {
      const effect = "A sidecar that collects dashboards or rules by that label would drop them.";
      return [
        {
          path,
          field: "labels",
          key: text.text,
          from: { kinds: ["configmap", "secret"] },
          subject: "The variable `LABEL`",
          effect,
        },
      ];
    }
    if (parentKey === "topologyKey") {
      const effect = "The scheduler would no longer count that node as part of a domain.";
      return [{ path, field: "labels", key: text.text, from: { kinds: ["node"] }, subject: code(parentKey), effect }];
    }
    const sure = [
      ...(monitors ? monitorField(object, text) : namedKey(text, governed)),
      ...metricLabels(text, monitors),
      ...allowList(text),
      ...lookups(text, governed),
      ...(governed ? patternKey(text, governed) : []),
    ];
    return sure.length > 0 || isInSelector(path) ? sure : mentions(text);
  });
}

function textsIn(value: Value, path: Path, found: StringField[] = []): StringField[] {
  if (typeof value === "string") found.push({ path, text: value });
  else if (isList(value)) for (const [index, item] of value.entries()) textsIn(item, [...path, index], found);
  else if (isMapping(value)) for (const [key, item] of Object.entries(value)) textsIn(item, [...path, key], found);
  return found;
}

function downwardApi({ value }: KindedObject, { path, text }: StringField, pods: ReadFrom): KeyReader[] {
  const [, map, key] = FIELD_PATH.exec(text) ?? [];
  if (!key) return [];
  const field = map === "labels" ? "labels" : "annotations";
  const name = path.at(-3) === "valueFrom" ? textAt(value, [...path.slice(0, -3), "name"]) : undefined;
  const effect = "It would be empty.";
  // The arguments of a Rollout's analysis read the Rollout itself.
  if (path.includes("args"))
    return [{ path, field, key, from: { bases: [["metadata"]] }, subject: `The argument ${code(name ?? "")}`, effect }];
  const subject = name
    ? `The variable ${code(name)}`
    : `The file ${code(textAt(value, [...path.slice(0, -2), "path"]) ?? "")}`;
  return [{ path, field, key, from: pods, subject, effect }];
}

/** prometheus-operator/prometheus-operator: servicemonitor_types.go and podmonitor_types.go in pkg/apis/monitoring/v1. */
function monitorField({ kind }: KindedObject, { path, text: key }: StringField): KeyReader[] {
  const name = lastKey(path);
  if (path[1] !== name || !["jobLabel", "targetLabels", "podTargetLabels"].includes(name)) return [];
  const monitored = name === "podTargetLabels" || kind.includes("Pod") ? "pods" : "services";
  const effect =
    name === "jobLabel"
      ? "The `job` label of the metrics would change, and alerts and dashboards that use it would break."
      : "The metrics would lose that label.";
  return [
    {
      path,
      field: "labels",
      key,
      from: { monitored },
      subject: code(name),
      effect,
      needsSameValue: name === "jobLabel",
    },
  ];
}

/** What a policy or a webhook applies to. Undefined for any other object. */
function governedKinds({ value }: KindedObject, texts: readonly StringField[]): string[] | undefined {
  const resources = POLICY_RULES.flatMap((pattern) => findAll(value, pattern)).flatMap((found) =>
    typeof found.value === "string" ? found.value : [],
  );
  if (resources.length === 0 && !isPolicy(value)) return undefined;
  const kinds = texts
    .filter(({ path }) => lastKey(path) === "kinds")
    .map(({ text }) => text.slice(text.lastIndexOf("/") + 1));
  const names = [...resources, ...kinds].map((name) => name.toLowerCase());
  return names.some((name) => name.includes("*")) ? [] : names;
}

/** A selector that loses its match has a finding of its own. */
function isInSelector(path: Path): boolean {
  return path.some((step) => /selectors?$|^match(Labels|Expressions)$/i.test(String(step)));
}

/** `labels: [team]` and `labels: [{ key: team }]`, as Gatekeeper's constraints and OpenTelemetry's processors have them. */
function namedKey({ path, text: key }: StringField, governed: readonly string[] | undefined): KeyReader[] {
  const isItem = path.at(-1) === "key" && typeof path.at(-2) === "number";
  const name = lastKey(isItem ? path.slice(0, -1) : path);
  const type = NAMES_KEYS.exec(name)?.[1]?.toLowerCase();
  // Relabeling rules name the labels of metrics.
  if (!type || /^(source|target)_?labels?$/i.test(name) || path.includes("metadata") || isInSelector(path)) return [];
  const field = type === "label" ? "labels" : "annotations";
  return [{ path, field, key, from: { kinds: governed ?? [] }, subject: code(name), ...effectOf(governed) }];
}

/** A key that a Kyverno pattern demands. One in an anchor, such as `=(team)`, is optional and equals no real key. */
function patternKey({ path }: StringField, governed: readonly string[]): KeyReader[] {
  const [parentKey, field, key] = path.slice(-3);
  if (!path.includes("pattern") || parentKey !== "metadata" || (field !== "labels" && field !== "annotations"))
    return [];
  const kinds = path.includes("template") ? ["pod"] : governed;
  return [{ path, field, key: String(key), from: { kinds }, subject: "A pattern", ...effectOf(governed) }];
}
