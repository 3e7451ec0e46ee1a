import type { Submission } from "../../apiserver/submission.ts";
import { shellQuote } from "../../findings/words.ts";
import { equal, isMapping, listAt, type Mapping, mappingAt, textAt, valueAt } from "../../value/value.ts";

function namespaceFlag({ namespace, counterpart, isNamespaceKnown }: Submission): string {
  if (namespace === undefined) return "";
  return ` -n ${shellQuote(counterpart?.namespace ?? (isNamespaceKnown ? namespace : "NAMESPACE"))}`;
}

/** Such as `deployment.apps/web -n shop`. What is unknown is written in capitals. */
export function kubectlTarget(submission: Submission): string {
  const { kind, group, value } = submission;
  const resource = [kind.toLowerCase(), group].filter(Boolean).join(".");
  return shellQuote(`${resource}/${textAt(value, ["metadata", "name"])}`) + namespaceFlag(submission);
}

/** What each workload owns and selects. A new workload adopts those that have no owner and match its selector. */
const DEPENDENTS = new Map([
  ["Deployment.apps", "replicasets"],
  ["StatefulSet.apps", "pods"],
  ["DaemonSet.apps", "pods"],
  ["ReplicaSet.apps", "pods"],
]);

function plainSelector(workload: Mapping): Map<string, string> | undefined {
  const labels = mappingAt(workload, ["spec", "selector", "matchLabels"]);
  if (!isMapping(labels) || listAt(workload, ["spec", "selector", "matchExpressions"]).length > 0) return undefined;
  const entries = Object.entries(labels).flatMap(([key, value]) => (typeof value === "string" ? [[key, value]] : []));
  return entries.length === Object.keys(labels).length ? new Map(entries as [string, string][]) : undefined;
}

function claimNames(workload: Mapping): string[] {
  return listAt(workload, ["spec", "volumeClaimTemplates"]).map((claim) => textAt(claim, ["metadata", "name"]) ?? "");
}

/**
 * The commands that delete a workload but leave its pods running, for the upgrade to adopt.
 * Undefined where that would not work: for other kinds, for selector expressions, and where a claim is renamed.
 */
export function orphanCommands(submission: Submission): string[] | undefined {
  const { value, deployed, kindId } = submission;
  const dependents = DEPENDENTS.get(kindId);
  if (!dependents || !deployed || !equal(claimNames(deployed), claimNames(value))) return undefined;
  const remove = `kubectl delete ${kubectlTarget(submission)} --cascade=orphan`;
  if (equal(valueAt(deployed, ["spec", "selector"]), valueAt(value, ["spec", "selector"]))) return [remove];

  const [before, after] = [plainSelector(deployed), plainSelector(value)];
  if (!before?.size || !after) return undefined;
  const pair = ([key, text]: [string, string]): string => `${key}=${text}`;
  const missing = [...after].filter(([key, text]) => before.get(key) !== text).map((entry) => shellQuote(pair(entry)));
  if (missing.length === 0) return [remove];
  const selector = shellQuote([...before].map(pair).join(","));
  return [
    remove,
    `kubectl label ${dependents}${namespaceFlag(submission)} -l ${selector} ${missing.join(" ")} --overwrite`,
  ];
}
