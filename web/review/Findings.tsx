import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { Finding } from "#core/findings/finding.ts";
import { count } from "#core/findings/words.ts";
import { describeObject } from "#core/manifest/describe.ts";
import { ask } from "../engine/client.ts";
import { objectKey } from "../engine/keys.ts";
import { isStale, usePreview } from "../engine/preview.ts";
import { useCheckedQuery } from "../engine/use-query.ts";
import { notify, notifyFailure } from "../state/notices.ts";
import { showObject } from "../state/review.ts";
import { offerUndo } from "../state/rule-history.ts";
import { openDialog, showPane, showRule } from "../state/view.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { Prose } from "../ui/Prose.tsx";
import styles from "./Card.module.css";
import type { FindingList } from "./queries.ts";

const MOST_RELATED = 4;

/** One object's findings, or with null those that name none. */
export function useFindings(key: string | null): FindingList {
  return useCheckedQuery("review", "findingsOf", key).answer ?? { findings: [], more: 0 };
}

export function useHasGeneralFindings(): boolean {
  return usePreview(({ checks }) => Object.values(checks?.general ?? {}).some(Boolean));
}

export function GeneralFindings(): ReactNode {
  const { findings, more } = useFindings(null);
  return (
    <article className={`${styles.card} ${styles.general}`} aria-label="Findings about the input and the rules">
      <Findings findings={findings} />
      {more > 0 && <p className={styles.footnote}>… and {count(more, "more finding")}.</p>}
    </article>
  );
}

export function Findings({ findings }: { readonly findings: readonly Finding[] }): ReactNode {
  return findings.map((finding, index) => <FindingCallout key={index} finding={finding} />);
}

function FindingCallout({ finding }: { readonly finding: Finding }): ReactNode {
  const { severity, check, message, remedy, fix, ruleAddress, related = [], file, line, introduced } = finding;
  const stale = usePreview(isStale);
  const isInManifests = useWorkspace(({ files }) => files.some(({ name }) => name === file));
  const [, headline = message, detail = ""] =
    /^((?:`[^`]*`|“[^”]*”|[^`“])*?[.!?]) (?=[A-Z`])(.*)$/s.exec(message) ?? [];
  const actions = (
    <>
      {fix && (
        <Button size="small" icon={Wrench} isDisabled={stale} onPress={({ target }) => applyFix(finding, target)}>
          {fix.title}
        </Button>
      )}
      {check === "too-large" && (
        <Button size="small" onPress={() => openDialog("settings")}>
          Say who applies…
        </Button>
      )}
      {ruleAddress && (
        <Button size="small" onPress={() => showRule(ruleAddress)}>
          Show rule
        </Button>
      )}
      {isInManifests && file !== null && line !== null && (
        <Button size="small" onPress={() => showPane("manifests", { manifestLine: { file, line } })}>
          Show line {line}
        </Button>
      )}
      {related.slice(0, MOST_RELATED).map((other) => (
        <Button key={objectKey(other)} size="small" variant="link" onPress={() => showObject(objectKey(other))}>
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
      <Prose text={`${detail} ${remedy}`.trim()} />
    </Callout>
  );
}

/** A fix names rules by position, and the one on screen may be for an earlier text. So it is looked up anew. */
async function applyFix({ object, check, path, fix: shown }: Finding, button: Element): Promise<void> {
  const { rules } = useWorkspace.getState();
  try {
    const [{ applyRuleEdits }, { findings }] = await Promise.all([
      import("../state/rule-edits.ts"),
      ask("review", "findingsOf", object && objectKey(object)),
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
