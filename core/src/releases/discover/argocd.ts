/** The rules are those of `helmTemplate` and `getResolvedValueFiles` in argoproj/argo-cd, reposerver/repository. */
import { code } from "../../findings/words.ts";
import { filesGlob } from "../../helm/chart/glob.ts";
import { mergeValues } from "../../helm/values-file.ts";
import { Refusal } from "../../limits.ts";
import type { Path } from "../../value/path.ts";
import { child, isMapping, type List, listAt, type Mapping, mappingAt, textAt, valueAt } from "../../value/value.ts";
import {
  type ChartReference,
  escapeSetValue,
  type InlineValues,
  type ReleaseSpec,
  type ValuesSource,
} from "../release.ts";
import { joinPath, type Repository, readObjects, readText } from "../repository.ts";
import { type FieldTypes, requireTypes } from "./fields.ts";
import { isKind, metadataOf, type Resource } from "./resource.ts";
import { valuesInFile, valuesInMapping, valuesInText } from "./values.ts";

const FIELD_TYPES: FieldTypes = {
  helm: "a mapping",
  "helm.values": "text",
  "helm.valuesObject": "a mapping",
  "helm.valueFiles": "a list",
  "helm.parameters": "a list",
  "helm.fileParameters": "a list",
};

/** With either, Argo CD stores no copy of an object in its annotations: `applyObject` in gitops-engine/pkg/sync. */
const SERVER_SIDE_OPTIONS: List = ["ServerSideApply=true", "Replace=true"];

export interface ApplicationSource {
  /** Its path in the Application. */
  readonly path: Path;
  readonly chart?: ChartReference;
  /** Its folder, if that is in the repository and holds manifests or a kustomization. */
  readonly manifests?: string;
}

/** Without those that only lend their files to the others. `sources` wins over `source`. */
export function sourcesOf(repository: Repository, resource: Resource): ApplicationSource[] {
  if (!isKind(resource, "argoproj.io", "Application")) return [];
  const several = listAt(resource.value, ["spec", "sources"]).map((_, index) => ["spec", "sources", index]);
  return (several.length > 0 ? several : [["spec", "source"]]).flatMap((path): ApplicationSource[] => {
    const source = mappingAt(resource.value, path);
    const [name, url = "", folder] = ["chart", "repoURL", "path"].map((field) => textAt(source, [field]));
    const version = String(child(source, "targetRevision") || "*");
    // A registry of charts is named without its scheme, and a single OCI artifact with it.
    if (name) return [{ path, chart: { name, version, repo: url.includes("://") ? url : `oci://${url}` } }];
    if (url.startsWith("oci://")) {
      const pin = version.startsWith("sha256:") ? { version: "*", digest: version } : { version };
      return [
        {
          path,
          chart: { name: url.slice(url.lastIndexOf("/") + 1), repo: url.slice(0, url.lastIndexOf("/")), ...pin },
        },
      ];
    }
    if (folder === undefined) return child(source, "ref") ? [] : [{ path }];
    const local = joinPath(folder);
    const isOtherTool = ["plugin", "kustomize", "directory"].some((field) => child(source, field));
    if (child(source, "helm") || (!isOtherTool && repository.read(joinPath(local, "Chart.yaml")))) {
      return [{ path, chart: { path: local, repo: url || undefined } }];
    }
    return [{ path, manifests: !child(source, "plugin") && repository.list(local).length > 0 ? local : undefined }];
  });
}

export function argoReleaseName(resource: Resource, path: Path): { name: string; namespace: string } {
  const helm = mappingAt(resource.value, [...path, "helm"]);
  return {
    name: textAt(helm, ["releaseName"]) || metadataOf(resource).name,
    namespace: textAt(helm, ["namespace"]) || textAt(resource.value, ["spec", "destination", "namespace"]) || "default",
  };
}

/** Throws a `Refusal` for what the repository alone cannot tell. */
export function argoRelease(
  repository: Repository,
  application: Resource,
  { path, chart }: ApplicationSource,
): ReleaseSpec {
  requireTypes(application, path, FIELD_TYPES);
  if (!chart) {
    const folder = textAt(application.value, [...path, "path"]) ?? "";
    throw new Refusal(`Its source ${code(folder)} is not a Helm chart in this repository.`);
  }
  const folder = "path" in chart ? chart.path : undefined;
  const helm = withOverrides(repository, application, path, folder);
  const environment = environmentOf(application, path);
  const resolve = (given: string): string | undefined => fileOf(application, environment(given), folder);

  const parameters = (forceString: boolean): string[] =>
    listAt(helm, ["parameters"])
      .filter((parameter) => (child(parameter, "forceString") === true) === forceString)
      .map(
        (parameter) =>
          `${child(parameter, "name")}=${escapeCommas(environment(String(child(parameter, "value") ?? "")))}`,
      );
  const fromFiles = listAt(helm, ["fileParameters"]).map((parameter) => {
    const file = resolve(String(child(parameter, "path")));
    const text = file === undefined ? undefined : readText(repository, file);
    if (text === undefined)
      throw new Refusal(`Its file parameter ${child(parameter, "path")} is not in the repository.`);
    return `${child(parameter, "name")}=${escapeSetValue(text)}`;
  });
  const apiVersions = listAt(helm, ["apiVersions"]).map(String);
  const syncOptions = listAt(application.value, ["spec", "syncPolicy", "syncOptions"]);
  return {
    ...argoReleaseName(application, path),
    deployer: "argocd",
    serverSide: syncOptions.some((option) => SERVER_SIDE_OPTIONS.includes(option)),
    chart,
    defaults: [],
    valuesFiles: valuesFilesOf(repository, helm, environment, resolve),
    inline: inlineValues(application, [...path, "helm"]),
    set: parameters(false),
    setString: [...parameters(true), ...fromFiles],
    kubeVersion: child(helm, "kubeVersion")?.toString(),
    apiVersions: apiVersions.length > 0 ? apiVersions : undefined,
    skipCrds: child(helm, "skipCrds") === true,
    skipTests: child(helm, "skipTests") === true,
    skipSchemaValidation: child(helm, "skipSchemaValidation") === true,
  };
}

