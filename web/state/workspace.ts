import { create } from "zustand";
import type { SourceFile } from "#core/manifest/model.ts";

/** All that the user gave us. Everything else in the page is derived from it, or is a way to look at it. */
export interface Workspace {
  readonly files: readonly SourceFile[];
  /** The rule file's text. Change it through `rule-history.ts`, so that it can be undone. */
  readonly rules: string;
  /** The release namespace, or empty. */
  readonly namespace: string;
  /** What runs now. With none, the manifests count as deployed. */
  readonly against: readonly SourceFile[];
  readonly firstInstall: boolean;
  readonly serverSide: boolean;
  /** The text of a chart profile that the user or `kubestamp ui --chart` brought. */
  readonly profile: string | undefined;
  /** The manifests are a built-in example that was not edited, so pasted manifests take their place. */
  readonly isExample: boolean;
}

export const EMPTY_WORKSPACE: Workspace = {
  files: [],
  rules: "",
  namespace: "",
  against: [],
  firstInstall: false,
  serverSide: false,
  profile: undefined,
  isExample: false,
};

export const useWorkspace = create<Workspace>(() => EMPTY_WORKSPACE);
