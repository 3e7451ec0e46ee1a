import type { RawFinding } from "../../findings/finding.ts";
import { code, enumerate, ruleName } from "../../findings/words.ts";
import { kindId } from "../../kinds/kind.ts";
import { requiredLabel } from "../../kinds/required-labels.ts";
import { describeObject, refOf } from "../../manifest/describe.ts";
import { PSEUDO_LABEL } from "../../relations/pseudo-labels.ts";
import type { Selectable } from "../../relations/selectables.ts";
import { createGraph, graphOptions, searchGraph } from "../../relations/selector-graph.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { getOrCreate, groupBy } from "../../value/maps.ts";
import { formatPath, startsWith } from "../../value/path.ts";
import { rulesBehind } from "../blame.ts";
import type { CheckContext } from "../check.ts";
import { excludeObject } from "../fixes.ts";
import { type KeyReader, spellForPrometheus } from "./key-reader.ts";
import { type LostKey, lostKeysOf } from "./lost-keys.ts";
import { findReaders, isMonitor } from "./readers.ts";

const MAX_NAMED = 3;
/** Up to this many keys, searching an object's text for them costs far less than looking for its readers. */
const FEW_KEYS = 16;

export function* referenceLost(context: CheckContext): Iterable<RawFinding> {
  const { outcomes, catalog } = context;
  const lostKeys = lostKeysOf(context);
  if (lostKeys.length === 0) return;
  const find = createSearch(lostKeys, context);
  const removed = lostKeys.filter(({ isRemoved }) => isRemoved);
  const words = [...new Set(removed.flatMap(({ key }) => [key, spellForPrometheus(key)]))];

  for (const outcome of outcomes) {
    const { manifest, value } = outcome;
    const isPatched = outcome.changes.some(({ place }) => !place);
    const mayRead = words.length > FEW_KEYS || isPatched || words.some((word) => manifest.section.text.includes(word));
    if (!(isMonitor(manifest) || (mayRead && removed.length > 0))) continue;
    if (manifest.kind === "CustomResourceDefinition" || manifest.kind === "Secret") continue;
    const seen = new Set<string>();
    for (const reader of findReaders({ group: manifest.group, kind: manifest.kind, value }, catalog)) {
      const lost = find(reader, outcome);
      const [first] = lost;
      const identity = `${reader.subject} ${reader.field} ${reader.key} ${first && formatPath(first.map)}`;
      if (!first || seen.has(identity)) continue;
      seen.add(identity);
      yield toFinding(reader, outcome, first, lost);
    }
  }
}

/** Returns a search for the lost keys that a reader reads. */
function createSearch(
  lost: readonly LostKey[],
  context: CheckContext,
): (reader: KeyReader, owner: Outcome) => readonly LostKey[] {
  const byObject = groupBy(lost, ({ outcome }) => outcome.manifest.index);
  const byKey = groupBy(lost, ({ key }) => spellForPrometheus(key));
  const known = new Map<string, readonly LostKey[]>();
  let targetsOf: TargetSearch | undefined;

  return (reader, owner) => {
    const { from, field, key, isMetricLabel, needsSameValue } = reader;
    const isRead = (each: LostKey): boolean =>
      (each.isRemoved || needsSameValue === true) &&
      each.field === field &&
      (isMetricLabel ? spellForPrometheus(each.key) : each.key) === key;
    const candidates = byKey.get(spellForPrometheus(key));
    if (!candidates) return [];
    if ("bases" in from) {
      const own = byObject.get(owner.manifest.index) ?? [];
      return own.filter((each) => isRead(each) && from.bases.some((base) => startsWith(each.map, base)));
    }
    if ("kinds" in from) {
      const isOfKind = ({ outcome: { manifest }, isOfPods, map }: LostKey): boolean => {
        const own =
          map[0] === "metadata"
            ? [manifest.kind.toLowerCase(), context.catalog.pluralOf(manifest.group, manifest.kind)]
            : [];
        return from.kinds.length === 0 || (isOfPods ? ["pod", "pods"] : own).some((name) => from.kinds.includes(name));
      };
      return getOrCreate(known, JSON.stringify([field, key, isMetricLabel, from]), () =>
        candidates.filter((each) => isRead(each) && isOfKind(each)),
      );
    }
    targetsOf ??= searchMonitored(context);
    const targets = targetsOf(owner.manifest.index, from.monitored);
    return getOrCreate(known, JSON.stringify([field, key, isMetricLabel, needsSameValue, targets.id]), () =>
      targets
        .list()
        .flatMap(({ owner, path }) =>
          (byObject.get(owner) ?? []).filter((each) => isRead(each) && startsWith(each.map, path.slice(0, -1))),
        ),
    );
  };
}

