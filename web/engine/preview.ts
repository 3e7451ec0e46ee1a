import { create } from "zustand";
import type { Checks } from "../review/checks.ts";
import type { Inventory, Overview } from "./overview.ts";

/** The latest result. The checks take longer than the rules, so they follow a moment behind. */
export interface Preview extends Omit<Overview, "inventory"> {
  readonly status: "reading" | "applying" | "checking" | "ready" | "failed";
  /** Why the status is `failed`. */
  readonly failure?: string;
  /** Absent until the first result. */
  readonly inventory?: Inventory;
  readonly checks?: Checks;
  /** Counts the runs that were shown, from 1. */
  readonly revision: number;
  /** The revision that `checks` belongs to. */
  readonly checkedRevision: number;
}

export const usePreview = create<Preview>(() => ({
  status: "reading",
  changes: new Map(),
  rules: [],
  layers: [],
  problems: [],
  revision: 0,
  checkedRevision: 0,
}));

/** The rules have a problem, so the preview and every answer come from the last rules that had none. */
export function isStale(preview: Preview): boolean {
  return preview.problems.length > 0;
}

export function hasObjects({ inventory }: Preview): boolean {
  return inventory !== undefined && inventory.objects.length > 0;
}
