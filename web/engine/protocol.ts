import type { Run } from "#core/run.ts";
import type { Workspace } from "../state/workspace.ts";
import type { QUERY_MODULES } from "./query-modules.ts";

/** What a run depends on. The worker keeps it, and is sent only the parts that changed. */
export interface Inputs extends Omit<Workspace, "profile" | "isExample"> {
  /** The last rules that had no problem. They run in place of half-typed ones. */
  readonly goodRules: string;
  readonly throughLayer: number | undefined;
}

export type Request =
  | { readonly type: "update"; readonly inputs: Partial<Inputs> }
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
