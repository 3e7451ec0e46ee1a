import { SYNC_OPTIONS } from "../../kinds/keys.ts";
import { memoize } from "../../value/memoize.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { child, equal, listAt, textAt, valueAt } from "../../value/value.ts";
import { apply } from "../apply.ts";
import { hasSetting } from "../deployer-keys.ts";
import type { Deployer } from "../deployers.ts";
import { hasRecordedManifest, isLive } from "../live.ts";
import { podMetadataUpdate } from "../pod-metadata-update.ts";
import type { Submission } from "../submission.ts";
import { formatOf, NAME_FORMATS } from "./formats.ts";
import { isIgnored } from "./ignored.ts";
import { type FieldProblem, invalid, isSet } from "./problem.ts";
import { type Schema, schemaAt, schemaOfKind } from "./schema.ts";
import { problemsIn } from "./validate.ts";

/** Undefined where no schema is at hand, or where SOPS has encrypted the values. */
export function schemaFor(submission: Submission): Schema | undefined {
  const { apiVersion, kind, value, cluster } = submission;
  return value.sops ? undefined : schemaOfKind(apiVersion, kind, cluster.fieldCatalogFor(submission));
}

/** The method `server-side` also stands for what is created or replaced whole, where nothing is merged. */
export function isMergedByServer({ method, value }: Submission, { family = "argocd", replaces }: Deployer): boolean {
  const isReplaced = replaces || (family === "argocd" && hasSetting(value, SYNC_OPTIONS, "Replace=true"));
  return method === "server-side" && !isReplaced && Boolean(textAt(value, ["metadata", "name"]));
}

/** Flux's kustomize-controller decodes the kinds of client-go before it sends them, except for roles: fluxcd/pkg, ssa/normalize. */
const SENT_AS_WRITTEN_BY_FLUX = ["Role", "ClusterRole", "CustomResourceDefinition", "APIService"];

/** Server-side apply takes any field in a mapping for which a CRD lists none, and anywhere below one that preserves them. */
function isOpenToMerge(root: Schema | undefined, path: Path): boolean {
  const parents = path.map((_, at) => schemaAt(root, path.slice(0, at))?.source);
  const own = parents.at(-1);
  return Boolean(own && (!own.properties || parents.some((each) => each?.["x-kubernetes-preserve-unknown-fields"])));
}

/** Whether an unknown field is dropped, and the rest applied. Argo CD's client-side apply asks for no strict validation. */
export function dropsUnknownFields(submission: Submission, deployer: Deployer, path: Path): boolean {
  if (isMergedByServer(submission, deployer) && isOpenToMerge(schemaFor(submission), path)) return true;
  if (deployer.family === "flux") {
    return !schemaFor(submission)?.source && !SENT_AS_WRITTEN_BY_FLUX.includes(submission.kind);
  }
  return (deployer.family === "helm" || deployer.family === "argocd") && !isMergedByServer(submission, deployer);
}

function nameProblem({ value }: Submission, field: string, formatName: string): FieldProblem[] {
  const text = textAt(value, ["metadata", field]);
  const format = formatOf(formatName);
  return text && !format.accepts(text) ? [invalid(["metadata", field], `has to be ${format.description}`)] : [];
}

function nameProblems(submission: Submission): FieldProblem[] {
  const { value, kindId, namespace } = submission;
  const isJob = kindId === "Job.batch" && !valueAt(value, ["spec", "manualSelector"]);
  const ofName = nameProblem(submission, "name", isJob ? "job-name" : (NAME_FORMATS.get(kindId) ?? "dns-name"));
  return namespace ? ofName.concat(nameProblem(submission, "namespace", "dns-label")) : ofName;
}