/** A file counts once: where it is first named, or else where a pattern first matches it. */
function valuesFilesOf(
  repository: Repository,
  helm: Mapping,
  environment: (text: string) => string,
  resolve: (given: string) => string | undefined,
): ValuesSource[] {
  const isOptional = child(helm, "ignoreMissingValueFiles") === true;
  const patterns = listAt(helm, ["valueFiles"]).map(String);
  const named = patterns.map(resolve);
  const seen = new Set<string>();
  return patterns.flatMap((pattern, index): ValuesSource[] => {
    const path = named[index];
    if (path === undefined) return [{ pattern: joinPath(environment(pattern)), isOptional }];
    const matches = /[*?[]/.test(path) ? expand(repository, path) : [path].filter((file) => repository.read(file));
    if (matches.length === 0 && !isOptional) throw new Refusal(`Its values file ${path} is not in the repository.`);
    const files = matches.filter((file) => !seen.has(file) && (file === path || !named.includes(file)));
    for (const file of files) seen.add(file);
    return files.flatMap((file) => valuesInFile(repository, file) ?? []);
  });
}

/** With `valuesObject` there, `values` is not read at all: `ValuesYAML` in pkg/apis/application/v1alpha1. */
function inlineValues(application: Resource, helm: Path): InlineValues {
  const hasObject = isMapping(valueAt(application.value, [...helm, "valuesObject"]));
  if (!hasObject && textAt(application.value, [...helm, "values"])) {
    return { ...valuesInText(application, [...helm, "values"]), form: "text" };
  }
  return { ...valuesInMapping(application, [...helm, "valuesObject"]), form: hasObject ? "mapping" : "either" };
}

/** Argo CD Image Updater keeps its parameters in these files beside the chart: `mergeSourceParameters`. */
function withOverrides(repository: Repository, application: Resource, path: Path, folder: string | undefined): Mapping {
  const files =
    folder === undefined
      ? []
      : ["", `-${metadataOf(application).name}`].map((suffix) => joinPath(folder, `.argocd-source${suffix}.yaml`));
  const overrides = files.flatMap((file) => (repository.read(file) ? readObjects(repository, file, true) : []));
  const other = overrides.find(({ value }) =>
    ["values", "valuesObject", "releaseName", "namespace"].some((key) => valueAt(value, ["helm", key])),
  );
  if (other) throw new Refusal(`${other.file} overrides more than its parameters and values files.`);
  return overrides.reduce(
    (helm, { value }) => mergeValues(helm, mappingAt(value, ["helm"]) ?? {}),
    mappingAt(application.value, [...path, "helm"]) ?? {},
  );
}

/** Fills in the build environment, as far as the Application tells it. */
function environmentOf(application: Resource, path: Path): (text: string) => string {
  const variables = new Map([
    ["ARGOCD_APP_NAME", metadataOf(application).name],
    ["ARGOCD_APP_NAMESPACE", textAt(application.value, ["spec", "destination", "namespace"])],
    ["ARGOCD_APP_PROJECT_NAME", textAt(application.value, ["spec", "project"])],
    ["ARGOCD_APP_SOURCE_PATH", textAt(application.value, [...path, "path"])],
    ["ARGOCD_APP_SOURCE_REPO_URL", textAt(application.value, [...path, "repoURL"])],
    ["ARGOCD_APP_SOURCE_TARGET_REVISION", textAt(application.value, [...path, "targetRevision"])],
  ]);
  return (text) =>
    text.replace(/\$\$|\$\{(\w+)\}|\$(\w+)/g, (whole, braced, bare) =>
      whole === "$$" ? "$" : (variables.get(braced ?? bare) ?? whole),
    );
}

/** A values file's path in the repository. Undefined for one inside a packaged chart. */
function fileOf(application: Resource, given: string, chartFolder: string | undefined): string | undefined {
  if (given.includes("://")) throw new Refusal(`Its values file ${given} is not in the repository.`);
  const [, ref, rest = ""] = /^\$([^/]+)\/(.*)$/.exec(given) ?? [];
  if (listAt(application.value, ["spec", "sources"]).some((source) => ref && child(source, "ref") === ref))
    return joinPath(rest);
  if (chartFolder === undefined) return undefined;
  return given.startsWith("/") ? joinPath(given) : joinPath(chartFolder, given);
}

function expand(repository: Repository, pattern: string): string[] {
  const globs = [pattern, pattern.replaceAll("**/", "")].map(filesGlob);
  const folder = pattern.replace(/\/?[^/]*[*?[].*$/s, "");
  return repository.list(folder).filter((file) => globs.some((matches) => matches?.(file)));
}

/** `cleanSetParameters` in util/helm. */
function escapeCommas(value: string): string {
  return value.startsWith("{") && value.endsWith("}") ? value : value.replace(/(?<!\\),/g, "\\,");
}
