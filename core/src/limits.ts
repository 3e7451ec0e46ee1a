/** Well above real use. Past one, the engine refuses and names it; docs/limits.md lists them. */
export const LIMITS = {
  inputBytes: 64 * 1024 * 1024,
  objects: 50_000,
  /** Keys, values and items in all, which is what memory grows with. */
  nodes: 6_000_000,
  /** Levels of nesting in one document. */
  depth: 200,
  /** Values that aliases, or a patch's `copy` operations, may add to one document. */
  aliasNodes: 100_000,
  rules: 1_000,
  ruleFileBytes: 4 * 1024 * 1024,
  /** A share link's content, unpacked. */
  linkBytes: 8 * 1024 * 1024,
  /** Files and folders that one search of a folder may meet. */
  files: 200_000,
  /** Levels of folders, and of kustomizations or Applications that lead to one another. */
  folderDepth: 64,
  /** A file that holds no release, and that no kustomization lists. */
  plainManifestBytes: 4 * 1024 * 1024,
  /** Builds of kustomizations that one file may lead to. */
  kustomizations: 10_000,
  /** The releases of one repository. */
  releases: 5_000,
  /** Applications that one ApplicationSet, or any generator in it, may give. */
  generatedApplications: 2_000,
  /** The files of a repository that are kept in memory, charts among them. */
  repositoryBytes: 512 * 1024 * 1024,
} as const;

/** An error meant for the user: its message names the cause, and is shown as it is. */
export class Refusal extends Error {}

/** It ends the whole command, where another refusal may concern one release. */
export class FatalRefusal extends Refusal {}

export function megabytes(bytes: number): string {
  return `${bytes / (1024 * 1024)} MB`;
}

/** The result, or the `Refusal` that was thrown in its place. */
export function orRefusal<T>(compute: () => T): T | Refusal {
  try {
    return compute();
  } catch (error) {
    return asRefusal(error);
  }
}

/** For a `catch`. It throws any other error again, and a `FatalRefusal` too. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal && !(error instanceof FatalRefusal)) return error;
  throw error;
}
