import type { GitFacts } from "../files/files.ts";
import type { LoadRestrictor } from "../kustomize/names.ts";
import type { SourceFile } from "../manifest/model.ts";

/** A chart as JSON can hold it. It has either `archive` or `files`, and its bytes are in base64url. */
export interface PackedChart {
  /** The name of the archive or the folder. */
  readonly name: string;
  readonly archive?: string;
  readonly files?: readonly PackedFile[];
  /** Dependencies that were added afterwards, by their path in the chart. */
  readonly added?: readonly PackedFile[];
}

export interface PackedFile {
  readonly path: string;
  readonly base64: string;
}

/** A folder that holds kustomizations. */
export interface PackedFolder {
  readonly name: string;
  readonly files: readonly PackedFile[];
  /** Where each path that goes through a symbolic link leads. Only the command can tell. */
  readonly links?: Readonly<Record<string, string>>;
}

/** Which of those is built, and how. */
export interface KustomizationChoice {
  readonly path: string;
  readonly loadRestrictor?: LoadRestrictor;
}

/** A repository of releases. It goes into no link. */
export interface PackedRepository {
  /** The name of its folder. */
  readonly name: string;
  /** The file or folder in it that holds the releases. */
  readonly path: string;
  /** What the user adds to the repository's settings. `values` and `outside` are paths among `files`. */
  readonly values?: readonly string[];
  readonly outside?: readonly string[];
  readonly skip?: readonly string[];
  readonly ignore?: readonly string[];
  readonly git?: GitFacts;
  /** The symbolic links that git tracks, and that the browser left out of a dropped folder. */
  readonly unreadLinks?: readonly string[];
  readonly files: readonly PackedFile[];
  /** Remote charts: those named `NAME-VERSION.tgz`, and those that the command pulled, under their `chartId`. */
  readonly archives: readonly PackedFile[];
  readonly pulled: readonly PackedFile[];
}

/** What runs now, of a repository. Its `name` is that of a folder or a git revision, and all else is as for the repository. */
export type PackedCheckout = Pick<PackedRepository, "name" | "git" | "unreadLinks" | "files"> & {
  /** Where it has the path and the values files, if a link or a rename makes that differ. */
  readonly earlierPaths?: Readonly<Record<string, string>>;
};

export const LEFT_OUT = ["values", "against", "repository", "secrets", "drafts"] as const;

/** What the sender of a link, or the page before a reload, had and did not pass on. */
export type LeftOut = (typeof LEFT_OUT)[number];

/** All that a preview depends on besides the rules. Links, `kubestamp ui` and the browser's storage carry it as JSON. */
export interface SharedInputs {
  readonly files?: readonly SourceFile[];
  readonly release?: string;
  readonly namespace?: string;
  readonly firstInstall?: boolean;
  readonly serverSide?: boolean;
  readonly deployer?: string;
  /** The deployed state, as manifests. */
  readonly against?: readonly SourceFile[];

  /** With a chart, its render takes the place of `files`. The fields that follow are named after the command's flags. */
  readonly chart?: PackedChart;
  readonly values?: readonly SourceFile[];
  readonly set?: readonly string[];
  readonly setString?: readonly string[];
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly upgrade?: boolean;
  /** The deployed state, as a chart and its values. Where one of the two is absent, the new one is used. */
  readonly againstChart?: PackedChart;
  readonly againstValues?: readonly SourceFile[];
  readonly againstSet?: readonly string[];
  readonly againstSetString?: readonly string[];

  /** With these two, the build takes the place of `files`. `edits` has the files that were changed in the page. */
  readonly folder?: PackedFolder;
  readonly kustomization?: KustomizationChoice;
  readonly edits?: readonly SourceFile[];

  readonly leftOut?: readonly LeftOut[];
}