/** Monitors with equal selectors have the same `id`. */
type TargetSearch = (monitor: number, role: "services" | "pods") => { readonly id: string; list(): Selectable[] };

/** Works on the result of the rules: a monitor that loses its target altogether has a finding of its own. */
function searchMonitored({ outcomes, catalog, namespace }: CheckContext): TargetSearch {
  const graph = createGraph(outcomes, graphOptions(outcomes, catalog, namespace));
  const search = searchGraph(graph);
  const selectorOf = (owner: number) =>
    graph.selectorsOf(owner).find(({ path }) => formatPath(path) === "spec.selector");
  const selectedBy = (owner: number): Selectable[] => search(selectorOf(owner)?.alternatives ?? []);
  const ofKind = (targets: readonly Selectable[], kind: string): Selectable[] =>
    targets.filter(({ labels }) => labels[PSEUDO_LABEL.kind] === kind);
  return (monitor, role) => {
    const selectsPods = outcomes[monitor]?.manifest.kind.includes("Pod");
    const list = (): Selectable[] => {
      if (selectsPods) return role === "pods" ? ofKind(selectedBy(monitor), "Pod") : [];
      const services = ofKind(selectedBy(monitor), "Service");
      return role === "services" ? services : services.flatMap(({ owner }) => selectedBy(owner));
    };
    return { id: `${role} ${selectsPods} ${selectorOf(monitor)?.signature}`, list };
  };
}

function toFinding(reader: KeyReader, owner: Outcome, first: LostKey, lost: readonly LostKey[]): RawFinding {
  const named = lost.slice(0, MAX_NAMED);
  const manifests = [...new Set(named.map(({ outcome }) => outcome.manifest))];
  const others = manifests.filter((manifest) => manifest !== owner.manifest);
  const isPods = first.isOfPods && first.outcome.manifest.kind !== "Pod";
  const list = enumerate(
    manifests.map(describeObject),
    MAX_NAMED,
    lost.length > MAX_NAMED ? lost.length : manifests.length,
  );
  const own = isPods ? "its pods" : "it";
  const where = others.length === 0 ? own : `${isPods ? "the pods of " : ""}${list}`;
  const noun = reader.field === "labels" ? "label" : "annotation";
  return {
    check: "reference-lost",
    message:
      `${reader.subject} of ${describeObject(owner.manifest)} reads the ${noun} ${code(first.key)}, ` +
      `and ${describeLoss(first)} that ${first.isRemoved ? "from" : "on"} ${where}. ${reader.effect}`,
    remedy: `Keep the ${noun}${first.change && first.isRemoved ? ", as `copyFrom` does" : " as it is"}, or change the reader with a patch.`,
    object: owner.manifest,
    path: reader.path,
    rule: first.change?.rule,
    related: others.map(refOf),
    fix:
      lost.length > MAX_NAMED
        ? undefined
        : excludeObject(rulesBehind(named.flatMap(({ change }) => change ?? [])), ...manifests),
    asNote: reader.isGuess,
  };
}

/** Such as "rule 1 removes". */
function describeLoss({ change, isRemoved }: LostKey): string {
  return `${change ? `rule ${ruleName(change.rule)}` : "the upgrade"} ${isRemoved ? "removes" : "changes"}`;
}

/** Labels by which a controller outside the input finds an object. */
export function* requiredLabelLost(context: CheckContext): Iterable<RawFinding> {
  for (const lost of lostKeysOf(context)) {
    const { outcome, change, map, field, key, before } = lost;
    const { manifest } = outcome;
    const effect = map[0] === "metadata" && field === "labels" && requiredLabel(kindId(manifest), key, before);
    if (!effect) continue;
    yield {
      check: "reference-lost",
      message: `This ${manifest.kind} needs the label ${code(`${key}=${before}`)}, and ${describeLoss(lost)} it. ${effect}`,
      remedy: change ? `Keep the label, or exclude the ${manifest.kind} from the rule.` : "Keep the label.",
      object: manifest,
      path: [...map, key],
      rule: change?.rule,
      fix: change && excludeObject(rulesBehind([change]), manifest),
    };
  }
}
