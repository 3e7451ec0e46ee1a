import { type Files, filesOf, type GitFacts, hasPath } from "../files/files.ts";
import { isInside, joinPath, pathFrom } from "../files/paths.ts";
import { type Finding, plainFinding } from "../findings/finding.ts";
import { code } from "../findings/words.ts";
import type { LinkedFiles } from "../kustomize/loader.ts";
import { orRefusal, Refusal } from "../limits.ts";
import { getOrCreate } from "../value/maps.ts";
import { isCommit, isElsewhere, placeOf, WORK_TREE } from "./elsewhere.ts";
import { addressOf, type Repository, type Root, readObjects } from "./repository.ts";
import { isChart, leavesRoot, readSettings, SETTINGS_FILE } from "./settings.ts";

/** A work tree, and what git has beside it. */
export interface Checkout extends LinkedFiles {
  readonly git?: GitFacts;
  /** The files of a commit or of `refs/tags/NAME`. Undefined if git lacks it. */
  filesAt?(revision: string): LinkedFiles | undefined;
}

/** What the user adds to the repository's own settings. */
export interface RepositoryRequest {
  /** The file, folder or chart that holds the releases. */
  readonly path: string;
  /** For a chart. */
  readonly values?: readonly string[];
  readonly outside?: readonly string[];
  readonly skip?: readonly string[];
  readonly ignore?: readonly string[];
  /** By URL. The repository's own checkout says that the address is its own. */
  readonly sources?: ReadonlyMap<string, Checkout>;
  /** Has the paths of `elsewhere.ts` that no checkout serves. */
  readonly elsewhere?: Files;
  /** The git checkout in a folder that the settings name, if there is one. */
  readonly findCheckout?: (folder: string) => Checkout | undefined;
}

export interface OpenRepository {
  readonly repository: Repository & Required<LinkedFiles>;
  readonly roots: readonly Root[];
  readonly skip: readonly string[];
  readonly ignore: readonly string[];
}

/** Reads the settings, and joins all that lies outside the checkout to it. Throws a `Refusal`. */
export function openRepository(
  own: Checkout,
  request: RepositoryRequest,
  settings = readSettings(own),
): OpenRepository {
  const { path, values = [] } = request;
  const sources = new Map([...(request.sources ?? [])].map(([url, checkout]) => [addressOf(url), checkout]));
  const outside = [...new Set([...settings.outside, ...(request.outside ?? [])])];
  const hidden = [...outside];
  for (const { url, folder, refuse } of settings.sources) {
    const [address, inside] = [addressOf(url), leavesRoot(folder) ? undefined : joinPath(folder)];
    if (inside) hidden.push(inside);
    if (sources.has(address)) continue;
    const found = inside === "" ? own : request.findCheckout?.(folder);
    if (found && (inside === "" || found.git?.remotes.includes(address))) sources.set(address, found);
    else if (inside && own.list(inside).length > 0) sources.set(address, folderOfFiles(own, inside));
    else if (found) throw refuse(`${code(folder)} is no checkout of ${code(address)}: it has no such git remote.`);
  }

  const others = [...sources].filter(([, checkout]) => checkout !== own);
  const git: GitFacts = {
    ignored: [],
    ...own.git,
    remotes: [...(own.git?.remotes ?? []), ...[...sources.keys()].filter((address) => sources.get(address) === own)],
    sources: [
      ...(own.git?.sources ?? []).filter(({ address }) => !sources.has(address)),
      ...others.map(([address, { git }]) => ({ address, branch: git?.branch, refs: git?.refs })),
    ],
  };
  const files = joinCheckouts(own, new Map([...others, ["", own]]), request.elsewhere ?? filesOf(new Map()), hidden);
  const repository = { ...files, git, outside };
  // A lookup that passed over a broken file would call its objects missing.
  for (const file of outside) readObjects(repository, file);
  // In a review, one side may lack the chart.
  const isRendered = values.length > 0 && hasPath(own, path);
  if (isRendered && !isChart(own, path)) throw new Refusal(`${path || "."} is no chart, so it takes no values.`);
  const listed = settings.roots.filter((root) => root.path === path || isInside(root.path, path));
  return {
    repository,
    roots: isRendered ? [{ path, values }] : listed.length > 0 ? listed : [{ path }],
    skip: [...new Set([...settings.skip, ...(request.skip ?? [])])],
    ignore: [...new Set([...settings.ignore, ...(request.ignore ?? [])])],
  };
}

