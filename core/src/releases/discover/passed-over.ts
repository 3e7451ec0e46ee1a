/** What a repository holds beside its Helm releases. kubestamp does not check it, and must say so. */

import { FileError } from "../../files/files.ts";
import { folderOf, isInside, joinPath, nameOf } from "../../files/paths.ts";
import { type Finding, plainFinding } from "../../findings/finding.ts";
import { code, count, enumerate } from "../../findings/words.ts";
import { groupOf } from "../../kinds/kind.ts";
import { orRefusal } from "../../limits.ts";
import { groupBy } from "../../value/maps.ts";
import { child, isList, isMapping, mappingAt, textAt, type Value } from "../../value/value.ts";
import { locationIn, type Repository } from "../repository.ts";
import { chartFolders, isKustomization, kustomizationIn, peekText } from "./manifest-files.ts";
import type { RootBuild } from "./model.ts";
import { deploysOthers, isFluxKustomization, isKind, metadataOf, type Resource } from "./resource.ts";

const MAX_NAMED = 3;

/** They configure Flux and Argo CD. */
const OWN_APIS = /^(\w+\.(toolkit|extensions)\.fluxcd\.io|fluxcd\.controlplane\.io)\//;
const OWN_REFERENCES = /^(valuesFrom|substituteFrom|\w*[sS]ecretRef)$/;

