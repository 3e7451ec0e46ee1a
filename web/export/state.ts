import { create } from "zustand";
import type { ExportTargetName } from "#core/export/targets.ts";
import type { SourceFile } from "#core/manifest/model.ts";
import { usePreview } from "../engine/preview.ts";
import { useWorkspace } from "../state/workspace.ts";
import type { PlanOptions } from "../worker/export/plan.ts";
import type { ExportScope } from "../worker/export/queries.ts";

export type ExportTab = "values" | "chart-patch" | "manifests" | "rules" | ExportTargetName;

interface AboutChart {
  /** Beside pasted manifests: the user's values file, into which the snippet is merged. */
  readonly ownValues: SourceFile | undefined;
  /** Keys were merged into an open chart's values, so the user's file on the disk lacks them. */
  readonly hasMerged: boolean;
  readonly repo: string;
  /** Unset until the user chooses, because the best default depends on the target and on the chart. */
  readonly scope: ExportScope | undefined;
  readonly allowSpill: boolean;
  readonly moveCrds: boolean;
}

interface ExportState extends AboutChart {
  readonly tab: ExportTab;
  readonly attempt: number;
}

const NEW_CHART: AboutChart = {
  ownValues: undefined,
  hasMerged: false,
  repo: "",
  scope: undefined,
  allowSpill: false,
  moveCrds: false,
};

/** Outlives the dialog, so that a trip to the terminal or back to the rules loses nothing. It is never saved. */
export const useExport = create<ExportState>(() => ({ ...NEW_CHART, tab: "values", attempt: 0 }));

usePreview.subscribe((now, before) => {
  if (now.inventory?.chart?.name !== before.inventory?.chart?.name) useExport.setState(NEW_CHART);
});

export function usePlanOptions(): PlanOptions {
  const profile = useWorkspace((workspace) => workspace.profile);
  const { allowSpill, attempt } = useExport();
  return { profile, allowSpill, attempt, profilesUrl: new URL("profiles/", document.baseURI).href };
}
