import type { GitFacts } from "#core/files/files.ts";
import { code } from "#core/findings/words.ts";
import { archiveName, MissingChart, remoteId } from "#core/releases/charts.ts";
import { searchRepository } from "#core/releases/discover/find-releases.ts";
import { type Repository, repositoryOf } from "#core/releases/repository.ts";
import type { ReleaseBatch } from "#core/releases/run-releases.ts";
import { fromBase64Url } from "#core/share/base64url.ts";
import type { PackedFile, PackedRepository } from "#core/share/inputs.ts";
import { memoize } from "#core/value/memoize.ts";

function unpack(files: readonly PackedFile[], git?: GitFacts): Repository {
  return repositoryOf(new Map(files.map(({ path, base64 }) => [path, fromBase64Url(base64)])), git);
}

/** Chart archives count wherever the folder has them. */
export const openRepository = memoize(
  ({ path, skip, git, files, archives, pulled }: PackedRepository): Omit<ReleaseBatch, "runners"> => {
    const repository = unpack(files, git);
    const fetched = unpack(pulled);
    return {
      repository,
      path,
      skip,
      ...searchRepository(repository, path),
      charts: {
        archives: unpack([...files.filter((file) => file.path.endsWith(".tgz")), ...archives]),
        async pull(chart) {
          const bytes = fetched.read(remoteId(chart));
          if (bytes) return bytes;
          const origin = chart.repo ? ` from ${code(chart.repo)}` : "";
          const advice = `Download ${code(archiveName(chart))}${origin}, and give it to “Add charts”.`;
          throw new MissingChart(`The page fetches no charts. ${advice}`, chart);
        },
      },
    };
  },
);
