import type { ReactNode } from "react";
import styles from "./Card.module.css";

export function ObjectName({ name }: { readonly name: string }): ReactNode {
  return (
    <span className={styles.name} data-dotted={name.includes(".")}>
      <bdi>{name}</bdi>
    </span>
  );
}
