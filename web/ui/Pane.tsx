import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { type Pane as PaneName, useView } from "../state/view.ts";
import { ErrorBoundary } from "./ErrorBoundary.tsx";
import styles from "./Pane.module.css";

interface PaneProps {
  readonly name: PaneName;
  readonly title: string;
  readonly foldable?: boolean;
  /** Beside the title. */
  readonly status?: ReactNode;
  /** At the far end of the header. */
  readonly tools?: ReactNode;
  readonly children: ReactNode;
}

/** One of the page's three regions. */
export function Pane({ name, title, foldable, status, tools, children }: PaneProps): ReactNode {
  const isFolded = useView((view) => view.folded === name) && foldable;
  const toggle = (): void => useView.setState({ folded: isFolded || name === "preview" ? undefined : name });
  return (
    <section className={styles.pane} aria-label={title} data-pane={name} tabIndex={-1}>
      <div className={styles.header} data-foldable={foldable}>
        <h2>
          {foldable ? (
            <button type="button" className={styles.fold} aria-expanded={!isFolded} onClick={toggle}>
              {isFolded ? <ChevronRight /> : <ChevronDown />}
              {title}
            </button>
          ) : (
            title
          )}
        </h2>
        <div className={styles.status}>{status}</div>
        <div className={styles.tools}>{tools}</div>
      </div>
      <div className={styles.body} hidden={isFolded}>
        <ErrorBoundary what={`“${title}”`}>{children}</ErrorBoundary>
      </div>
    </section>
  );
}
