import { isHelmHook } from "../apiserver/hooks.ts";
import { enumerate, shellQuote } from "../findings/words.ts";
import { isFromCrdsFolder } from "../manifest/helm-source.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Mapping } from "../value/value.ts";
import { formatYaml } from "../yaml/format.ts";
import { toPostRenderer } from "./kustomize-patches.ts";
import {
  type ChartSource,
  type Export,
  type ExportRequest,
  type ExportStep,
  type ExportTarget,
  note,
} from "./model.ts";
import {
  dependencyNotes,
  duplicatesIn,
  editedCrdFiles,
  editedHooks,
  kustomizeNotes,
  missingValuesNotes,
  noteAbout,
  planNotes,
  releaseNotes,
} from "./notes.ts";
import { hasNull, pickEntries, withoutRemovals } from "./nulls.ts";
import { planPatches } from "./plan-patches.ts";
import { chartOf, editsOf, isUncertain, releaseNameOf } from "./request.ts";
import { describeLeftOut, keysToSupply, SECRET_VALUES_FILE, valuesOf } from "./secrets.ts";
import { comment, SIGNATURE, slug, withoutUndefined } from "./text.ts";

export const FLUX: ExportTarget = {
  title: "A HelmRelease with values and patches",
  deployer: "flux-helm",
  holdsValues: true,
  needsFolder: false,
  build: (request) => exportFlux({ ...request, plan: request.plan && withoutRemovals(request.run, request.plan) }),
};

/** As fluxcd/pkg's envsubst reads them. */
const VARIABLE = /(?<!\$)\$\{[_a-zA-Z]\w*[^}]*\}/;

const SUBSTITUTION = note(
  "The file holds `${…}`, which a Flux Kustomization with `postBuild` fills in. To keep it as text, write `$${…}`.",
);

function exportFlux(request: ExportRequest): Export {
  const { run, plan } = request;
  const edits = editsOf(request);
  const isPatched = (manifest: Manifest): boolean => !isFromCrdsFolder(manifest);
  const reachable = edits.filter(({ outcome }) => isPatched(outcome.manifest));
  const planned = planPatches({ run, edits, isPatched, isUncertain: isUncertain(plan) });
  const { duplicates, needsSeparateHooks } = duplicatesForFlux(run.input.objects);

  const name = releaseNameOf(request);
  const metadata = (suffix = ""): Mapping =>
    withoutUndefined({ name: name + suffix, namespace: run.release.namespace });
  const { values: allValues, toSupply } = valuesOf(request);
  const secret = toSupply.length > 0 ? `${name}-secret-values` : undefined;
  const values = pickEntries(allValues, "others");
  const nulls = hasNull(allValues) && {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: metadata("-nulls"),
    data: { "values.yaml": formatYaml(pickEntries(allValues, "nulls")) },
  };
  const valuesFrom: Mapping[] = [
    ...(nulls ? [{ kind: "ConfigMap", name: `${name}-nulls` }] : []),
    ...(secret ? [{ kind: "Secret", name: secret, optional: false }] : []),
  ];
  const needed = withoutUndefined({
    valuesFrom: valuesFrom.length > 0 ? valuesFrom : undefined,
    values: Object.keys(values).length > 0 ? values : undefined,
    postRenderStrategy: needsSeparateHooks ? "separate" : undefined,
    postRenderers: planned.patches.length > 0 ? [toPostRenderer(planned.patches)] : undefined,
  });
  const { chartFields, source } = sourceOf(chartOf(request), metadata());
  const helmRelease = {
    apiVersion: "helm.toolkit.fluxcd.io/v2",
    kind: "HelmRelease",
    metadata: metadata(),
    spec: { interval: "10m", releaseName: name, ...chartFields, ...needed },
  };
  const cautions = [...releaseNotes(request), ...missingValuesNotes(request)];
  const placeholder = source ? [] : ["`spec.chart.spec.sourceRef` is a placeholder: point it at your source."];
  const body =
    formatYaml(helmRelease) + [nulls, source].map((object) => (object ? `---\n${formatYaml(object)}` : "")).join("");

  const fields = Object.keys(needed).map((key) => `\`spec.${key}\``);
  const merge = `Merge ${enumerate(fields)} into your HelmRelease${nulls ? ", and add the ConfigMap that follows it" : ""}`;
  const secretSteps = secret ? [createSecret(secret, run.release.namespace, toSupply)] : [];
  const header =
    keysToSupply(request, `a file ${SECRET_VALUES_FILE} that you do not commit`) +
    comment(...secretSteps.flatMap(({ command }) => ["Flux waits until you create a Secret from it:", `  ${command}`]));
  return {
    files: [
      {
        path: "helmrelease.yaml",
        text: header + comment(SIGNATURE, ...placeholder, ...cautions.map(({ message }) => message)) + body,
      },
    ],
    steps: [
      ...secretSteps,
      ...(fields.length > 0 ? [{ title: merge }] : []),
      { title: `If you have no HelmRelease yet, commit this file${source ? "" : " with your own `sourceRef`"}` },
    ],
    notes: [
      ...cautions,
      ...planNotes(request, edits, true),
      ...noteAbout(
        editedCrdFiles(edits),
        "warning",
        "Flux applies files in `crds/` without post-rendering, so their changes are left out. Use the kustomize export for them.",
      ),
      ...noteAbout(
        editedHooks(reachable),
        "note",
        "Flux post-renders hooks from helm-controller 1.6 on, unless `postRenderStrategy` is `nohooks`.",
      ),
      ...(reachable.length > 0
        ? kustomizeNotes(request, reachable, planned, duplicates)
        : dependencyNotes(request, false)),
      ...(VARIABLE.test(body) ? [SUBSTITUTION] : []),
    ],
  };
}

