import { tableByKind } from "../kinds/kind.ts";
import type { ValueDifference } from "../value/diff.ts";
import { startsWith } from "../value/path.ts";
import { textAt, valueAt } from "../value/value.ts";
import { apply, previouslySent } from "./apply.ts";
import { differencesAt } from "./immutable/update.ts";
import { podMetadataUpdate } from "./pod-metadata-update.ts";
import type { Submission } from "./submission.ts";

const TEMPLATE = ["spec", "template"];

function builtInChanges(submission: Submission): ValueDifference[] {
  const relabelling = podMetadataUpdate(submission);
  if (relabelling) return relabelling;
  const { before, after } = apply(submission);
  return before ? differencesAt({ before, after }, TEMPLATE) : [];
}

function customChanges(submission: Submission): ValueDifference[] {
  const { value: after, deployed, cluster } = submission;
  const catalog = cluster.catalogFor(submission);
  const previous = previouslySent(submission);
  const maps = catalog
    .placesOf(submission)
    .flatMap(({ name, labels, annotations }) => (name === "pods" ? [labels, annotations] : []))
    .filter((path) => path !== undefined);
  // Without the last manifest, what only the live object has may be the operator's.
  if (!previous?.kind) {
    const differences = maps.flatMap((path) => differencesAt({ before: deployed ?? {}, after }, path));
    return differences.filter((difference) => difference.after !== undefined);
  }
  const templates = catalog.podTemplatesOf(submission);
  const paths = [...templates, ...maps.filter((map) => !templates.some((template) => startsWith(map, template)))];
  return paths.flatMap((path) => differencesAt({ before: previous, after }, path));
}

/** Kinds that replace their running pods when the template changes. A ReplicaSet or a CronJob does not. */
const ROLLING_KINDS = tableByKind([
  ["apps", "Deployment StatefulSet DaemonSet", builtInChanges],
  ["argoproj.io", "Rollout", customChanges],
  ["serving.knative.dev", "Service", customChanges],
  ["monitoring.coreos.com", "Prometheus PrometheusAgent Alertmanager ThanosRuler", customChanges],
  ["kafka.strimzi.io", "Kafka KafkaNodePool KafkaConnect", customChanges],
  ["elasticsearch.k8s.elastic.co", "Elasticsearch", customChanges],
  ["kibana.k8s.elastic.co", "Kibana", customChanges],
  ["actions.summerwind.dev", "RunnerDeployment", customChanges],
  ["opentelemetry.io", "OpenTelemetryCollector", customChanges],
  ["grafana.integreatly.org", "Grafana", customChanges],
]);

/** The changes that make a workload replace its pods. Empty if it has none running, or waits to be told. */
export function rolloutCauses(submission: Submission): ValueDifference[] {
  const { value, deployed, kindId } = submission;
  const changesOf = ROLLING_KINDS.get(kindId);
  if (!changesOf || !deployed || deployed.spec === value.spec) return [];
  const waits =
    textAt(value, ["spec", "updateStrategy", "type"]) === "OnDelete" || valueAt(value, ["spec", "paused"]) === true;
  const hasNoPods = [deployed, value].some((object) => valueAt(object, ["spec", "replicas"]) === 0);
  return waits || hasNoPods ? [] : changesOf(submission);
}