const RELEASE_KIND =
  /(^[ \t-]*|[{,]\s*)"?kind"?\s*:\s*["']?(Application(Set)?|HelmRelease|Kustomization|ResourceSet)\b/m;
const OTHER_TOOLS = /^(helmfile\.ya?ml(\.gotmpl)?|fleet\.ya?ml)$/;

/** By API group, the files of tools that only look like manifests. */
const TOOL_GROUPS =
  `backstage.io scaffolder.backstage.io skaffold kind.x-k8s.io k3d.io kubeadm.k8s.io kubelet.config.k8s.io
  kubeproxy.config.k8s.io kubescheduler.config.k8s.io apiserver.config.k8s.io audit.k8s.io eksctl.io kops.k8s.io
  k0sctl.k0sproject.io ctlptl.dev tilt.dev kpt.dev fn.kpt.dev kuttl.dev chainsaw.kyverno.io cli.kyverno.io`.split(
    /\s+/,
  );

/** Tests for the objects that the rules are meant for, and that no release renders. */
export function plainObjectTest(all: readonly Resource[]): (resource: Resource) => boolean {
  const isOwnKind = (resource: Resource): boolean =>
    deploysOthers(resource) ||
    OWN_APIS.test(String(resource.value.apiVersion)) ||
    isKind(resource, "argoproj.io", "AppProject");
  const namesIn = (value: Value | undefined): unknown[] =>
    Object.entries(isMapping(value) ? value : {}).flatMap(([key, inner]) => {
      if (OWN_REFERENCES.test(key)) return (isList(inner) ? inner : [inner]).map((each) => child(each, "name"));
      return key === "values" ? [] : namesIn(inner);
    });
  const referenced = new Set(all.filter(isOwnKind).flatMap(({ value }) => namesIn(value.spec)));
  const isSetting = ({ value, original }: Resource): boolean => {
    if (value.kind !== "ConfigMap" && value.kind !== "Secret") return false;
    const labels = mappingAt(value, ["metadata", "labels"]) ?? {};
    const isOfArgo = labels["app.kubernetes.io/part-of"] === "argocd" || "argocd.argoproj.io/secret-type" in labels;
    return isOfArgo || [value, original].some((each) => referenced.has(textAt(each, ["metadata", "name"])));
  };
  return (resource) => !isOwnKind(resource) && !isSetting(resource) && !isFoundation(resource) && !isOfTool(resource);
}

function isOfTool({ value, builtBy, deployedBy, isDeployedFromOutside }: Resource): boolean {
  const isDeployed = builtBy.length > 0 || deployedBy || isDeployedFromOutside;
  return !isDeployed && TOOL_GROUPS.includes(groupOf(String(value.apiVersion)));
}

/** Nearly every Flux repository has these, so they get a note where other objects get an error. */
function isFoundation(resource: Resource): boolean {
  return isKind(resource, "", "Namespace") || isFluxComponent(resource);
}

function isFluxComponent({ base }: Resource): boolean {
  return nameOf(base.file) === "gotk-components.yaml";
}

export function describePlainObjects(objects: readonly Resource[]): string {
  const names = new Set(objects.map((each) => `${each.value.kind} ${code(metadataOf({ value: each.original }).name)}`));
  const are = names.size > 1 ? "are" : "is";
  return `${enumerate([...names], MAX_NAMED)} ${are} in no Helm release, and a repository is searched only for those.`;
}

/** Whether nothing deploys what a file holds, as far as the repository shows. */
export function undeployedTest(
  repository: Repository,
  path: string,
  rootBuilds: readonly RootBuild[],
): (rootBuild: RootBuild) => boolean {
  const namesItsFolders = path === "" && rootBuilds.some(({ resources }) => resources.some((each) => each.deployedBy));
  const leftOut = new Set(rootBuilds.flatMap((rootBuild) => [...rootBuild.leftOut]));
  const charts = chartFolders(repository.list(path));
  // Whatever applies the first owners applies their neighbours too, and Flux also the folders below.
  const roots = rootBuilds.flatMap(({ file, resources }) => {
    const owners = resources.filter((each) => deploysOthers(each) && !each.deployedBy);
    const folder = folderOf(file);
    return owners.length > 0 && !leftOut.has(file) && !isKustomization(file)
      ? { folder, isRecursive: folder !== "" && owners.some(isFluxKustomization) }
      : [];
  });
  const isWithRoot = (file: string): boolean =>
    roots.some(({ folder, isRecursive }) => (isRecursive ? isInside(file, folder) : folderOf(file) === folder));
  return ({ file, used, resources, skipped }) => {
    if (file === path) return false;
    const isAlone = used.size === 1 && !isKustomization(file);
    if (isAlone && leftOut.has(file)) return true;
    if (skipped.length > 0 && (!isAlone || mayHoldReleases(repository, file))) return false;
    if (isAlone && typeof orRefusal(() => kustomizationIn(repository, folderOf(file))) === "string") return true;
    if (resources.some((each) => deploysOthers(each) || each.deployedBy)) return false;
    return (namesItsFolders && !isWithRoot(file)) || charts.some((chart) => chart !== "" && isInside(file, chart));
  };
}

/** True also for a file that cannot be read. */
function mayHoldReleases(repository: Repository, file: string): boolean {
  const text = orRefusal(() => peekText(repository, file));
  return typeof text !== "string" || (RELEASE_KIND.test(text) && !/^kind: CustomResourceDefinition/m.test(text));
}

export function notesAbout(undeployed: readonly RootBuild[], deployed: readonly Resource[]): Finding[] {
  const notes: Finding[] = [];

  const files = undeployed.map(({ file }) => file);
  if (files[0]) {
    const message = `No Flux Kustomization, Application or kustomization that was read deploys ${enumerate(files, MAX_NAMED)}, so that was not checked.`;
    const remedy = "If something else deploys a file, name it to check it.";
    notes.push(plainFinding({ check: "not-deployed", severity: "note", file: files[0], line: 1, message, remedy }));
  }
  const foundation = deployed.filter(isFoundation);
  if (foundation[0]) {
    const namespaces = new Set(
      foundation.filter((each) => !isFluxComponent(each)).map((each) => metadataOf(each).name),
    );
    const parts = [
      namespaces.size > 0 && count(namespaces.size, "Namespace"),
      foundation.some(isFluxComponent) && "Flux's own components",
    ];
    const message = `The rules are taken not to be meant for ${enumerate(parts.flatMap((part) => part || []))} outside the releases.`;
    const remedy = "To check those, open their files as plain manifests.";
    const place = locationIn(foundation[0].base);
    notes.push(plainFinding({ check: "assumption", severity: "note", ...place, message, remedy, hint: "manifests" }));
  }
  return notes;
}

/** One for each folder, under that folder's name. */
export function plainFolders(objects: readonly Resource[]): Map<string, FileError> {
  return new Map(
    [...groupBy(objects, ({ base }) => `${folderOf(base.file) || "."}/`)].map(([name, own]) => [
      name,
      new FileError(describePlainObjects(own), locationIn(own[0].base)),
    ]),
  );
}

/** The charts that render releases and that no release uses, and the files of other tools. */
export function otherSources(repository: Repository, path: string, usedCharts: readonly string[]): FileError[] {
  const files = repository.list(path);
  const unused = chartFolders(files).filter((chart) => !usedCharts.some((used) => isInside(`${chart}/`, used)));
  const ofCharts = unused.flatMap((chart) => {
    const template = files.find(
      (file) => isInside(file, joinPath(chart, "templates")) && mayHoldReleases(repository, file),
    );
    const advice = "Save its render as a file, and search that.";
    return template
      ? {
          file: template,
          message: `The chart ${code(chart || ".")} renders releases, and no release that was read uses it. ${advice}`,
        }
      : [];
  });
  const ofTools = files
    .filter((file) => OTHER_TOOLS.test(nameOf(file)))
    .map((file) => ({ file, message: `kubestamp does not read ${nameOf(file)}.` }));
  return [...ofCharts, ...ofTools].map(({ file, message }) => new FileError(message, { file, line: 1 }));
}
