/**
 * What the page can ask the worker. Each module exports functions that take the current run first and return plain
 * data, and is loaded when it is first asked.
 */
export const QUERY_MODULES = {
  form: () => import("../rule-form/queries.ts"),
  share: () => import("../share/queries.ts"),
  export: () => import("../export/queries.ts"),
  review: () => import("../review/queries.ts"),
  settings: () => import("../settings/queries.ts"),
} as const;
