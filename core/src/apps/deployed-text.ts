import { DEPLOYERS } from "../apiserver/deployers.ts";
import type { ChartRender, RenderedDocument } from "../helm/render/types.ts";
import { orRefusal } from "../limits.ts";
import { mappingAt } from "../value/value.ts";
import { readYaml } from "../yaml/read.ts";
import type { App, HelmChart } from "./model.ts";

/** A render without the CRDs and hooks that its deployer never creates. */
export function deployedText({ text, documents }: ChartRender, { source, deployer }: App<HelmChart>): string {
  if (!source.skipCrds && !source.skipTests && !source.ignoredHooks) return text;
  const isDeployed = ({ role, text }: RenderedDocument): boolean => {
    if (role !== "hook") return !(role === "crd" && source.skipCrds);
    const annotations = mappingAt(readYaml(text), ["metadata", "annotations"]) ?? {};
    const events = String(annotations["helm.sh/hook"])
      .split(",")
      .map((event) => event.trim().toLowerCase());
    if (source.skipTests && events.some((event) => event.startsWith("test"))) return false;
    const isArgoHook = deployer && DEPLOYERS[deployer].family === "argocd" && "argocd.argoproj.io/hook" in annotations;
    return isArgoHook || !events.every((event) => source.ignoredHooks?.includes(event));
  };
  const kept = documents.filter((document) => orRefusal(() => isDeployed(document)));
  if (kept.length === documents.length) return text;
  return kept.map((document) => `---\n# Source: ${document.source}\n${document.text}\n`).join("");
}
