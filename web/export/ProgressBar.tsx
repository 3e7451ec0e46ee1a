import type { ReactNode } from "react";
import { count } from "#core/findings/index.ts";
import { queryWorker } from "../engine/client.ts";
import { useProgress } from "../engine/connection.ts";
import { Button } from "../ui/Button.tsx";
import styles from "./ExportPanel.module.css";

/** How many renders it takes is not known beforehand. After this many, the bar is half full. */
const HALF_WAY_RENDERS = 4;

export function cancelSearch(): void {
  // A worker that has stopped has nothing to cancel.
  if (useProgress.getState().progress) queryWorker("export", "cancel").catch(() => {});
}

/** Shows the worker's search for values. */
export function ProgressBar(): ReactNode {
  const progress = useProgress((state) => state.progress);
  if (!progress) return null;
  const { step, renders } = progress;
  return (
    <div className={styles.progress}>
      <span>
        {step}… <span className={styles.muted}>{renders > 0 && count(renders, "render")}</span>
      </span>
      <progress aria-label="Verifying the values" value={renders / (renders + HALF_WAY_RENDERS)} />
      <Button size="small" onPress={cancelSearch}>
        Cancel
      </Button>
    </div>
  );
}
