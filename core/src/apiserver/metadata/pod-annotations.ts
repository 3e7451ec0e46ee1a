import { code } from "../../findings/words.ts";
import { parseJson } from "../../value/json.ts";
import { child, isList, isMapping, listAt, type Mapping, mappingAt, textAt, type Value } from "../../value/value.ts";
import { labelKeyProblem, labelValueProblem } from "./syntax.ts";

export const MIRROR = "kubernetes.io/config.mirror";
export const APP_ARMOR_PREFIX = "container.apparmor.security.beta.kubernetes.io/";
const SECCOMP_PREFIX = "container.seccomp.security.alpha.kubernetes.io/";
const LOCALHOST = "localhost/";

/** The `type` of the profile field that each spelling of an annotation stands for. */
const PROFILE_TYPES = new Map([
  ["runtime/default", "RuntimeDefault"],
  ["docker/default", "RuntimeDefault"],
  ["unconfined", "Unconfined"],
]);
const EFFECTS = ["", "NoSchedule", "PreferNoSchedule", "NoExecute"];

function containerNamed(spec: Value | undefined, name: string): Value | undefined {
  return [...listAt(spec, ["containers"]), ...listAt(spec, ["initContainers"])].find(
    (container) => child(container, "name") === name,
  );
}

function profileConflict(value: string, field: Value | undefined): string | undefined {
  if (!isMapping(field)) return undefined;
  const agrees =
    field.type === "Localhost"
      ? value === LOCALHOST + textAt(field, ["localhostProfile"])
      : PROFILE_TYPES.get(value) === field.type;
  return agrees ? undefined : "It must name the same profile as the `securityContext` does.";
}

function appArmorProblem(value: string, name: string, pod: Mapping): string | undefined {
  const { spec } = pod;
  const container = containerNamed(spec, name);
  if (!container) return `The pod has no container named ${code(name)}.`;
  if (!["", "runtime/default", "unconfined"].includes(value) && !value.startsWith(LOCALHOST)) {
    return "An AppArmor profile is `runtime/default`, `unconfined` or `localhost/NAME`.";
  }
  const field = ["securityContext", "appArmorProfile"];
  // On a Pod, unlike in a template, the annotation becomes the container's own profile and so beats the pod's.
  const inherited = pod.kind === "Pod" ? undefined : mappingAt(spec, field);
  return profileConflict(value, mappingAt(container, field) ?? inherited);
}

function seccompProblem(value: string, owner: Value | undefined): string | undefined {
  const file = value.startsWith(LOCALHOST) ? value.slice(LOCALHOST.length) : undefined;
  const isKnown =
    file === undefined ? PROFILE_TYPES.has(value) : !file.startsWith("/") && !file.split("/").includes("..");
  if (!isKnown) return "A seccomp profile is `runtime/default`, `unconfined` or `localhost/` and a relative path.";
  return profileConflict(value, mappingAt(owner, ["securityContext", "seccompProfile"]));
}

function isToleration(item: Value): boolean {
  const texts = ["key", "operator", "value", "effect"].map((field) => child(item, field) ?? "");
  if (!isMapping(item) || !texts.every((text) => typeof text === "string")) return false;
  const [key = "", operator = "", value = "", effect = ""] = texts;
  const seconds = item.tolerationSeconds ?? undefined;
  if (!EFFECTS.includes(effect) || (key !== "" && labelKeyProblem(key))) return false;
  if (seconds !== undefined && (effect !== "NoExecute" || !Number.isInteger(seconds))) return false;
  if (operator === "Exists") return value === "";
  return (operator === "" || operator === "Equal") && key !== "" && !labelValueProblem(value);
}

function areTolerations(json: string): boolean {
  const list = parseJson(json);
  return list === null || (isList(list) && list.every(isToleration));
}

function isDeletionCost(value: string): boolean {
  return /^(0|-\d+|[1-9]\d*)$/.test(value) && Number(value) >= -(2 ** 31) && Number(value) < 2 ** 31;
}

/** A sentence on why the server refuses an annotation on a pod or a pod template, if it does. */
export function podAnnotationProblem(key: string, value: string, pod: Mapping): string | undefined {
  const { spec } = pod;
  if (key.startsWith(APP_ARMOR_PREFIX)) return appArmorProblem(value, key.slice(APP_ARMOR_PREFIX.length), pod);
  if (key.startsWith(SECCOMP_PREFIX))
    return seccompProblem(value, containerNamed(spec, key.slice(SECCOMP_PREFIX.length)));
  switch (key) {
    case "seccomp.security.alpha.kubernetes.io/pod":
      return seccompProblem(value, spec);
    case "scheduler.alpha.kubernetes.io/tolerations":
      return value === "" || areTolerations(value) ? undefined : "It must be a JSON list of valid tolerations.";
    case "controller.kubernetes.io/pod-deletion-cost":
      return isDeletionCost(value) ? undefined : "It must be a 32-bit integer, with no `+` and no leading zero.";
    case MIRROR:
      return textAt(spec, ["nodeName"]) ? undefined : "It marks a mirror pod, which must have a `nodeName`.";
    default:
      return undefined;
  }
}
