import type { ReactNode } from "react";
import { PLACE_NOUNS } from "#core/kinds/index.ts";
import type { Hunk } from "#core/review/index.ts";
import { ORIGIN_WORDS, ruleLabel } from "../common/wording.ts";
import { usePreferences } from "../state/preferences.ts";
import { showRule } from "../state/view.ts";
import { CodeLine } from "../ui/Code.tsx";
import styles from "./DiffHunk.module.css";
import { sideBySide, unindented } from "./split.ts";

type Line = Hunk["lines"][number];

const SIGNS = { same: " ", added: "+", removed: "−" } as const;

export function DiffHunk({ hunk: { heading, lines } }: { readonly hunk: Hunk }): ReactNode {
  const isSplit = usePreferences((preferences) => preferences.diffStyle === "split");
  const place = lines.find((line) => line.change?.place)?.change?.place;
  const rewritten = new Set(lines.map(({ type, change }) => type === "added" && change?.path));
  // A line that is replaced leaves it to its replacement to name the rule.
  const isBlamed = ({ type, change }: Line): boolean => type === "added" || !rewritten.has(change?.path);
  return (
    <div className={styles.hunk}>
      <div className={styles.heading}>
        {heading ? <code>{heading}</code> : <span>top level</span>}
        {place && place.name !== "object" && (
          <span>
            {PLACE_NOUNS[place.name]}, {ORIGIN_WORDS[place.origin]}
          </span>
        )}
      </div>
      {isSplit
        ? sideBySide(unindented(lines)).map(([left, right], index) => (
            <div key={index} className={styles.pair}>
              <DiffLine line={left} number={left?.oldLine} isBlamed={left && isBlamed(left)} />
              <DiffLine line={right} number={right?.newLine} isBlamed />
            </div>
          ))
        : lines.map((line, index) => (
            <DiffLine key={index} line={line} number={line.oldLine} isBlamed={isBlamed(line)} />
          ))}
    </div>
  );
}

interface DiffLineProps {
  readonly line: Pick<Line, "type" | "text" | "change"> | undefined;
  readonly number: number | undefined;
  readonly isBlamed?: boolean;
}

export function DiffLine({ line, number, isBlamed }: DiffLineProps): ReactNode {
  if (!line) return <div className={styles.blank} />;
  const { type, text, change } = line;
  const Text = ({ same: "span", added: "ins", removed: "del" } as const)[type];
  return (
    <div className={styles.line} data-type={type}>
      <span className={styles.number}>{number}</span>
      <span className={styles.sign}>{SIGNS[type]}</span>
      <div className={styles.content}>
        <Text className={styles.text}>
          <CodeLine text={text} />
        </Text>
        {change && isBlamed && (
          <button
            type="button"
            className={styles.blame}
            title="Show rule"
            onClick={() => showRule(change.rule.address)}
          >
            {ruleLabel(change.rule)}
            {change.overrode.length > 0 && ` · overrides ${change.overrode.map(ruleLabel).join(", ")}`}
          </button>
        )}
      </div>
    </div>
  );
}