function createSecret(name: string, namespace: string | undefined, keys: readonly string[]): Required<ExportStep> {
  const flags = [...(namespace ? ["-n", namespace] : []), `--from-file=values.yaml=${SECRET_VALUES_FILE}`];
  return {
    title: `${describeLeftOut(keys)} Put them into \`${SECRET_VALUES_FILE}\`, outside git, and create the Secret that \`spec.valuesFrom\` names`,
    command: ["kubectl", "create", "secret", "generic", name, ...flags].map(shellQuote).join(" "),
  };
}

/** Objects that kustomize would take for one. Flux can hand it the hooks in a build of their own, which parts a hook from its twin. */
export function duplicatesForFlux(objects: readonly Manifest[]): {
  duplicates: Manifest[];
  needsSeparateHooks: boolean;
} {
  const all = duplicatesIn(objects);
  const duplicates = [true, false].flatMap((hook) =>
    duplicatesIn(all.filter((duplicate) => isHelmHook(duplicate.value) === hook)),
  );
  return { duplicates, needsSeparateHooks: duplicates.length < all.length };
}

/** Only an OCIRepository can pin a digest. */
function sourceOf(chart: ChartSource, metadata: Mapping): { chartFields: Mapping; source?: Mapping } {
  const { name, version, repo, digest, folder, pathInRepository } = chart;
  if (digest) {
    const layerSelector = { mediaType: "application/vnd.cncf.helm.chart.content.v1.tar+gzip", operation: "copy" };
    const spec = { interval: "10m", url: `${repo}/${name}`, ref: { digest }, layerSelector };
    return {
      chartFields: { chartRef: { kind: "OCIRepository", name: metadata.name ?? name } },
      source: { apiVersion: "source.toolkit.fluxcd.io/v1", kind: "OCIRepository", metadata, spec },
    };
  }
  const sourceRef = { kind: folder || pathInRepository ? "GitRepository" : "HelmRepository", name: slug(name) };
  return {
    chartFields: { chart: { spec: withoutUndefined({ chart: pathInRepository ?? name, version, sourceRef }) } },
  };
}
