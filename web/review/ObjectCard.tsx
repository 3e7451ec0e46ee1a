import { ChevronDown, ChevronRight, RefreshCw } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { ask } from "../engine/client.ts";
import type { ListedObject } from "../engine/overview.ts";
import { usePreview } from "../engine/preview.ts";
import { isFolded, showWholeObject, toggleIn, useReview } from "../state/review.ts";
import { Button } from "../ui/Button.tsx";
import { Chip } from "../ui/Chip.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { TONE_ICONS } from "../ui/tone.ts";
import styles from "./Card.module.css";
import { CardBody } from "./CardBody.tsx";
import { worstOf } from "./checks.ts";
import { ObjectName } from "./ObjectName.tsx";

export const ObjectCard = memo(function ObjectCard({ object }: { readonly object: ListedObject }): ReactNode {
  const { key, kind, name, namespace, host } = object;
  const folded = useReview((review) => isFolded(review, key));
  const isChanged = usePreview((preview) => preview.changes.has(key));
  const worst = usePreview((preview) => worstOf(preview.checks?.byObject.get(key)));
  const hasFindings = usePreview((preview) => preview.checks?.byObject.has(key) === true);
  const restarts = usePreview((preview) => preview.checks?.byObject.get(key)?.checks.has("restart"));
  const [explainsRestart, setExplainsRestart] = useState(false);
  const asksForRestarts = useReview((review) => review.filter.check === "restart");
  const hasBody = isChanged || hasFindings;
  const Icon = folded || !hasBody ? ChevronRight : ChevronDown;

  return (
    <article className={styles.card} aria-label={`${kind} ${name}`} data-embedded={host !== undefined}>
      <div className={styles.header}>
        <h3 title={namespace ? `${name} in ${namespace}` : name}>
          <button
            type="button"
            aria-expanded={hasBody && !folded}
            disabled={!hasBody}
            onClick={() => toggleIn("toggled", key)}
          >
            <Icon />
            <span className={styles.muted}>{kind}</span> <ObjectName name={name} />
          </button>
        </h3>
        <span className={styles.whereabouts}>
          {host === undefined ? namespace && `in ${namespace}` : `in ConfigMap ${host}`}
        </span>
        {!isChanged && <span className={styles.muted}>unchanged</span>}
        {folded && worst && (
          <Chip tone={worst} icon={TONE_ICONS[worst]}>
            {worst}
          </Chip>
        )}
        {restarts && (
          <Chip icon={RefreshCw} onPress={() => setExplainsRestart(!explainsRestart)}>
            restarts pods
          </Chip>
        )}
        <div className={styles.tools}>
          <Button size="small" onPress={() => showWholeObject(key)}>
            Whole object
          </Button>
          <CopyButton size="small" className={styles.copy} text={() => ask("review", "editedText", key)} />
        </div>
      </div>
      {hasBody && !folded && <CardBody objectKey={key} explainsRestart={explainsRestart !== asksForRestarts} />}
    </article>
  );
});
