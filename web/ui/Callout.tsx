import type { ReactNode } from "react";
import styles from "./Callout.module.css";
import { TONE_ICONS, type Tone } from "./tone.ts";

interface CalloutProps {
  readonly tone: Tone;
  readonly title?: ReactNode;
  /** Buttons, below the text. */
  readonly actions?: ReactNode;
  /** Spans its container from edge to edge. */
  readonly flush?: boolean;
  readonly children?: ReactNode;
}

export function Callout({ tone, title, actions, flush, children }: CalloutProps): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div className={styles.callout} data-tone={tone} data-flush={flush}>
      <Icon />
      <div className={styles.content}>
        {title && <p className={styles.title}>{title}</p>}
        {children && <div>{children}</div>}
        {actions && <div className={styles.actions}>{actions}</div>}
      </div>
    </div>
  );
}
