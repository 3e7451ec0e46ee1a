import { Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { type CheckName, count, type Finding } from "#core/findings/index.ts";
import { describeObject } from "#core/manifest/index.ts";
import { groupBy } from "#core/value/index.ts";
import { objectKey } from "../common/keys.ts";
import { withRemedy } from "../common/remedy.ts";
import { queryWorker } from "../engine/client.ts";
import { isStale, usePreview } from "../engine/preview.ts";
import { useCheckedQuery } from "../engine/use-query.ts";
import { notify, notifyFailure } from "../state/notices.ts";
import { showObject, useReview } from "../state/review.ts";
import { offerUndo } from "../state/rule-history.ts";
import { showRule } from "../state/view.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { Command } from "../ui/Code.tsx";
import { Prose } from "../ui/Prose.tsx";
import type { FindingList } from "../worker/review/queries.ts";
import styles from "./Card.module.css";
import { PlaceButton, SettingButton } from "./FindingButtons.tsx";

const MAX_RELATED = 4;
/** More would push the first object out of sight. */
const MAX_OPEN = 3;

/** One object's findings, or with null those that name none. */
export function useFindings(key: string | null, only: CheckName | "" = ""): FindingList {
  return useCheckedQuery("review", "findingsOf", key, only).answer ?? { findings: [], more: 0 };
}

export function useHasGeneralFindings(): boolean {
  return usePreview(({ checks }) => Object.values(checks?.general ?? {}).some(Boolean));
}

export function GeneralFindings(): ReactNode {
  const check = useReview((review) => review.filter.check);
  const { findings, more } = useFindings(null, check);
  const [showsAll, setShowsAll] = useState(false);
  const folded = showsAll || check ? [] : foldable(findings);
  if (check && findings.length === 0) return null;
  const onlyNotes = folded.every(({ severity }) => severity === "note");
  return (
    <article className={`${styles.card} ${styles.general}`} aria-label="Findings about the input and the rules">
      <Findings findings={findings.filter((finding) => !folded.includes(finding))} />
      {folded.length > 0 && (
        <p className={styles.footnote}>
          <Button variant="link" onPress={() => setShowsAll(true)}>
            Show {count(folded.length, onlyNotes ? "note" : "more finding")}
          </Button>
          : {[...new Set(folded.map((finding) => finding.check))].join(", ")}
        </p>
      )}
      {more > 0 && folded.length === 0 && <p className={styles.footnote}>… and {count(more, "more finding")}.</p>}
    </article>
  );
}

/** All notes if there are many, and the warnings that follow the first few of their check. Errors never fold. */
function foldable(findings: readonly Finding[]): Finding[] {
  const notes = findings.filter(({ severity }) => severity === "note");
  const warnings = findings.filter(({ severity }) => severity === "warning");
  const repeated = [...groupBy(warnings, ({ check }) => check).values()].flatMap((same) => same.slice(MAX_OPEN));
  return [...repeated, ...(notes.length > MAX_OPEN ? notes : [])];
}

export function Findings({ findings }: { readonly findings: readonly Finding[] }): ReactNode {
  return findings.map((finding, index) => <FindingCallout key={index} finding={finding} />);
}

function FindingCallout({ finding }: { readonly finding: Finding }): ReactNode {
  const { severity, check, message, fix, ruleAddress, related = [], setting, commands = [], introduced } = finding;
  const stale = usePreview(isStale);
  const [, headline = message, detail = ""] =
    /^((?:`[^`]*`|“[^”]*”|[^`“])*?[.!?]) (?=[A-Z`])(.*)$/s.exec(message) ?? [];
  const actions = (
    <>
      {fix && (
        <Button icon={Wrench} isDisabled={stale} onPress={({ target }) => applyFix(finding, target)}>
          {fix.title}
        </Button>
      )}
      {setting && <SettingButton setting={setting} />}
      {ruleAddress && <Button onPress={() => showRule(ruleAddress)}>Show rule</Button>}
      <PlaceButton finding={finding} />
      {related.slice(0, MAX_RELATED).map((other) => (
        <Button key={objectKey(other)} variant="link" onPress={() => showObject(objectKey(other))}>
          {describeObject(other)}
        </Button>
      ))}
      <span className={styles.check}>
        {severity} · {check}
        {!introduced && finding.object && " · also without rules"}
      </span>
    </>
  );
  return (
    <Callout flush tone={severity} title={<Prose text={headline} />} actions={actions}>
      <Prose text={withRemedy(detail, finding)} />
      {commands.length > 0 && (
        <div className={styles.commands}>
          <Command text={commands.join("\n")} />
        </div>
      )}
    </Callout>
  );
}

/** A fix names rules by position, and the one on screen may be for an earlier text. So it is looked up again. */
async function applyFix({ object, check, path, fix: shown }: Finding, button: Element): Promise<void> {
  const { rules } = useWorkspace.getState();
  try {
    const [{ applyRuleEdits }, { findings }] = await Promise.all([
      import("../state/rule-edits.ts"),
      queryWorker("review", "findingsOf", object && objectKey(object)),
    ]);
    const fix = findings.find(
      (now) => now.check === check && now.path === path && now.fix?.title === shown?.title,
    )?.fix;
    if (!fix || useWorkspace.getState().rules !== rules || isStale(usePreview.getState())) {
      notify({ message: "The rules have changed since this finding was made, so its fix was not applied." });
      return;
    }
    if (!applyRuleEdits(fix.edits)) return;
    // The button is about to go, and would take the focus with it.
    button.closest("section")?.focus({ preventScroll: true });
    offerUndo(`Changed the rules: ${fix.title}.`);
  } catch (error) {
    notifyFailure("The rules were not changed", error);
  }
}
