import type { Mapping } from "../value/value.ts";
import { formatYaml } from "../yaml/format.ts";
import { HELM_FOLDER, helmKustomization } from "./kustomize.ts";
import { type Export, type ExportFile, type ExportRequest, type ExportStep, type ExportTarget, note } from "./model.ts";
import { dependencyNotes, kustomizeNotes, missingValuesNotes, noteAbout, planNotes, releaseNotes } from "./notes.ts";
import { hasNull } from "./nulls.ts";
import { planPatches } from "./plan-patches.ts";
import { chartOf, editsOf, isUncertain, releaseNameOf } from "./request.ts";
import { describeLeftOut, keysToSupply, SECRET_VALUES_FILE, valuesOf } from "./secrets.ts";
import { comment, SIGNATURE, withoutUndefined } from "./text.ts";

export const ARGO_CD: ExportTarget = {
  title: "An Application, with kustomize for what values miss",
  deployer: "argocd",
  holdsValues: true,
  needsFolder: false,
  build: exportArgoCd,
};

const GIT_PLACEHOLDER = "https://git.example.com/deployments.git";
const CHARTS_PLACEHOLDER = "https://charts.example.com";

const PRECEDENCE = note(
  "An Application's `helm.parameters` win over its values. If it has `valuesObject`, Argo CD ignores `values` altogether.",
);

/** Argo CD has no post-renderer, so what the values miss takes a second Application, with kustomize. */
function exportArgoCd(request: ExportRequest): Export {
  const { run, plan } = request;
  const edits = editsOf(request);
  const purpose = edits.length > 0 ? "Helm values alone, which leave some changes out." : "Helm values.";
  const withValues = application(request, "application.yaml", purpose, helmSource(request));
  const notes = [
    ...releaseNotes(request),
    ...missingValuesNotes(request),
    ...planNotes(request, edits, true),
    ...(plan?.reached ? [PRECEDENCE] : []),
  ];
  if (edits.length === 0) {
    const title = hasNull(valuesOf(request).values)
      ? "Merge `spec.source.helm.values` into your Application, and move what its `valuesObject` holds there too"
      : "Merge `spec.source.helm.valuesObject` into your Application, and move what its `values` holds there too";
    return {
      files: [withValues],
      steps: [...supplySteps(request), { title }],
      notes: [...notes, ...dependencyNotes(request, false)],
    };
  }

  const planned = planPatches({ run, edits, isUncertain: isUncertain(plan) });
  const wrapper = helmKustomization(request, planned.patches);
  // With no values to offer, an Application for the chart alone would do nothing.
  const name = plan ? "application-kustomize.yaml" : withValues.path;
  const folder = request.folderInRepository ?? request.folder.split("/").findLast((step) => /[^.]/.test(step)) ?? "";
  const path = folder ? `${folder}/${HELM_FOLDER}` : HELM_FOLDER;
  const withKustomize = application(request, name, "Every change, through kustomize.", gitSource(path));
  const moved = `Put the files in the folder \`${folder || "."}\` of your repository, which \`spec.source.path\` names`;
  return {
    files: plan ? [withValues, withKustomize, ...wrapper.files] : [withKustomize, ...wrapper.files],
    chartCopy: wrapper.chartCopy,
    steps: [
      ...(plan ? supplySteps(request) : []),
      ...(request.folderInRepository === undefined ? [{ title: moved }] : []),
      { title: `Commit the files, and give your Application the \`spec.source\` of \`${name}\`` },
      { title: "Set `kustomize.buildOptions: --enable-helm` in the ConfigMap `argocd-cm`" },
      ...wrapper.steps,
    ],
    notes: [
      ...noteAbout(
        plan ? edits.map(({ outcome }) => outcome.manifest) : [],
        "note",
        `Argo CD runs no post-renderer, so \`${withValues.path}\` leaves some changes out. \`${name}\` makes them all.`,
      ),
      ...notes,
      ...kustomizeNotes(request, edits, planned),
    ],
  };
}

function supplySteps(request: ExportRequest): ExportStep[] {
  const { toSupply } = valuesOf(request);
  const title = `${describeLeftOut(toSupply)} Point \`spec.source.helm.valueFiles\` at a file that has them, such as one that helm-secrets decrypts. Until then, Argo CD refuses to render the chart`;
  return toSupply.length > 0 ? [{ title }] : [];
}

function application(request: ExportRequest, path: string, purpose: string, source: Mapping): ExportFile {
  const { namespace } = request.run.release;
  const manifest = {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata: { name: releaseNameOf(request), namespace: "argocd" },
    spec: {
      project: "default",
      destination: withoutUndefined({ server: "https://kubernetes.default.svc", namespace }),
      source,
    },
  };
  const isPlaceholder = source.repoURL === GIT_PLACEHOLDER || source.repoURL === CHARTS_PLACEHOLDER;
  const remarks = [
    ...(isPlaceholder ? ["`repoURL` is a placeholder."] : []),
    ...[...releaseNotes(request), ...missingValuesNotes(request)].map(({ message }) => message),
  ];
  const file = source.helm ? `the file that \`helm.valueFiles\` names` : `${HELM_FOLDER}/${SECRET_VALUES_FILE}`;
  return { path, text: keysToSupply(request, file) + comment(SIGNATURE, purpose, ...remarks) + formatYaml(manifest) };
}

function gitSource(path: string): Mapping {
  return { repoURL: GIT_PLACEHOLDER, targetRevision: "HEAD", path };
}

function helmSource(request: ExportRequest): Mapping {
  const { name, version, repo, digest, folder, pathInRepository } = chartOf(request);
  const { kubeVersion, apiVersions } = request.release;
  const { values, toSupply } = valuesOf(request);
  const helm = withoutUndefined({
    releaseName: releaseNameOf(request),
    kubeVersion,
    apiVersions,
    // Without the file Argo CD fails, where it would otherwise deploy the chart's default passwords.
    valueFiles: toSupply.length > 0 ? [SECRET_VALUES_FILE] : undefined,
    ...(hasNull(values) ? { values: formatYaml(values) } : { valuesObject: values }),
  });
  if (folder) return { ...gitSource(pathInRepository ?? name), helm };
  // Only an OCI source, which Argo CD has from 3.1 on, takes a digest. A Helm source names a registry without its scheme.
  if (digest) return { repoURL: `${repo}/${name}`, targetRevision: digest, path: ".", helm };
  return {
    repoURL: repo?.replace("oci://", "") ?? CHARTS_PLACEHOLDER,
    chart: name,
    targetRevision: version ?? "*",
    helm,
  };
}
