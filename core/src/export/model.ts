import type { ValuesPlan } from "../helm/plan.ts";
import type { Manifest } from "../manifest/model.ts";
import type { Run } from "../run.ts";
import type { Mapping } from "../value/value.ts";

export const ROUTES = ["kustomize", "flux", "argocd", "post-renderer"] as const;
export type Route = (typeof ROUTES)[number];

export interface Chart {
  readonly name: string;
  readonly version?: string;
  /** The address of its repository, with `oci://` for a registry. */
  readonly repo?: string;
  /** Its folder, with forward slashes, as seen from the export's folder. */
  readonly folder?: string;
}

/** The Helm release that the manifests come from, as far as it is known. */
export interface Release {
  readonly name?: string;
  readonly namespace?: string;
  readonly chart?: Chart;
  /** The user's own values, if they are known. */
  readonly values?: Mapping;
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
}

export interface ExportRequest {
  readonly run: Run;
  readonly release: Release;
  /** With a plan, its values do what they can, and the export covers the rest. Without one, it covers every change. */
  readonly plan?: ValuesPlan;
  /** Objects whose name differs from one render to the next, as far as that is known. */
  readonly renamed?: readonly Manifest[];
  /** The folder that the commands assume the files to be in. */
  readonly folder: string;
}

export interface ExportFile {
  /** Relative, with forward slashes. */
  readonly path: string;
  readonly text: string;
  readonly executable?: boolean;
}

/** A warning says that some change will not arrive by this route, or not without more work. */
export interface ExportNote {
  readonly severity: "warning" | "note";
  /** Sentences, with code in `backticks`. */
  readonly message: string;
}

/** One way to use an export. */
export interface ExportStep {
  readonly title: string;
  readonly command?: string;
}

export interface Export {
  /** The one to look at comes first. */
  readonly files: readonly [ExportFile, ...ExportFile[]];
  readonly steps: readonly ExportStep[];
  readonly notes: readonly ExportNote[];
}
