import type { ReactNode } from "react";
import styles from "./Callout.module.css";
import { Prose } from "./Prose.tsx";
import { TONE_ICONS, type Tone } from "./tone.ts";

interface CalloutProps {
  readonly tone: Tone;
  readonly title?: ReactNode;
  /** With code in `backticks`. It takes the place of children. */
  readonly text?: string;
  /** Buttons, below the text. They are small. */
  readonly actions?: ReactNode;
  /** Spans its container from edge to edge. */
  readonly flush?: boolean;
  readonly children?: ReactNode;
}

export function Callout({ tone, title, text, actions, flush, children }: CalloutProps): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div className={styles.callout} data-tone={tone} data-flush={flush}>
      <Icon />
      <div className={styles.content}>
        {title && <p className={styles.title}>{title}</p>}
        {(text || children) && <div>{text ? <Prose text={text} /> : children}</div>}
        {actions && (
          <div className={styles.actions} data-size="small">
            {actions}
          </div>
        )}
      </div>
    </div>
  );
}