/** What is wrong with the manifest itself. */
export const fieldErrors = memoize((submission: Submission): readonly FieldProblem[] => {
  const { value, kindId, method } = submission;
  const schema = schemaFor(submission);
  if (!schema) return [];
  const counts = ({ type, path, isWrongType }: FieldProblem): boolean =>
    type === "unknown"
      ? method !== "client-side" || valueAt(value, path) !== null
      : isWrongType || type === "server-side" || !isIgnored(kindId, value, path);
  const problems = nameProblems(submission).concat(problemsIn(value, schema));
  return problems.filter((problem) => counts(problem) && !passesInUpdate(problem, submission));
});

/** The server clears these from a Service that stops needing them, unless the update changes them. */
const CLEARED = /^(nodePort|externalTrafficPolicy|allocateLoadBalancerNodePorts|loadBalancerClass)$/;
const CLEARED_FOR_EXTERNAL_NAME = /^(clusterIP|ipFamilies|ipFamilyPolicy)$/;

export function isClearedWithType(path: Path, { value, deployed }: Submission): boolean {
  const [before, after] = [deployed, value].map((each) => textAt(each, ["spec", "type"]) ?? "");
  if (CLEARED_FOR_EXTERNAL_NAME.test(String(path.at(-1)))) return after === "ExternalName" && before !== after;
  if (path.at(-1) === "healthCheckNodePort" && valueAt(value, path) === valueAt(deployed, path))
    return before === "LoadBalancer";
  const wasExposed = /NodePort|LoadBalancer/.test(`${before}`) && before !== after;
  if (!CLEARED.test(String(path.at(-1))) || !(wasExposed || valueAt(deployed, ["spec", "externalIPs", 0])))
    return false;
  const sent = valueAt(value, path);
  if (path.at(-1) === "nodePort")
    return listAt(deployed, ["spec", "ports"]).some((port) => child(port, "nodePort") === sent);
  return sent === valueAt(deployed, path) || (!isSet(valueAt(deployed, path)) && (sent === "Cluster" || sent === true));
}

function passesInUpdate({ type, path }: FieldProblem, submission: Submission): boolean {
  const { value, deployed, updatesItself } = submission;
  if (!deployed || type === "unknown" || type === "server-side") return false;
  const isInCluster = !updatesItself && isLive(deployed);
  // The merge keeps a field that the last manifest did not have either.
  if (type === "missing" && isInCluster && isSet(valueAt(deployed, path)))
    return isSet(valueAt(apply(submission).after, path));
  // What `stringData` once wrote stays in `data`.
  if (type === "missing" && path[0] === "data" && isSet(valueAt(deployed, ["stringData", path[1] ?? ""]))) return true;
  if (isClearedWithType(path, submission)) return true;
  const checked = type === "missing" || type === "excluded" ? path.slice(0, -1) : path;
  // The server lets an object keep what it had before its CRD, or Kubernetes, became stricter.
  return isInCluster && equal(valueAt(deployed, checked), valueAt(value, checked));
}

/** Where kubectl and Helm 3 clear what the manifest does not name: the patch strategy `retainKeys`. */
const RETAINS_KEYS = /^spec\.strategy\.|\.volumes\[\d+]\.\w+$/;

/** Fields that exclude each other only once the manifest is merged into the deployed object, with its defaults. */
export function mergeErrors(submission: Submission, deployer: Deployer): FieldProblem[] {
  const { value, deployed, method } = submission;
  if (!deployed || podMetadataUpdate(submission) || equal(value.spec, deployed.spec)) return [];
  const schema = schemaFor(submission);
  const isMerged = method !== "server-side" || isMergedByServer(submission, deployer);
  // Without the last manifest, there is no telling what the apply removes.
  if (!schema || schema.source || !isMerged || (isLive(deployed) && !hasRecordedManifest(deployed))) return [];
  const own = new Set(problemsIn(value, schema).map(({ path }) => formatPath(path.slice(0, -1))));
  return problemsIn(apply(submission).after, schema).filter(
    ({ type, path }) =>
      type === "excluded" &&
      !own.has(formatPath(path.slice(0, -1))) &&
      (method === "server-side" || !RETAINS_KEYS.test(formatPath(path))),
  );
}
