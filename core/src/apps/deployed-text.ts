import { ARGO_HOOK, settingsOf } from "../apiserver/deployer-keys.ts";
import { DEPLOYERS } from "../apiserver/deployers.ts";
import { hookEventsOf } from "../apiserver/hooks.ts";
import { joinDocuments } from "../helm/configured-chart.ts";
import { readFirstDocument } from "../helm/first-document.ts";
import type { ChartRender, RenderedDocument } from "../helm/render/types.ts";
import { orRefusal } from "../limits.ts";
import { mappingAt } from "../value/value.ts";
import type { App, HelmChart } from "./model.ts";

/** A render without the CRDs and hooks that its deployer never creates. */
export function deployedText({ text, documents }: ChartRender, { source, deployer }: App<HelmChart>): string {
  if (!source.skipCrds && !source.skipTests && !source.ignoredHooks) return text;
  const isDeployed = ({ role, text }: RenderedDocument): boolean => {
    if (role !== "hook") return !(role === "crd" && source.skipCrds);
    const object = mappingAt(readFirstDocument(text).value, []) ?? {};
    const events = hookEventsOf(object);
    if (source.skipTests && events.some((event) => event.startsWith("test"))) return false;
    const isArgoHook = deployer && DEPLOYERS[deployer].family === "argocd" && settingsOf(object, ARGO_HOOK).length > 0;
    return isArgoHook || events.length === 0 || !events.every((event) => source.ignoredHooks?.includes(event));
  };
  const kept = documents.filter((document) => orRefusal(() => isDeployed(document)));
  return kept.length === documents.length ? text : joinDocuments(kept);
}
