import type { ReactNode } from "react";
import { RemoveButton } from "./Row.tsx";
import styles from "./Token.module.css";

interface TokenProps {
  readonly name: string;
  readonly onRemove: () => void;
  /** Takes the place of the plain name. */
  readonly children?: ReactNode;
}

/** A chip that can be removed. */
export function Token({ name, onRemove, children }: TokenProps): ReactNode {
  return (
    <span className={styles.token}>
      {children ?? <span className={styles.text}>{name}</span>}
      <RemoveButton label={`Remove ${name}`} onRemove={onRemove} />
    </span>
  );
}
