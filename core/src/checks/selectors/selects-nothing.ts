import { POD_TEMPLATE } from "../../apiserver/pod-template.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code, enumerate } from "../../findings/words.ts";
import { kindId } from "../../kinds/kind.ts";
import { describeObject } from "../../manifest/describe.ts";
import { chartNameOf } from "../../manifest/helm-source.ts";
import type { Manifest } from "../../manifest/model.ts";
import { targetNamespace } from "../../manifest/namespace.ts";
import { editDistance } from "../../match/closest.ts";
import { labelText, matchesSelector, type Selector, satisfies, selectorFromValue } from "../../match/selector.ts";
import { indexByLabels } from "../../relations/label-index.ts";
import { allowForRunTime, isInjectedLabel, runTimePodLabels } from "../../relations/runtime-labels.ts";
import { templateLabelsOf } from "../../relations/selectables.ts";
import { changeAt, type Outcome } from "../../rules/outcome.ts";
import { memoize, once } from "../../value/memoize.ts";
import type { Path } from "../../value/path.ts";
import { equal, listAt, type Mapping, mappingAt, textAt, valueAt } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import { pairsOf } from "../deployed/pairing.ts";
import { selectorChangesOf } from "./selector-changes.ts";

/** A selector that is there to match some pod. */
interface Term {
  readonly path: Path;
  /** Opens the message, before the object's name. */
  readonly subject: string;
  readonly effect: string;
}

const BUDGET: Term = { path: ["spec", "selector"], subject: "", effect: "It protects nothing from a drain." };
const SPREAD = { subject: "A spread constraint of ", effect: "Its pods are not spread." };
const APART = { subject: "The pod anti-affinity of ", effect: "All its pods may land on one node." };

/** A list in a pod's spec, and the way from its items to their selectors. */
const POD_TERMS = [
  [["topologySpreadConstraints"], [], SPREAD],
  [["affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution"], [], APART],
  [["affinity", "podAntiAffinity", "preferredDuringSchedulingIgnoredDuringExecution"], ["podAffinityTerm"], APART],
] as const;

const RELEASE_KEYS = ["app.kubernetes.io/instance", "release"];

/** Any other custom resource may stand for pods whose labels the input does not show. */
const HAS_NO_PODS = /(Monitor|Rule|Route|Policy|Certificate|Issuer|Secret|Autoscaler|ScaledObject)$/;

const podOf = (manifest: Manifest, value = manifest.value): Mapping | undefined => {
  const template = value.spec ? POD_TEMPLATE.get(kindId(manifest)) : undefined;
  return template && mappingAt(value, template);
};
const labelsOf = (pod: Mapping | undefined): Mapping | undefined => mappingAt(pod, ["metadata", "labels"]);
const writtenLabelsOf = memoize((workload: Manifest) => labelsOf(podOf(workload)));

function termsOf({ manifest, value }: Outcome): Term[] {
  const id = value.spec ? kindId(manifest) : "";
  const template = POD_TEMPLATE.get(id);
  if (!template) return id === "PodDisruptionBudget.policy" ? [BUDGET] : [];
  const spec = valueAt(value, [...template, "spec"]);
  return POD_TERMS.flatMap(([list, inner, words]) =>
    listAt(spec, list).map((_, at) => ({
      ...words,
      path: [...template, "spec", ...list, at, ...inner, "labelSelector"],
    })),
  );
}

/** Returns a test for whether a selector matches the pods of some objects in a namespace. */
function searchPods({ catalog, namespace }: CheckContext, objects: readonly Pick<Outcome, "manifest" | "value">[]) {
  const mayHavePods = ({ manifest }: Pick<Outcome, "manifest">): boolean => {
    const { builtIn, table } = catalog.knownPlacesOf(manifest);
    return !builtIn || Boolean(table?.some(({ isPodTemplate }) => isPodTemplate));
  };
  const pods = objects.filter(mayHavePods).flatMap(({ manifest, value }) => {
    const pod = podOf(manifest, value);
    const made = pod ? [] : templateLabelsOf({ ...manifest, value }, catalog).filter(({ place }) => place === "pods");
    return [labelsOf(pod), ...made.map(({ path }) => mappingAt(value, path))].map((labels) => ({
      namespace: targetNamespace(value, namespace),
      labels: { ...runTimePodLabels(kindId(manifest), manifest.name ?? ""), ...labels },
    }));
  });
  const search = indexByLabels(pods, ({ labels }) => labels);
  return (selector: Selector, where: string): boolean =>
    search([selector]).some((found) =>
      found.some((pod) => pod.namespace === where && matchesSelector(selector, pod.labels)),
    );
}

