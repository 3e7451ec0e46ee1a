import { type Mapping, textAt, valueAt } from "../../value/value.ts";
import { ALLOCATED, needsHealthCheckPort } from "../generated-fields.ts";
import { differencesAt, immutableAt, type ObjectUpdate, type UpdateError } from "./update.ts";

const CLUSTER_IP = ["spec", "clusterIP"];
const HEALTH_CHECK_PORT = ["spec", "healthCheckNodePort"];
const typeOf = (service: Mapping): string | undefined => textAt(service, ["spec", "type"]);

function* addressRule(update: ObjectUpdate): Iterable<UpdateError> {
  const { before, after } = update;
  const [old, asked] = [textAt(before, CLUSTER_IP), textAt(after, CLUSTER_IP)];
  const remedy =
    old === ALLOCATED && asked !== "None"
      ? "If the Service has this very address already, check against the output of `kubectl get -o yaml`. " +
        "Otherwise, delete the Service and create it again."
      : undefined;
  const reason = "A Service keeps its cluster address, or its lack of one, for life.";
  // An address that the manifest leaves out is kept.
  if (old && asked) yield* immutableAt(update, CLUSTER_IP, reason, remedy);

  const listed = textAt(after, ["spec", "clusterIPs", 0]);
  if (old && (asked ?? old) === old && listed && listed !== old) {
    yield* immutableAt(update, ["spec", "clusterIPs"], reason, remedy);
  }
  if (old === "None" && (asked ?? old) === old && typeOf(before) === "ClusterIP" && typeOf(after) !== "ClusterIP") {
    const path = ["spec", "type"];
    const differences = differencesAt(update, path);
    yield {
      path,
      differences,
      restricted: true,
      reason: "A headless Service stays headless, which a NodePort or LoadBalancer cannot be.",
    };
  }
}

export function* serviceRule(update: ObjectUpdate): Iterable<UpdateError> {
  const services = [update.before, update.after];
  if (services.every((service) => typeOf(service) !== "ExternalName")) yield* addressRule(update);
  if (services.every((service) => typeOf(service) === "LoadBalancer")) {
    yield* immutableAt(update, ["spec", "loadBalancerClass"], "It is fixed for as long as the type is LoadBalancer.");
  }
  if (services.every((service) => needsHealthCheckPort(service) && valueAt(service, HEALTH_CHECK_PORT))) {
    yield* immutableAt(update, HEALTH_CHECK_PORT, "A Service keeps the port that it was given.");
  }
}
