import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { count } from "#core/findings/index.ts";
import type { Confidence } from "#core/helm-values/index.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { Chip } from "../ui/Chip.tsx";
import { Checkbox } from "../ui/fields.tsx";
import { Prose } from "../ui/Prose.tsx";
import type { Tone } from "../ui/tone.ts";
import type { CoverageAnswer, Line } from "../worker/export/coverage.ts";
import styles from "./Coverage.module.css";
import { Disclosure } from "./Disclosure.tsx";
import sheet from "./ExportPanel.module.css";
import { setExportOptions, useExport, useExportOptions } from "./state.ts";

const CONFIDENCE: Record<Confidence, { label: string; tone: Tone; verb: string }> = {
  verified: { label: "Verified: rendered with these values", tone: "success", verb: "reach" },
  learned: { label: "Learned: keys found by rendering this chart", tone: "accent", verb: "reach" },
  guessed: { label: "Guessed: a draft to verify", tone: "warning", verb: "may reach" },
};

const NO_KEY = { label: "No key was found", tone: "warning", verb: "reach" } as const;

/** So few unreached changes are listed at once, with their templates. */
const FEW_MISSES = 6;

interface CoverageProps {
  readonly answer: CoverageAnswer;
  /** The values are for another chart than the open one, so the other tabs cannot export what they miss. */
  readonly isForPatchedChart?: boolean;
}

/** How far the values get, key by key, and what they miss or do besides. */
export function Coverage({ answer, isForPatchedChart }: CoverageProps): ReactNode {
  const { chart, confidence, wanted, reached, caveats, keys } = answer;
  const { label, tone, verb } = reached > 0 ? CONFIDENCE[confidence] : NO_KEY;
  if (wanted === 0) return <Callout tone="note">The rules change nothing, so there are no values to set.</Callout>;
  return (
    <>
      <div className={sheet.section}>
        <div className={sheet.row}>
          <h3>{chart ?? "No chart detected"}</h3>
          <Chip tone={tone} icon={tone === "success" ? Check : undefined}>
            {label}
          </Chip>
        </div>
        <p role="status" className={styles.score}>
          Values {verb} {reached} of {count(wanted, "change")}
        </p>
        <div className={styles.meter} data-confidence={confidence}>
          <div style={{ width: `${(100 * reached) / wanted}%` }} />
        </div>
        {confidence !== "verified" && <Caveats caveats={caveats} />}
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
      <Extra tone="note" {...answer.checksums} />
      <Misses answer={answer} isForPatchedChart={isForPatchedChart} />
      <Extra tone="warning" lines={answer.spill} title="The values also make changes that no rule asks for" />
      <Extra tone="note" lines={answer.unstable} title="Generated values could not be compared" />
      {confidence === "verified" && <Caveats caveats={caveats} />}
    </>
  );
}

function Caveats({ caveats }: Pick<CoverageAnswer, "caveats">): ReactNode {
  return caveats.map((caveat) => (
    <p key={caveat} className={sheet.muted}>
      <Prose text={caveat} />
    </p>
  ));
}

function Misses({ answer, isForPatchedChart }: CoverageProps): ReactNode {
  const { allowSpill = false } = useExportOptions();
  const offersPatch = useExport(({ tab }) => tab === "values" && answer.canPatchChart);
  const missed = answer.wanted - answer.reached;
  return (
    <>
      {missed > 0 && (
        <Callout
          tone="warning"
          title={`${count(missed, "change")} ${missed === 1 ? "is" : "are"} out of reach`}
          actions={
            !isForPatchedChart && (
              <>
                {offersPatch && (
                  <Button onPress={() => useExport.setState({ tab: "chart-patch" })}>
                    Add the keys with a chart patch
                  </Button>
                )}
                <Button onPress={showPatchesForRest}>Get the rest as kustomize patches</Button>
              </>
            )
          }
        >
          <ul className={styles.misses} aria-label="Unreached changes">
            {answer.unreached.map(({ title, message, lines }) => (
              <li key={title + message}>
                <Disclosure lines={lines} startsOpen={missed <= FEW_MISSES && lines.some(({ template }) => template)}>
                  <Prose text={`${title}. ${message}`} />
                </Disclosure>
              </li>
            ))}
          </ul>
        </Callout>
      )}
      {(answer.canSpill || allowSpill) && (
        <Checkbox checked={allowSpill} onChange={(next) => setExportOptions({ allowSpill: next })}>
          Allow keys that also reach other objects
        </Checkbox>
      )}
    </>
  );
}

interface ExtraProps {
  readonly tone: Tone;
  readonly lines: readonly Line[];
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

function showPatchesForRest(): void {
  setExportOptions({ scope: "rest" });
  useExport.setState({ tab: "kustomize" });
}
