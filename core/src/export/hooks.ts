import { HELM_HOOK } from "../apiserver/deployer-keys.ts";
import { hookEventsOf, isHelmHook } from "../apiserver/hooks.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Outcome } from "../rules/outcome.ts";
import type { Run } from "../run/run.ts";
import { groupBy } from "../value/maps.ts";
import { textAt } from "../value/value.ts";
import { formatYaml } from "../yaml/format.ts";
import { anyOf, type KustomizePatch, MERGE_HEADER } from "./kustomize-patches.ts";
import type { ExportRequest } from "./model.ts";
import { withoutUndefined } from "./text.ts";

const DEPLOY_EVENTS = ["pre-install", "post-install", "pre-upgrade", "post-upgrade"];
const OTHER_EVENTS = ["pre-delete", "post-delete", "pre-rollback", "post-rollback", "test", "test-success"];

const DELETE = formatYaml({ $patch: "delete", ...MERGE_HEADER });

/** The chart's hooks as the rules leave them, by whether an install or an upgrade runs them. */
export function hooksOf({ outcomes }: Run): { deployed: Outcome[]; others: Outcome[] } {
  const hooks = outcomes.filter(({ value }) => isHelmHook(value));
  const isDeployed = ({ value }: Outcome): boolean =>
    hookEventsOf(value).some((event) => DEPLOY_EVENTS.includes(event));
  return { deployed: hooks.filter(isDeployed), others: hooks.filter((hook) => !isDeployed(hook)) };
}

/**
 * Patches that delete the hooks for a deletion, a rollback or a test, which kubectl would run at once. The first goes by
 * the annotation, and so holds for any values and version. A selector cannot spell a list of events, so those go by name.
 * `missed` are the hooks that no target tells from one that must stay.
 */
export function hookDeletions({ run, renamed = [] }: ExportRequest): { patches: KustomizePatch[]; missed: Manifest[] } {
  const { deployed, others } = hooksOf(run);
  const patches: KustomizePatch[] = [
    {
      title: "Hooks for a deletion, a rollback or a test, which kubectl would run at once",
      target: { annotationSelector: `${HELM_HOOK} in (${OTHER_EVENTS.join(",")})` },
      patch: DELETE,
    },
  ];
  const missed: Manifest[] = [];
  const unselected = others.filter((hook) => !OTHER_EVENTS.includes(annotationOf(hook))).map((hook) => hook.manifest);
  const alike = groupBy(unselected, (hook) => JSON.stringify([hook.kind, hook.namespace, renamed.includes(hook)]));
  for (const hooks of alike.values()) {
    const [{ kind, namespace }] = hooks;
    const names = hooks.some((hook) => renamed.includes(hook)) ? undefined : hooks.map(({ name }) => name ?? "");
    const staying = deployed.filter(
      ({ manifest }) => manifest.kind === kind && (names?.includes(manifest.name ?? "") ?? true),
    );
    const mistaken = staying.filter((hook) => !DEPLOY_EVENTS.includes(annotationOf(hook)));
    if (mistaken.some(({ manifest }) => manifest.namespace === namespace)) {
      missed.push(...hooks);
      continue;
    }
    patches.push({
      title: `${kind} hooks whose events are all of that sort`,
      target: withoutUndefined({
        kind: anyOf([kind]),
        name: names && anyOf(names),
        namespace: mistaken.length > 0 ? anyOf([namespace ?? "default"]) : undefined,
        annotationSelector: `${HELM_HOOK},${HELM_HOOK} notin (${DEPLOY_EVENTS.join(",")})`,
      }),
      patch: DELETE,
    });
  }
  return { patches, missed };
}

function annotationOf({ value }: Outcome): string {
  return textAt(value, ["metadata", "annotations", HELM_HOOK]) ?? "";
}
