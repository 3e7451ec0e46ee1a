import { create } from "zustand";
import type { RepositoryProblem } from "../worker/repository/problems.ts";

/** What each task on all releases found with the present rules. A task that has not finished has no entry. */
export const useRepositoryProblems = create<Partial<Record<"list" | "patch", readonly RepositoryProblem[]>>>(
  () => ({}),
);
