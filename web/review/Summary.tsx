import { CircleCheck, History, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "#core/findings/words.ts";
import { hasObjects, isStale, type Preview, usePreview } from "../engine/preview.ts";
import { NO_FILTER, reviewCheck, setFilter } from "../state/review.ts";
import { Chip } from "../ui/Chip.tsx";
import { TONE_ICONS } from "../ui/tone.ts";
import styles from "./PreviewPane.module.css";

const STAGES: Partial<Record<Preview["status"], string>> = {
  reading: "Reading the manifests…",
  applying: "Applying the rules…",
  checking: "Checking…",
};

export function Summary(): ReactNode {
  const sentence = usePreview(summarize);
  const stale = usePreview(isStale);
  return (
    <>
      <span role="status">{sentence}</span>
      {stale && <Chip icon={History}>stale</Chip>}
      <Verdict />
      <Stage />
    </>
  );
}

/** Its words are fixed, also for one object, so that a script can wait for it. */
function summarize({ inventory, changes }: Preview): string | undefined {
  if (!inventory) return undefined;
  const changed = inventory.objects.filter(({ key }) => changes.has(key));
  return `${changed.length} of ${inventory.objects.length} objects change`;
}

function Verdict(): ReactNode {
  const checks = usePreview((preview) => preview.checks);
  const canVouch = usePreview((preview) => hasObjects(preview) && !isStale(preview) && preview.status !== "failed");
  if (!checks) return null;
  const { total, restarts } = checks;
  const found = (["error", "warning"] as const).filter((severity) => total[severity] > 0);
  return (
    <>
      {found.map((severity) => (
        <Chip
          key={severity}
          tone={severity}
          icon={TONE_ICONS[severity]}
          onPress={() => setFilter({ ...NO_FILTER, scope: "problems" })}
        >
          {count(total[severity], severity)}
        </Chip>
      ))}
      {found.length === 0 && canVouch && (
        <Chip tone="success" icon={CircleCheck}>
          No problems
        </Chip>
      )}
      {restarts > 0 && (
        <Chip icon={RefreshCw} onPress={() => reviewCheck("restart")}>
          {restarts === 1 ? "1 restarts its pods" : `${restarts} restart their pods`}
        </Chip>
      )}
    </>
  );
}

function Stage(): ReactNode {
  const stage = usePreview((preview) => STAGES[preview.status]);
  return stage && <span className={styles.stage}>{stage}</span>;
}
