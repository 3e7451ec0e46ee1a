import type { Mapping } from "../value/value.ts";
import { formatYaml } from "../yaml/format.ts";
import { editsOf } from "./edits.ts";
import { chartWrapper } from "./kustomize.ts";
import { kustomizeOperations } from "./kustomize-patches.ts";
import type { Export, ExportFile, ExportNote, ExportRequest } from "./model.ts";
import { about, kustomizeNotes, planNotes, twinsIn } from "./notes.ts";
import { chartOf, releaseNameOf, valuesOf } from "./release.ts";
import { targetPatches } from "./targets.ts";
import { comment, defined, SIGNATURE } from "./text.ts";

const GIT_SOURCE = { repoURL: "https://git.example.com/deployments.git", targetRevision: "HEAD" };

const PRECEDENCE: ExportNote = {
  severity: "note",
  message: "An Application's `helm.parameters` win over `valuesObject`, which wins over `values` and `valueFiles`.",
};

function application(request: ExportRequest, path: string, purpose: string, source: Mapping): ExportFile {
  const destination = defined({ server: "https://kubernetes.default.svc", namespace: request.release.namespace });
  const manifest = {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata: { name: releaseNameOf(request), namespace: "argocd" },
    spec: { project: "default", destination, source },
  };
  const standIn =
    source.repoURL === request.release.chart?.repo?.replace("oci://", "") ? [] : ["`repoURL` is a stand-in."];
  return { path, text: comment(SIGNATURE, purpose, ...standIn) + formatYaml(manifest) };
}

function helmSource(request: ExportRequest): Mapping {
  const { name, version, repo, folder } = chartOf(request);
  const helm = { releaseName: releaseNameOf(request), valuesObject: valuesOf(request) };
  if (folder) return { ...GIT_SOURCE, path: name, helm };
  // Argo CD names a registry of charts without its scheme.
  const repoURL = repo?.replace("oci://", "") ?? "https://charts.example.com";
  return { repoURL, chart: name, targetRevision: version ?? "*", helm };
}

/** An Application with `valuesObject`. Argo CD has no post-renderer, so what remains takes a second one, with kustomize. */
export function exportArgoCd(request: ExportRequest): Export {
  const { run, plan } = request;
  const edits = editsOf(request);
  const purpose = edits.length > 0 ? "Helm values alone, which leave some changes out." : "Helm values.";
  const withValues = application(request, "application.yaml", purpose, helmSource(request));
  const notes = [...planNotes(request, edits, true), ...(plan?.reached ? [PRECEDENCE] : [])];
  if (edits.length === 0) {
    return {
      files: [withValues],
      steps: [{ title: "Merge `spec.source.helm.valuesObject` into your Application" }],
      notes,
    };
  }

  const targeted = targetPatches(run.input.objects, edits, kustomizeOperations);
  const wrapper = chartWrapper(request, targeted.patches);
  // With no values to offer, an Application for the chart alone would do nothing.
  const name = plan ? "application-kustomize.yaml" : withValues.path;
  const source = { ...GIT_SOURCE, path: wrapper.path };
  const withKustomize = application(request, name, "Every change, through kustomize.", source);
  return {
    files: plan ? [withValues, withKustomize, ...wrapper.files] : [withKustomize, ...wrapper.files],
    steps: [
      { title: `Commit the files, and give your Application the \`spec.source\` of \`${name}\`` },
      { title: "Set `kustomize.buildOptions: --enable-helm` in the ConfigMap `argocd-cm`" },
      ...wrapper.steps,
    ],
    notes: [
      ...about(
        plan ? edits.map(({ outcome }) => outcome.manifest) : [],
        "note",
        `Argo CD runs no post-renderer, so \`${withValues.path}\` leaves some changes out. \`${name}\` makes them all.`,
      ),
      ...notes,
      ...kustomizeNotes(request, edits, targeted, twinsIn(run.input.objects).flat()),
    ],
  };
}
