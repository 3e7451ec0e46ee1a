import { create } from "zustand";
import type { ExportTargetName } from "#core/export/index.ts";
import type { SourceFile } from "#core/manifest/index.ts";
import { type ExportOptions, withoutMissing } from "../common/input.ts";
import { inputOf, openRelease, updateRelease, useInput, useRelease, useWorkspace } from "../state/workspace.ts";
import type { PlanOptions } from "../worker/export/plan.ts";

export type ExportTab = "values" | "chart-patch" | "manifests" | "rules" | ExportTargetName;

/** Outlives the dialog, so that a trip to the terminal or back to the rules finds the same tab. */
export const useExport = create<{ readonly tab: ExportTab; readonly attempt: number }>(() => ({
  tab: "values",
  attempt: 0,
}));

/** They belong to the input, and go with it. */
export function useExportOptions(): ExportOptions {
  return useRelease((input) => input.exportOptions) ?? {};
}

export function setExportOptions(options: ExportOptions): void {
  updateRelease({ exportOptions: { ...openRelease()?.exportOptions, ...options } });
}

export function useOwnValues(): SourceFile | undefined {
  return useInput("manifests", (input) => input.ownValues);
}

export function setOwnValues(ownValues: SourceFile | undefined): void {
  const input = inputOf("manifests");
  if (input) useWorkspace.setState({ input: withoutMissing({ ...input, ownValues }, ["values"]) });
}

export function usePlanOptions(): PlanOptions {
  const profile = useInput("manifests", (input) => input.profile);
  const { allowSpill = false } = useExportOptions();
  const attempt = useExport((state) => state.attempt);
  return { profile, allowSpill, attempt, profilesUrl: new URL("profiles/", document.baseURI).href };
}
