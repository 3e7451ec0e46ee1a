import type { GitFacts } from "#core/files/index.ts";
import { code } from "#core/findings/index.ts";
import {
  archiveName,
  type ChartStore,
  type CommonSettings,
  isElsewhere,
  missingChart,
  type OpenRepository,
  openDeployed,
  openRepository,
  type ReleaseBatch,
  type Repository,
  remoteId,
  repositoryOf,
  searchRepository,
} from "#core/releases/index.ts";
import { fromBase64Url, type PackedCheckout, type PackedFile, type PackedRepository } from "#core/share/index.ts";
import { hiddenParts } from "./hidden-parts.ts";

export type Searched = Omit<ReleaseBatch, "runners"> & Pick<OpenRepository, "ignore">;

function unpack(files: readonly PackedFile[], git?: GitFacts): Repository {
  return repositoryOf(new Map(files.map(({ path, base64 }) => [path, fromBase64Url(base64)])), git);
}

/** Chart archives count wherever the folder has them. */
export async function searchPacked(
  { git, files, archives, pulled, unreadLinks = [], ...given }: PackedRepository,
  { kubeVersion, apiVersions, isUpgrade }: CommonSettings,
  open: typeof openRepository = openRepository,
): Promise<Searched> {
  const own = unpack(files, git);
  const fetched = unpack(pulled);
  const charts: ChartStore = {
    archives: unpack([...files.filter((file) => file.path.endsWith(".tgz")), ...archives]),
    async pull(chart) {
      const bytes = fetched.read(remoteId(chart));
      if (bytes) return bytes;
      const origin = chart.repo ? ` from ${code(chart.repo)}` : "";
      throw missingChart(`It needs the chart ${code(archiveName(chart))}${origin}.`, chart);
    },
  };
  const cluster = { kubeVersion, apiVersions, isUpgrade };
  const request = { ...open(own, { ...given, elsewhere: own }), charts, cluster };
  const { releases, notes } = await searchRepository(request);
  return { ...request, releases, notes: [...hiddenParts(releases, unreadLinks), ...notes] };
}

/** The deployed side is searched as the repository is. What no commit holds is taken to be the same on both sides. */
export function searchCheckout(
  { files, git, unreadLinks, earlierPaths }: PackedCheckout,
  repository: PackedRepository,
  settings: CommonSettings,
): Promise<Searched> {
  const { git: facts, outside = [] } = repository;
  const ignored = [...(facts?.ignored ?? []), ...(git?.ignored ?? [])];
  const untracked = new Set([...(facts?.ignored ?? []), ...outside]);
  const added = repository.files.filter(
    ({ path }) => isElsewhere(path) || (untracked.has(path) && !path.endsWith(".tgz")),
  );
  const archives = [...repository.files.filter(({ path }) => path.endsWith(".tgz")), ...repository.archives];
  const side = { files: [...added, ...files], archives, git: facts && { ...facts, ignored }, unreadLinks };
  return searchPacked({ ...repository, ...side }, settings, (own, request) =>
    openDeployed(own, request, unpack(repository.files), earlierPaths),
  );
}
