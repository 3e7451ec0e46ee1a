import { type ReactNode, useState } from "react";
import { TemplateButton } from "../review/FindingButtons.tsx";
import { Prose } from "../ui/Prose.tsx";
import type { Line } from "../worker/export/coverage.ts";
import styles from "./Coverage.module.css";

const MAX_LINES = 200;

interface DisclosureProps {
  readonly lines: readonly Line[];
  readonly startsOpen?: boolean;
  readonly children: ReactNode;
}

/** A line that opens into a list. A large chart has thousands of lines, so they are drawn only once asked for. */
export function Disclosure({ lines, startsOpen = false, children }: DisclosureProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{children}</summary>
      {isOpen && (
        <ul className={styles.lines}>
          {lines.slice(0, MAX_LINES).map(({ text, template }, index) => (
            <li key={index}>
              <span>
                <Prose text={text} />
              </span>{" "}
              {template && <TemplateButton variant="link" template={template} />}
            </li>
          ))}
          {lines.length > MAX_LINES && <li>… and {lines.length - MAX_LINES} more</li>}
        </ul>
      )}
    </details>
  );
}
