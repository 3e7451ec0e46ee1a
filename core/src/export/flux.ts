import { formatYaml } from "../yaml/format.ts";
import { editsOf } from "./edits.ts";
import { formatPatches, kustomizeOperations } from "./kustomize-patches.ts";
import type { Export, ExportRequest } from "./model.ts";
import { about, editedCrdFiles, editedHooks, kustomizeNotes, planNotes, twinsIn } from "./notes.ts";
import { chartOf, releaseNameOf, valuesOf } from "./release.ts";
import { isHelmHook, targetPatches } from "./targets.ts";
import { comment, defined, indent, SIGNATURE, slug } from "./text.ts";

/** A HelmRelease with `values` and `postRenderers`. */
export function exportFlux(request: ExportRequest): Export {
  const { run, release } = request;
  const chart = chartOf(request);
  const name = releaseNameOf(request);
  const values = valuesOf(request);

  const edits = editsOf(request);
  const crds = new Set(editedCrdFiles(edits));
  const reachable = edits.filter(({ outcome }) => !crds.has(outcome.manifest));
  const targeted = targetPatches(run.input.objects, reachable, kustomizeOperations);
  const hasPatches = targeted.patches.length > 0;

  // Flux can hand kustomize the hooks in a build of their own, which keeps a hook apart from its twin.
  const allTwins = twinsIn(run.input.objects).flat();
  const twins = [true, false].flatMap((hook) => twinsIn(allTwins.filter((twin) => isHelmHook(twin) === hook)).flat());
  const separate = hasPatches && twins.length < allTwins.length;

  const sourceRef = { kind: chart.folder ? "GitRepository" : "HelmRepository", name: slug(chart.name) };
  const helmRelease = {
    apiVersion: "helm.toolkit.fluxcd.io/v2",
    kind: "HelmRelease",
    metadata: defined({ name, namespace: release.namespace }),
    spec: defined({
      interval: "10m",
      releaseName: name,
      chart: { spec: defined({ chart: chart.name, version: chart.version, sourceRef }) },
      values: Object.keys(values).length > 0 ? values : undefined,
      postRenderStrategy: separate ? "separate" : undefined,
    }),
  };
  const text =
    comment(SIGNATURE, "`spec.chart` is a stand-in: point it at your source.") +
    formatYaml(helmRelease) +
    (hasPatches ? `  postRenderers:\n    - kustomize:\n${indent(formatPatches(targeted.patches), 8)}` : "");

  return {
    files: [{ path: "helmrelease.yaml", text }],
    steps: [
      { title: "Merge `spec.values` and `spec.postRenderers` into your HelmRelease, or set `spec.chart` in this one" },
    ],
    notes: [
      ...planNotes(request, edits, true),
      ...about(
        [...crds],
        "warning",
        "Flux applies files in `crds/` without post-rendering, so their changes are left out. Use the kustomize export for them.",
      ),
      ...about(
        editedHooks(reachable),
        "note",
        "Flux post-renders hooks from helm-controller 1.6 on, unless `postRenderStrategy` is `nohooks`.",
      ),
      ...kustomizeNotes(request, reachable, targeted, twins),
    ],
  };
}
