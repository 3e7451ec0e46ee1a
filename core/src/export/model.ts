import type { DeployerName } from "../apiserver/deployers.ts";
import type { ValuesPlan } from "../helm-values/plan/plan.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Run } from "../run/run.ts";
import type { Path } from "../value/path.ts";
import type { Mapping } from "../value/value.ts";

/** One way to deploy the changes. `EXPORT_TARGETS` lists them. */
export interface ExportTarget {
  /** What it makes, as a heading. */
  readonly title: string;
  /** The tool that applies the result, and so judges it. */
  readonly deployer: DeployerName;
  /** Whether its main file has a field for Helm values. */
  readonly holdsValues: boolean;
  /** Whether it is of no use without all of its files. */
  readonly needsFolder: boolean;
  build(request: ExportRequest): Export;
}

export interface ChartSource {
  readonly name: string;
  readonly version?: string;
  /** The address of its repository, with `oci://` for a registry. */
  readonly repo?: string;
  /** For a chart in a registry that is pinned to one, such as `sha256:…`. */
  readonly digest?: string;
  /** Its folder, with forward slashes, as seen from the export's folder. */
  readonly folder?: string;
  /** Its folder or archive, from the root of the git repository that holds it. */
  readonly pathInRepository?: string;
  /** Its files, where kustomize cannot read it in place and the export must hold a copy. */
  readonly files?: ReadonlyMap<string, Uint8Array>;
}

/** How the manifests were rendered, as far as it is known. The release's name and namespace are the run's. */
export interface ExportedChart {
  readonly chart?: ChartSource;
  /** The user's own values, if they are known. */
  readonly values?: Mapping;
  /** Those of them that trial renders showed to feed a Secret. The ones that a Secret spells out need not be listed. */
  readonly secretValues?: readonly Path[];
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
}

export interface ExportRequest {
  readonly run: Run;
  readonly release: ExportedChart;
  /** With a plan, its values do what they can, and the export covers the rest. Without one, it covers every change. */
  readonly plan?: ValuesPlan;
  /** Objects whose name differs from one render to the next, as far as that is known. */
  readonly renamed?: readonly Manifest[];
  /** The folder that the commands assume the files to be in. */
  readonly folder: string;
  /** The same folder from the root of the git repository. Absent if it lies outside. */
  readonly folderInRepository?: string;
}

export interface ExportFile {
  /** Relative, with forward slashes. */
  readonly path: string;
  readonly text: string;
  readonly executable?: boolean;
}

/** A warning says that some change will not arrive through this export, or not without more work. */
export interface ExportNote {
  readonly severity: "warning" | "note";
  /** Sentences, with code in `backticks`. */
  readonly message: string;
  /** The settings that would correct it. The command line names their flags, and the page shows their fields. */
  readonly settings?: readonly ("release" | "namespace")[];
}

/** One way to use an export. */
export interface ExportStep {
  readonly title: string;
  readonly command?: string;
}

export interface Export {
  /** The one to look at comes first. */
  readonly files: readonly [ExportFile, ...ExportFile[]];
  /** A copy of the chart: its folder in the export, and its files. */
  readonly chartCopy?: { readonly folder: string; readonly files: ReadonlyMap<string, Uint8Array> };
  readonly steps: readonly ExportStep[];
  readonly notes: readonly ExportNote[];
}

export const note = (message: string): ExportNote => ({ severity: "note", message });
export const warning = (message: string): ExportNote => ({ severity: "warning", message });
