import { shellQuote } from "../helm/command.ts";
import { formatYaml } from "../yaml/format.ts";
import { editsOf } from "./edits.ts";
import { formatPatches, kustomizeOperations } from "./kustomize-patches.ts";
import type { Export, ExportFile, ExportRequest, ExportStep } from "./model.ts";
import { about, editedCrdFiles, kustomizeNotes, planNotes, twinsIn } from "./notes.ts";
import { chartOf, releaseNameOf, valuesOf } from "./release.ts";
import { type TargetedPatch, targetPatches } from "./targets.ts";
import { comment, defined, SIGNATURE } from "./text.ts";

/** The subfolder that renders the chart. */
export const WRAPPER = "helm";

/** A Component of targeted patches and, where the chart is known, a kustomization that renders and patches it. */
export function exportKustomize(request: ExportRequest): Export {
  const { run, release, folder } = request;
  const edits = editsOf(request);
  const targeted = targetPatches(run.input.objects, edits, kustomizeOperations);
  const wrapper = release.chart && chartWrapper(request, targeted.patches);
  const component =
    comment(SIGNATURE, "List this folder under `components` in a kustomization.") +
    formatYaml({ apiVersion: "kustomize.config.k8s.io/v1alpha1", kind: "Component" }) +
    formatPatches(targeted.patches);
  return {
    files: [{ path: "kustomization.yaml", text: component }, ...(wrapper?.files ?? [])],
    steps: [
      {
        title: "Add the Component to your kustomization",
        command: `kustomize edit add component ${shellQuote(folder)}`,
      },
      ...(wrapper?.steps ?? []),
    ],
    notes: [
      ...planNotes(request, edits, false),
      ...kustomizeNotes(request, edits, targeted, twinsIn(run.input.objects).flat()),
      ...about(
        editedCrdFiles(edits),
        "note",
        `Files in \`crds/\` are patched only if they are rendered: with \`includeCRDs: true\`${wrapper ? `, as in \`${WRAPPER}/\`` : ""}, or \`helm template --include-crds\`.`,
      ),
    ],
  };
}

/** It repeats the patches, because kustomize lets no folder use the one above it as a component. */
export function chartWrapper(
  request: ExportRequest,
  patches: readonly TargetedPatch[],
): { path: string; files: ExportFile[]; steps: ExportStep[] } {
  const { namespace, values, kubeVersion, apiVersions } = request.release;
  const { name, version, repo, folder } = chartOf(request);
  const home = folder?.startsWith(`${WRAPPER}/`) ? folder.split("/").slice(1) : folder && ["..", ...folder.split("/")];
  const helmChart = defined({
    name: folder?.split("/").at(-1) ?? name,
    repo,
    version: repo && version,
    releaseName: releaseNameOf(request),
    namespace,
    kubeVersion,
    apiVersions,
    includeCRDs: true,
    // Also when it is empty: otherwise kustomize reads the chart's own file, and refuses if that lies outside its folder.
    valuesFile: "values.yaml",
  });
  const kustomization = defined({
    apiVersion: "kustomize.config.k8s.io/v1beta1",
    kind: "Kustomization",
    helmGlobals: home ? { chartHome: home.slice(0, -1).join("/") } : undefined,
    helmCharts: [helmChart],
  });

  const path = `${request.folder}/${WRAPPER}`;
  const pull: ExportStep = {
    title: `\`${WRAPPER}/\` needs the chart's \`repo\`, or else a copy of the chart`,
    command: `helm pull CHART${version ? ` --version ${shellQuote(version)}` : ""} --untar --untardir ${shellQuote(`${path}/charts`)}`,
  };
  const text = comment(SIGNATURE, "Renders the chart, with its crds/ folder, and patches it.");
  return {
    path,
    files: [
      { path: `${WRAPPER}/kustomization.yaml`, text: text + formatYaml(kustomization) + formatPatches(patches) },
      { path: `${WRAPPER}/values.yaml`, text: formatYaml(valuesOf(request), { quoteAll: true }) },
    ],
    steps: [
      ...(repo || folder ? [] : [pull]),
      ...(values ? [] : [{ title: `Add the values with which you rendered the chart to \`${WRAPPER}/values.yaml\`` }]),
      {
        title: `\`${WRAPPER}/\` renders and patches the chart in one step`,
        command: `kustomize build --enable-helm ${shellQuote(path)}`,
      },
    ],
  };
}
