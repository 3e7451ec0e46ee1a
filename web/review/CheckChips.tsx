import { type ReactNode, useEffect } from "react";
import { bySeverity } from "#core/report/index.ts";
import { worstSeverity } from "../common/finding-counts.ts";
import { usePreview } from "../engine/preview.ts";
import { reviewOnly, setFilter, useReview } from "../state/review.ts";
import { Chip } from "../ui/Chip.tsx";
import { TONE_ICONS } from "../ui/tone.ts";
import styles from "./PreviewPane.module.css";

/** What was found, by check and most severe first. In a large release the cards that tell it are far out of sight. */
export function CheckChips(): ReactNode {
  const byCheck = usePreview((preview) => preview.checks?.byCheck);
  const chosen = useReview((review) => review.filter.check);
  const isGone = chosen !== "" && !byCheck?.has(chosen);
  useEffect(() => {
    if (isGone) setFilter({ check: "" });
  }, [isGone]);
  if (!byCheck?.size) return null;

  const found = [...byCheck].map(([check, tally]) => ({
    check,
    severity: worstSeverity(tally) ?? ("note" as const),
    amount: tally.error + tally.warning + tally.note,
  }));
  return (
    <fieldset className={styles.checks} aria-label="Filter by finding">
      {bySeverity(found).map(({ check, severity, amount }) => (
        <Chip
          key={check}
          tone={severity}
          icon={TONE_ICONS[severity]}
          isPressed={check === chosen}
          onPress={() => (check === chosen ? setFilter({ check: "" }) : reviewOnly({ check }))}
        >
          {check} {amount}
        </Chip>
      ))}
    </fieldset>
  );
}
