import type { Progress } from "#core/helm-values/plan/verify.ts";
import type { Run } from "#core/run/run.ts";
import type { Workspace } from "../common/workspace.ts";
import type { Overview } from "./overview.ts";
import type { UpgradeOverview } from "./review/upgrade.ts";

/**
 * What the page can ask the worker. Each module exports functions that take the current run first and return plain
 * data, and is loaded when it is first asked.
 */
export const QUERY_MODULES = {
  chart: () => import("./chart/queries.ts"),
  chartPatch: () => import("./export/chart-patch-queries.ts"),
  form: () => import("./rule-form/queries.ts"),
  share: () => import("./share.ts"),
  export: () => import("./export/queries.ts"),
  review: () => import("./review/queries.ts"),
  settings: () => import("./settings.ts"),
} as const;

/** What a run depends on. The worker keeps it, and is sent only the parts that changed. */
export interface RunInputs extends Omit<Workspace, "profile" | "isExample" | "unedited" | "savesValues"> {
  /** The last rules that had no problem. They run in place of half-typed ones. */
  readonly goodRules: string;
  readonly throughLayer: number | undefined;
  readonly showsUpgrade: boolean;
}

export interface Update extends Overview {
  /** Only while it is shown. */
  readonly upgrade: UpgradeOverview | undefined;
}

export type Request =
  | { readonly type: "update"; readonly inputs: Partial<RunInputs> }
  | { readonly type: "query"; readonly module: ModuleName; readonly name: string; readonly args: readonly unknown[] };

export type Reply = { readonly id: number } & ({ readonly answer: unknown } | { readonly failure: string });

export type ModuleName = keyof typeof QUERY_MODULES;
type Module<M extends ModuleName> = Awaited<ReturnType<(typeof QUERY_MODULES)[M]>>;
export type QueryName<M extends ModuleName> = keyof Module<M> & string;

export type Arguments<M extends ModuleName, N extends QueryName<M>> = Module<M>[N] extends (
  run: Run,
  ...args: infer A
) => unknown
  ? A
  : never;

export type Answer<M extends ModuleName, N extends QueryName<M>> = Module<M>[N] extends (...args: never[]) => infer R
  ? Awaited<R>
  : never;

/** Sent unasked during a long query. Null when that is over. */
export interface ProgressReport {
  readonly progress: Progress | null;
}
