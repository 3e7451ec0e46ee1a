/** `--against-ref` for one chart, one kustomization or some files. */

import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { type RenderedApp, render } from "../../src/apps/index.ts";
import { hasPath, isInside, joinPath, nameOf } from "../../src/files/index.ts";
import { type Chart, openChart, type RenderOptions, withGeneratedOf } from "../../src/helm/index.ts";
import { KUSTOMIZATION_FILES, type LinkedFiles } from "../../src/kustomize/index.ts";
import { asRefusal, Refusal } from "../../src/limits.ts";
import type { SourceFile } from "../../src/manifest/index.ts";
import { type Review, type ReviewSettings, readChart, reviewInput } from "../../src/releases/index.ts";
import { decodeFile, expand, MANIFEST_NAME, readManifestFiles, STANDARD_INPUT } from "../files.ts";
import { pathAsWritten, realPath } from "../git-root.ts";
import { renderOptions, requireLocalFiles } from "../helm/chart-renderer.ts";
import { gunzip } from "../helm/gunzip.ts";
import { type Helm, withHelm } from "../helm/helm-binary.ts";
import { locateChart } from "../helm/helm-commands.ts";
import { loadChart } from "../helm/load-chart.ts";
import { checkSources } from "../input.ts";
import { buildFolder } from "../kustomization.ts";
import type { ClusterOptions, InputOptions } from "../options.ts";
import { filesAtRef, reviewedRoot, withUntracked } from "./deployed-checkout.ts";
import { chartStore, withBuiltDependencies } from "./open-releases.ts";
import { checkoutAt } from "./open-repository.ts";
import { chartsAmong, earlierPath, requireNew } from "./renames.ts";

type Options = InputOptions & ClusterOptions;

/** The work tree that holds the input, and the same at the revision. */
interface Revision {
  readonly root: string;
  readonly workTree: ReturnType<typeof checkoutAt>;
  readonly old: LinkedFiles;
  /** Where the revision has what the user named. Undefined if that lies outside the repository. */
  oldPath(given: string): string | undefined;
}

export function openRevision(paths: readonly string[], options: Options): Revision {
  if (options.renderer === "helm")
    throw new Refusal("--against-ref uses the built-in renderer. Leave out --renderer helm.");
  checkSources(paths, options);
  const { chart, againstRef = "", values = [] } = options;
  const named = chart === undefined ? paths : [chart, ...values].filter((path) => existsSync(path));
  if (chart !== undefined && named.length === 0) throw new Refusal(`There is no file or folder ${chart}.`);
  if (named.length === 0 || paths.includes(STANDARD_INPUT))
    throw new Refusal("--against-ref compares files of a git repository. Name them, a chart's folder, or --releases.");
  const roots = named.map(reviewedRoot);
  const root =
    (chart === undefined && roots.includes(undefined) ? undefined : roots.find(Boolean)) ??
    realPath(named[roots.indexOf(undefined)] ?? dirname(""));
  const atRef = filesAtRef(root, againstRef);
  const workTree = checkoutAt(root);
  const old = withUntracked(atRef, workTree, workTree.git?.ignored ?? []);
  const oldPath = (given: string): string | undefined => {
    const path = pathAsWritten(root, given);
    return path === undefined ? undefined : earlierPath(root, againstRef, old, path);
  };
  return { root, workTree, old, oldPath };
}

/** Without those that the pull request deletes, and without what git leaves out of a folder, which no revision lists. */
export function remainingPaths(paths: readonly string[], { root, old, workTree }: Revision): string[] {
  const inRoot = (path: string): string => pathAsWritten(root, path) ?? "";
  return paths.flatMap((path) => {
    if (!existsSync(path) && hasPath(old, inRoot(path))) return [];
    const leftOut = workTree.git?.ignored.filter((each) => isInside(each, inRoot(path))) ?? [];
    if (leftOut.length === 0) return path;
    return expand(path).filter((file) => !leftOut.some((each) => isInside(`${inRoot(file)}/`, each)));
  });
}

