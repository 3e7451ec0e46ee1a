import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import type { RuleAddress } from "#core/findings/finding.ts";
import { usePreferences } from "./preferences.ts";

export type Pane = "manifests" | "rules" | "preview";
export type DialogName = "export" | "share" | "openLink" | "settings" | "shortcuts" | "wholeObject";

/** Things that a pane has been asked to bring into sight. Each waits until that pane takes it. */
interface Requests {
  readonly rule?: RuleAddress;
  readonly ruleLine?: number;
  readonly manifestLine?: { readonly file: string; readonly line: number };
  /** An object's key. */
  readonly object?: string;
  /** The object after or before the current one. */
  readonly step?: 1 | -1;
}

interface View {
  /** The pane in front, where the window has room for only one. */
  readonly pane: Pane;
  readonly folded?: "manifests" | "rules";
  readonly dialog?: DialogName;
  /** Shows the result after this layer, from 0. Exports always have all layers. */
  readonly throughLayer?: number;
  readonly requests: Requests;
}

export const useView = create<View>(() => ({ pane: "preview", requests: {} }));

export function openDialog(dialog: DialogName): void {
  useView.setState({ dialog });
}

export function closeDialog(): void {
  useView.setState({ dialog: undefined });
}

export function showPane(pane: Pane, requests: Requests = {}): void {
  useView.setState(({ folded }) => ({ pane, requests, folded: folded === pane ? undefined : folded }));
}

/** The form and the YAML editor both follow this. */
export function showRule(rule: RuleAddress): void {
  showPane("rules", { rule });
}

/** Opens the YAML editor, at a line if one is given. */
export function showRuleText(ruleLine?: number): void {
  usePreferences.setState({ rulesAs: "yaml" });
  showPane("rules", { ruleLine });
}

/** Calls `show` once for each request of a kind, also for one made before the component had loaded. */
export function useShowRequest<K extends keyof Requests>(
  kind: K,
  show: (what: NonNullable<Requests[K]>) => void,
): void {
  const request = useView((view) => view.requests[kind]);
  const onRequest = useEffectEvent(show);
  useEffect(() => {
    if (request === undefined) return;
    useView.setState({ requests: {} });
    onRequest(request);
  }, [request]);
}
