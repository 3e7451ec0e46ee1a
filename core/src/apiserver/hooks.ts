import { HELM_HOOK_EVENTS } from "../kinds/keys.ts";
import { type Mapping, textAt, valueAt } from "../value/value.ts";
import { ARGO_HOOK, HELM_HOOK, settingsOf } from "./deployer-keys.ts";

const ANNOTATION = ["metadata", "annotations", HELM_HOOK];

/** Whatever the annotation says, even nothing, Helm keeps the object out of the release's manifest. */
export function isHelmHook(object: Mapping): boolean {
  return valueAt(object, ANNOTATION) !== undefined;
}

export function isHook(object: Mapping): boolean {
  return isHelmHook(object) || settingsOf(object, ARGO_HOOK).length > 0;
}

/** The events in a `helm.sh/hook` annotation. There are none if Helm does not know one of them, for it then drops the object. */
export function readHookEvents(annotation: string): string[] {
  const events = annotation.split(",").map((event) => event.trim().toLowerCase());
  return events.every((event) => HELM_HOOK_EVENTS.includes(event)) ? events : [];
}

/** The events at which Helm creates the object as a hook. */
export function hookEventsOf(object: Mapping): string[] {
  return readHookEvents(textAt(object, ANNOTATION) ?? "");
}

export function runsAtHelmUpgrade(object: Mapping): boolean {
  return hookEventsOf(object).some((event) => event.endsWith("-upgrade"));
}