/** The pods as they will be after the upgrade, and those of the release before it. */
const podsOf = memoize((context: CheckContext) => {
  const { outcomes, catalog, against } = context;
  const asWritten = (manifest: Manifest) => ({ manifest, value: manifest.value });
  const pairs = against && pairsOf(context);
  const paired = pairs?.paired.flatMap(({ submission }) => submission.counterpart ?? []) ?? [];
  const replaced = new Set([...(pairs?.removed ?? []), ...paired]);
  const others = against?.objects.filter((object) => !replaced.has(object)) ?? [];
  const mayMakePods = ({ manifest }: Outcome): boolean =>
    !catalog.knownPlacesOf(manifest).builtIn && !HAS_NO_PODS.test(manifest.kind);
  return {
    isUpcoming: searchPods(context, [...outcomes, ...others.map(asWritten)]),
    wasDeployed: searchPods(context, [...replaced].map(asWritten)),
    knownWorkloads: once(() =>
      outcomes.some(mayMakePods) ? [] : outcomes.map(({ manifest }) => manifest).filter((each) => podOf(each)),
    ),
  };
});

function namesReleaseOf(selector: Selector, workloads: readonly Manifest[]): boolean {
  const terms = selector.filter(({ operator, key }) => operator === "In" && RELEASE_KEYS.includes(key));
  return terms.some((term) => workloads.some((each) => satisfies(term, labelText(writtenLabelsOf(each), term.key))));
}

/** Whether a selector misses a workload's pods only by a slip, or by another of its names. */
function nearlyMatches(selector: Selector, workload: Manifest): boolean {
  const pod = podOf(workload);
  const labels = labelsOf(pod) ?? {};
  const named = selector.filter(({ operator }) => operator === "In");
  const names = [
    workload.name,
    chartNameOf(workload),
    textAt(pod, ["spec", "containers", 0, "name"]),
    ...Object.values(labels),
  ];
  const isNear = (value: string, own = ""): boolean =>
    names.includes(value) ||
    (own.length > 4 && !/\d/.test(own) && editDistance(value.slice(0, 100), own.slice(0, 100)) === 1);
  return (
    named.length > 0 && named.every(({ key, values }) => values.some((value) => isNear(value, labelText(labels, key))))
  );
}

/** How a selector misses, as the end of a sentence. Undefined if it matches, or may be for other pods. */
function missOf(context: CheckContext, { manifest, value }: Outcome, { path, effect }: Term): string | undefined {
  const term = mappingAt(value, path.slice(0, -1));
  const written = mappingAt(value, path);
  if (!written) return term && `has no ${code(String(path.at(-1)))}, so it matches no pod`;
  const asked = selectorFromValue(written);
  const selector = asked.map(allowForRunTime);
  const pod = podOf(manifest, value);
  // Nearly every term matches the pods that it is written in, which settles it at little cost.
  if (pod && matchesSelector(selector, labelsOf(pod))) return undefined;
  const looksElsewhere = term?.namespaceSelector || listAt(term, ["namespaces"]).length > 0;
  if (looksElsewhere || selector.some(({ key }) => isInjectedLabel(key))) return undefined;
  const { isUpcoming, wasDeployed, knownWorkloads } = podsOf(context);
  const namespace = targetNamespace(value, context.namespace);
  if (isUpcoming(selector, namespace)) return undefined;

  const terms = asked.map(({ key, operator, values }) => code(operator === "In" ? `${key}=${values}` : key));
  const miss = `asks for ${enumerate(terms, 4) || "any pod"}, and matches no pod`;
  if (wasDeployed(selector, namespace)) return `${miss} after the upgrade`;
  const candidates = pod ? [manifest] : knownWorkloads();
  const isMeant =
    effect === SPREAD.effect ||
    namesReleaseOf(asked, candidates) ||
    candidates.some((each) => nearlyMatches(asked, each));
  return isMeant ? `${miss} of the input` : undefined;
}

export function* selectsNothing(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  for (const outcome of outcomes) {
    const { manifest } = outcome;
    for (const term of termsOf(outcome)) {
      const miss = missOf(context, outcome, term);
      if (!miss) continue;
      const { path, subject, effect } = term;
      const { fromInput, fromDeployed } = selectorChangesOf(context);
      const isReportedAsLost = [...fromInput, ...fromDeployed].some(
        ({ owner, selector, matches }) =>
          owner === manifest.index && equal(selector.path, path) && matches.lost.length > 0,
      );
      if (isReportedAsLost) continue;
      yield {
        check: "selects-nothing",
        message: `${subject}${describeObject(manifest)} ${miss}. ${effect}`,
        remedy: `Name labels that the pods have in ${code(String(path.at(-1)))}.`,
        object: manifest,
        path,
        rule: changeAt(outcome, path)?.rule,
      };
    }
  }
}
