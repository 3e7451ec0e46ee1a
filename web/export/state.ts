import { create } from "zustand";
import type { Route } from "#core/export/model.ts";
import type { ValuesPlan } from "#core/helm/plan.ts";
import type { SourceFile } from "#core/manifest/model.ts";
import { usePreview } from "../engine/preview.ts";
import { useWorkspace } from "../state/workspace.ts";
import type { Evidence } from "./plan.ts";
import type { Scope } from "./queries.ts";

export type ExportTab = "values" | "manifests" | "rules" | Route;

interface AboutChart {
  /** The chart's own values.yaml. */
  readonly chartValues: string | undefined;
  /** The user's values file, into which the snippet is merged. */
  readonly ownValues: SourceFile | undefined;
  readonly repo: string;
  readonly allowSpill: boolean;
  /** What a pasted render showed. It vouches for one snippet, so any change to what that rests on ends it. */
  readonly verified: ValuesPlan | undefined;
}

interface ExportState extends AboutChart {
  readonly tab: ExportTab;
  /** Unset until the user chooses, because the best default depends on the route. */
  readonly scope: Scope | undefined;
}

const NEW_CHART: AboutChart = {
  chartValues: undefined,
  ownValues: undefined,
  repo: "",
  allowSpill: false,
  verified: undefined,
};

/** Outlives the dialog, so that a trip to the terminal or back to the rules loses nothing. It is never saved. */
export const useExport = create<ExportState>(() => ({ ...NEW_CHART, tab: "values", scope: undefined }));

useWorkspace.subscribe(() => useExport.setState({ verified: undefined }));
usePreview.subscribe((now, before) => {
  if (now.inventory?.chart?.name !== before.inventory?.chart?.name) useExport.setState(NEW_CHART);
});

export function useEvidence(): Evidence {
  const profile = useWorkspace((workspace) => workspace.profile);
  const { chartValues, allowSpill, verified } = useExport();
  return { profile, chartValues, allowSpill, verified, profilesUrl: new URL("profiles/", document.baseURI).href };
}
