import type { DeployerName } from "../apiserver/deployers.ts";
import type { Location } from "../files/files.ts";
import type { ReportedRelease } from "../run/preview.ts";
import type { List, Mapping } from "../value/value.ts";

export type ChartReference = LocalChart | RemoteChart;

/** A folder or an archive in a git repository, which is this one. */
export interface LocalChart extends Rivals {
  readonly path: string;
}

interface Rivals {
  /** The remote charts that releases ask for under one name from different addresses. */
  readonly rivals?: readonly RemoteChart[];
}

export interface RemoteChart extends Rivals {
  readonly name: string;
  /** A version, or a range of them. */
  readonly version: string;
  /** The address of its repository, with `oci://` for a registry. */
  readonly repo?: string;
  readonly digest?: string;
  /** A regular expression that the version must match. */
  readonly filter?: string;
}

/** Values as YAML, and where in the repository each of its lines was written. */
export interface ValuesText {
  readonly text: string;
  /** The place of its first line, or else one for each line. */
  readonly origin: Location | readonly Location[];
}

/** Values files that a packaged chart brings along, by a path or a pattern. */
export interface ValuesInChart {
  readonly pattern: string;
  readonly isOptional: boolean;
}

export type ValuesSource = ValuesText | ValuesInChart;

/** The values that are written in the HelmRelease or the Application itself. They are what `--write` edits. */
export interface InlineValues extends ValuesText {
  /** Whether the field holds a mapping or YAML text. Argo CD has a field for each, and may use neither yet. */
  readonly form: "mapping" | "text" | "either";
}

/** All that decides what a release renders to, as plain data. Values are in the order of their precedence. */
export interface ReleaseSpec {
  readonly name: string;
  readonly namespace: string;
  readonly deployer: DeployerName;
  readonly chart: ChartReference;
  /** If there are any, they replace the chart's own values.yaml. */
  readonly defaults: readonly ValuesSource[];
  readonly valuesFiles: readonly ValuesSource[];
  readonly inline: InlineValues;
  readonly set: readonly string[];
  readonly setString: readonly string[];
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly skipCrds: boolean;
  /** Whether an upgrade updates what is in `crds/`, where the deployer's default is not to. */
  readonly upgradesCrds?: boolean;
  readonly skipTests?: boolean;
  /** A hook that is for these events alone is never created. */
  readonly ignoredHooks?: readonly string[];
  /** What Flux puts after a `+` in the chart's version. */
  readonly versionMetadata?: string;
  /** The label that Argo CD may overwrite, and the setting that says it does. */
  readonly trackingLabel?: { readonly key: string; readonly value: string; readonly setIn?: Location };
  /** What the repository does not tell for sure, as sentences. */
  readonly assumptions?: readonly string[];
  readonly skipSchemaValidation?: boolean;
  /** Whether a Flux Kustomization that is not in the repository may fill in its variables. */
  readonly mayBeSubstituted?: boolean;
  /** Only Flux has these. */
  readonly postRendering?: PostRendering;
}

export interface PostRendering {
  readonly postRenderers: List;
  readonly strategy: string | undefined;
  readonly commonMetadata: Mapping | undefined;
}

/** What is known of a release before it is rendered. */
export type ReleaseInfo = Omit<ReportedRelease, "chart" | "checked" | "reason" | "nested" | "assumptions">;

/** A literal text as the value of a `--set`. */
export function escapeSetValue(text: string): string {
  return text.replace(/[\\,[\]{}]/g, "\\$&");
}
