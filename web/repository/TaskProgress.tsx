import type { ReactNode } from "react";
import type { RepositoryProgress } from "../worker/repository/worker.ts";
import styles from "./repository.module.css";

export function TaskProgress({
  verb,
  progress,
}: {
  readonly verb: string;
  readonly progress?: RepositoryProgress;
}): ReactNode {
  const text = progress
    ? `${verb} ${progress.id} (${progress.done + 1} of ${progress.total})…`
    : "Finding the releases…";
  return (
    <div className={styles.progress}>
      <progress aria-label={`${verb} the releases`} value={progress?.done} max={progress?.total} />
      <span>{text}</span>
    </div>
  );
}