export async function reviewAgainstRef(
  paths: readonly string[],
  options: Options,
  common: ReviewSettings,
): Promise<Review> {
  const revision = openRevision(paths, options);
  const { chart, release, namespace, deployer } = options;
  const settings = { ...common, deployer };

  if (chart === undefined) {
    const asApp = (files: readonly SourceFile[]): Promise<RenderedApp> =>
      render({ key: "manifests", release, namespace, source: { type: "manifests", files } });
    const deployed = await manifestsAt(revision, paths, options)
      .then((files) => (files.length > 0 ? asApp(files) : undefined))
      .catch(asRefusal);
    const files = await readManifestFiles(remainingPaths(paths, revision), options.loadRestrictor);
    const name = paths.join(", ");
    return reviewInput(name, await asApp(files.length > 0 ? files : [{ name, text: "" }]), deployed, settings);
  }

  return withHelm(async (helm) => {
    const given = await renderOptions(options);
    requireLocalFiles(given);
    const location = await locateChart(helm, chart, options);
    const renderWith = (opened: Chart, { release, namespace, ...source }: RenderOptions) =>
      render(
        { key: chart, release, namespace, source: { type: "helm", chart: { path: chart }, ...source } },
        { openChart: () => opened },
      );
    const opened = await loadChart(location);
    const now = await renderWith(opened, given);
    const deployed = await chartAt(revision, helm, location, given)
      .then(
        (old) =>
          old && renderWith(withGeneratedOf(old.chart ?? opened, opened), { ...given, valuesFiles: old.valuesFiles }),
      )
      .catch(asRefusal);
    return reviewInput(chart, now, deployed, settings);
  });
}

/** Undefined if the chart is new. One that lies outside the repository has only other values. */
export async function chartAt(
  { old, oldPath, workTree }: Revision,
  helm: Helm,
  location: string,
  given: RenderOptions,
): Promise<{ chart?: Chart; valuesFiles: RenderOptions["valuesFiles"] } | undefined> {
  const store = withBuiltDependencies(chartStore(helm), workTree);
  const open = async (path: string): Promise<Chart> => openChart(await readChart(old, store, { path }), { gunzip });
  const hasChart = (files: LinkedFiles, path: string): unknown =>
    files.read(path) ?? files.read(joinPath(path, "Chart.yaml"));
  let path = oldPath(location);
  // git cannot follow a chart that is packed, unpacked or much changed, so its name tells which one it replaces.
  if (path !== undefined && !hasChart(old, path)) {
    const { name } = (await loadChart(location)).metadata;
    const charts = chartsAmong(old.list(""));
    const gone = charts.filter((each) => !hasChart(workTree, each));
    const opened = await Promise.all(gone.map((each) => open(each).catch(asRefusal)));
    const namesakes = opened.map((each) => !(each instanceof Refusal) && each.metadata.name === name);
    const same = gone.filter((_, index) => namesakes[index]);
    const versions = charts.filter((each) => /^(.*?)(-v?\d.*)?\.tgz$/.exec(nameOf(each))?.[1] === name);
    if (same.length !== 1) return void requireNew(path, [...new Set([...same, ...versions, ...gone])]);
    [path] = same;
  }
  const valuesFiles = given.valuesFiles?.flatMap((file) => {
    const inside = existsSync(file.name) ? oldPath(file.name) : undefined;
    const bytes = inside === undefined ? undefined : old.read(inside);
    return inside === undefined ? file : bytes ? decodeFile(file.name, bytes) : [];
  });
  return { chart: path === undefined ? undefined : await open(path), valuesFiles };
}

/** What `readManifestFiles` would have given at the revision. */
export async function manifestsAt(
  revision: Revision,
  paths: readonly string[],
  options: Options,
): Promise<SourceFile[]> {
  const files = (await Promise.all(paths.map((path) => filesAt(revision, path, options)))).flat();
  const isDeleted = (file: string): boolean => MANIFEST_NAME.test(file) && !existsSync(join(revision.root, file));
  if (files.length === 0) requireNew(paths.join(", "), revision.old.list("").filter(isDeleted));
  return files;
}

async function filesAt(
  { root, old, oldPath }: Revision,
  given: string,
  options: Options,
): Promise<readonly SourceFile[]> {
  const path = oldPath(given);
  if (path === undefined) throw new Refusal(`${given} is in another git repository than ${root}.`);
  const hasFile = (name: string): boolean => old.read(joinPath(path, name)) !== undefined;
  if (!hasFile("") && KUSTOMIZATION_FILES.some(hasFile) && !hasFile("Chart.yaml"))
    return buildFolder(given, options.loadRestrictor, { ...old, root }, path);
  const files = hasFile("") ? [path] : old.list(path).filter((file) => MANIFEST_NAME.test(file));
  return files.flatMap((file) => {
    const bytes = old.read(file);
    return bytes ? decodeFile(isAbsolute(given) ? join(root, file) : relative(".", join(root, file)), bytes) : [];
  });
}
