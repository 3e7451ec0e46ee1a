import { create } from "zustand";
import type { SourceFile } from "#core/manifest/model.ts";
import { hasText, type Inputs, type Workspace } from "../common/workspace.ts";

export type { Workspace };

export const NO_VALUES = { values: [], set: [], setString: [] } as const satisfies Partial<Inputs>;

/** What goes when other manifests or another chart are opened. The settings and the deployed state stay. */
export const NO_INPUT = {
  ...NO_VALUES,
  files: [],
  chart: undefined,
  repository: undefined,
  shownRelease: "",
  againstValues: undefined,
  savesValues: false,
  unedited: undefined,
  isExample: false,
} as const satisfies Partial<Inputs>;

export const NO_DEPLOYED_STATE = {
  against: [],
  againstChart: undefined,
  againstValues: undefined,
} as const satisfies Partial<Inputs>;

export const EMPTY_INPUTS: Inputs = {
  ...NO_INPUT,
  ...NO_DEPLOYED_STATE,
  release: "",
  namespace: "",
  firstInstall: false,
  deployer: "",
  serverSide: false,
  kubeVersion: "",
  apiVersions: [],
  upgrade: false,
  profile: undefined,
};

export const useWorkspace = create<Workspace>(() => ({ ...EMPTY_INPUTS, rules: "" }));

export const EXAMPLE_RELEASE = { release: "demo", namespace: "shop" } as const satisfies Partial<Inputs>;

/** `NO_INPUT`, and no release either where that came with the example chart. */
export function clearedInput(): Partial<Inputs> {
  const { isExample, chart, release, namespace } = useWorkspace.getState();
  if (!isExample || !chart) return NO_INPUT;
  return {
    ...NO_INPUT,
    release: release === EXAMPLE_RELEASE.release ? "" : release,
    namespace: namespace === EXAMPLE_RELEASE.namespace ? "" : namespace,
  };
}

/** Puts an edited text among the manifests or the values files, and keeps what they were before the first edit. */
export function editFile(list: "files" | "values", position: number, file: SourceFile): void {
  const workspace = useWorkspace.getState();
  const edited = workspace[list].toSpliced(position, 1, file);
  const unedited = workspace.unedited ?? (hasText(workspace[list]) ? workspace[list] : []);
  const isAsBefore = unedited.length === edited.length && unedited.every(({ text }, at) => text === edited[at]?.text);
  useWorkspace.setState({ [list]: edited, unedited: isAsBefore ? undefined : unedited });
}
