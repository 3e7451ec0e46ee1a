import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { count } from "#core/findings/words.ts";
import type { Confidence } from "#core/helm/plan.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { Chip } from "../ui/Chip.tsx";
import { Checkbox } from "../ui/fields.tsx";
import { Prose } from "../ui/Prose.tsx";
import type { Tone } from "../ui/tone.ts";
import styles from "./Reach.module.css";
import sheet from "./Sheet.module.css";
import { useExport } from "./state.ts";
import type { ValuesAnswer } from "./values-queries.ts";

const CONFIDENCE: Record<Confidence, { label: string; tone: Tone; verb: string }> = {
  verified: { label: "Verified: rendered with these values", tone: "success", verb: "reach" },
  learned: { label: "Learned: keys found by rendering this chart", tone: "accent", verb: "reach" },
  guessed: { label: "Guessed: a draft to verify", tone: "warning", verb: "may reach" },
};

const MOST_LINES = 200;

/** How far the values get, key by key, and what they miss or do besides. */
export function Reach({ answer }: { readonly answer: ValuesAnswer }): ReactNode {
  const { chart, confidence, wanted, reached, caveats, keys } = answer;
  const { label, tone, verb } = CONFIDENCE[confidence];
  if (wanted === 0) return <Callout tone="note">The rules change nothing, so there are no values to set.</Callout>;
  return (
    <>
      <div className={sheet.section}>
        <div className={sheet.row}>
          <h3>{chart ?? "No chart detected"}</h3>
          <Chip tone={tone} icon={confidence === "verified" ? Check : undefined}>
            {label}
          </Chip>
        </div>
        <p role="status" className={styles.score}>
          Values {verb} {reached} of {count(wanted, "change")}
        </p>
        <div className={styles.meter} data-confidence={confidence}>
          <div style={{ width: `${(100 * reached) / wanted}%` }} />
        </div>
        {caveats.map((caveat) => (
          <p key={caveat} className={sheet.muted}>
            <Prose text={caveat} />
          </p>
        ))}
      </div>
      {keys.length > 0 && (
        <ul className={styles.keys} aria-label="Keys">
          {keys.map(({ key, summary, lines }) => (
            <li key={key}>
              <Disclosure lines={lines}>
                <span className={styles.key}>
                  <code>{key}</code> <span>{summary}</span>
                </span>
              </Disclosure>
            </li>
          ))}
        </ul>
      )}
      <Misses answer={answer} />
      <Extra tone="warning" lines={answer.spill} title="The values also make changes that no rule asks for" />
      <Extra tone="note" lines={answer.checksums} title="Checksums change, which can restart pods" />
      <Extra tone="note" lines={answer.unstable} title="Generated values could not be compared" />
    </>
  );
}

function Misses({ answer }: { readonly answer: ValuesAnswer }): ReactNode {
  const allowSpill = useExport((state) => state.allowSpill);
  const missed = answer.wanted - answer.reached;
  return (
    <>
      {missed > 0 && (
        <Callout
          tone="warning"
          title={`${count(missed, "change")} ${missed === 1 ? "is" : "are"} out of reach`}
          actions={
            <Button size="small" onPress={() => useExport.setState({ tab: "kustomize", scope: "rest" })}>
              Get the rest as kustomize patches
            </Button>
          }
        >
          <ul className={styles.misses} aria-label="Unreached changes">
            {answer.unreached.map(({ title, message, lines }) => (
              <li key={title + message}>
                <Disclosure lines={lines}>
                  <Prose text={`${title}. ${message}`} />
                </Disclosure>
              </li>
            ))}
          </ul>
        </Callout>
      )}
      {(answer.canSpill || allowSpill) && (
        <Checkbox
          checked={allowSpill}
          onChange={(next) => useExport.setState({ allowSpill: next, verified: undefined })}
        >
          Allow keys that also reach other objects
        </Checkbox>
      )}
    </>
  );
}

interface ExtraProps {
  readonly tone: Tone;
  readonly lines: readonly string[];
  readonly title: string;
}

function Extra({ tone, lines, title }: ExtraProps): ReactNode {
  if (lines.length === 0) return null;
  return (
    <Callout tone={tone}>
      <Disclosure lines={lines}>
        {title} ({lines.length})
      </Disclosure>
    </Callout>
  );
}

/** A line that opens into a list. A large chart has thousands of lines, so they are drawn only once asked for. */
function Disclosure({
  lines,
  children,
}: {
  readonly lines: readonly string[];
  readonly children: ReactNode;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{children}</summary>
      {isOpen && (
        <ul className={styles.lines}>
          {lines.slice(0, MOST_LINES).map((line, index) => (
            <li key={index}>
              <Prose text={line} />
            </li>
          ))}
          {lines.length > MOST_LINES && <li>… and {lines.length - MOST_LINES} more</li>}
        </ul>
      )}
    </details>
  );
}