/** What a review must know of how its deployed side was opened. */
export interface DeployedSide {
  readonly warnings?: readonly Finding[];
  /** By the new side's path or values file, what a link or a rename makes of it on this side. */
  readonly earlierPaths?: Readonly<Record<string, string>>;
}

/** The same for the deployed side of a review. Broken settings must not stop the pull request that mends them. */
export function openDeployed(
  own: Checkout,
  given: RepositoryRequest,
  newSide: Files,
  earlierPaths: DeployedSide["earlierPaths"] = {},
): OpenRepository & DeployedSide {
  const earlier = (path: string): string => new Map(Object.entries(earlierPaths)).get(path) ?? path;
  const request = { ...given, path: earlier(given.path), values: given.values?.map(earlier) };
  const opened = orRefusal(() => ({ ...openRepository(own, request), earlierPaths }));
  if (!(opened instanceof Refusal)) return opened;
  const settings = readSettings(newSide);
  const outside = [...settings.outside, ...(request.outside ?? [])];
  const files = { ...own, read: (path: string) => (outside.includes(path) ? newSide : own).read(path) };
  const roots = settings.roots.filter(({ path }) => hasPath(own, path));
  const again = orRefusal(() => openRepository(files, request, { ...settings, roots, skip: [] }));
  if (again instanceof Refusal) throw new Refusal(`The deployed state cannot be read. ${again.message}`);
  const message = `The deployed side's settings cannot be used, so it was searched with those of the new side, except ${code("skip")}. ${opened.message}`;
  const remedy = `Make sure that ${SETTINGS_FILE} still covers all that is deployed.`;
  return {
    ...again,
    earlierPaths,
    warnings: [plainFinding({ check: "assumption", severity: "warning", message, remedy })],
  };
}

function folderOfFiles(files: Files, folder: string): Files {
  return {
    read: (path) => files.read(joinPath(folder, path)),
    list: (path, isIgnored) => files.list(joinPath(folder, path), isIgnored).map((file) => pathFrom(folder, file)),
  };
}

/** `hidden` has files and folders of the work tree that are not its own. A listing from above them leaves them out. */
function joinCheckouts(
  own: Checkout,
  checkouts: ReadonlyMap<string, Checkout>,
  elsewhere: Files,
  hidden: readonly string[],
): Required<LinkedFiles> {
  const opened = new Map<string, { files: LinkedFiles | undefined }>();
  const open = (address: string, revision: string): LinkedFiles | undefined => {
    const checkout = checkouts.get(address);
    if (revision === WORK_TREE) return checkout;
    // A repository can spell such a path itself, and must not get at a stash.
    if (checkout?.git?.refs?.includes(`refs/tags/${revision}`)) return checkout.filesAt?.(`refs/tags/${revision}`);
    return isCommit(revision) ? checkout?.filesAt?.(revision) : undefined;
  };
  const locate = (path: string): { files: LinkedFiles; rest: string; prefix: string } => {
    const place = placeOf(path);
    if (!place) return { files: own, rest: path, prefix: "" };
    const { root, address, revision } = place;
    const { files } = getOrCreate(opened, root, () => ({ files: revision ? open(address, revision) : undefined }));
    return files
      ? { files, rest: pathFrom(root, path), prefix: `${root}/` }
      : { files: elsewhere, rest: path, prefix: "" };
  };
  const list: Files["list"] = (folder, isIgnored) => {
    const { files, rest, prefix } = locate(folder);
    const found = files.list(rest, isIgnored);
    if (isElsewhere(folder)) return found.map((file) => prefix + file);
    const below = isIgnored ? [] : hidden.filter((path) => isInside(path, folder));
    return found.filter((file) => !isElsewhere(file) && !below.some((path) => isInside(`${file}/`, path)));
  };
  const listings = new Map<string, readonly string[]>();
  return {
    read(path) {
      const { files, rest } = locate(path);
      return files.read(rest);
    },
    peek(path) {
      const { files, rest } = locate(path);
      return (files.peek ?? files.read)(rest);
    },
    realPath(path) {
      const { files, rest, prefix } = locate(path);
      return joinPath(prefix, files.realPath?.(rest) ?? rest);
    },
    list: (folder, isIgnored) =>
      isIgnored ? list(folder, isIgnored) : getOrCreate(listings, folder, () => list(folder)),
  };
}
