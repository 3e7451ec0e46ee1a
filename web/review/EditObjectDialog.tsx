import { Eye, EyeOff } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useMemo, useRef, useState } from "react";
import type { ObjectEdit, Trial } from "#core/editing/index.ts";
import { describeObject } from "#core/manifest/index.ts";
import type { Marker } from "../common/marker.ts";
import { withRemedy } from "../common/remedy.ts";
import { completeManifests } from "../editor/completion.ts";
import { Editor, type EditorHandle } from "../editor/Editor.tsx";
import { difference } from "../editor/text-changes.ts";
import { applyHandEdit } from "../engine/hand-edits.ts";
import { usePreview } from "../engine/preview.ts";
import { useQuery } from "../engine/use-query.ts";
import { type ObjectDraft, useObjectDrafts } from "../state/object-drafts.ts";
import { useReview } from "../state/review.ts";
import { offerUndo } from "../state/rule-history.ts";
import { useView } from "../state/view.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { CodeBlock } from "../ui/Code.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { IS_MAC } from "../ui/event-targets.ts";
import { draftId } from "./draft-id.ts";
import styles from "./EditObject.module.css";

/** Half-typed YAML is seldom valid, so a draft is tried after a pause in the typing. */
const PAUSE_MS = 300;

export function EditObjectDialog({ onClose }: { readonly onClose: () => void }): ReactNode {
  const key = useReview((review) => review.opened) ?? "";
  const [id] = useState(() => draftId(usePreview.getState(), key));
  const object = usePreview((preview) => preview.inventory?.objects[Number(key)]);
  const release = usePreview((preview) => preview.shownRelease?.id);
  const rules = useWorkspace((workspace) => workspace.rules);
  const kept = useObjectDrafts((drafts) => drafts[id]);
  const [isRevealed, setRevealed] = useState(kept?.isRevealed ?? useReview.getState().revealed.has(key));
  const { answer: current, error, isPending } = useQuery("editing", "openObject", rules, Number(key), isRevealed);
  const draft = kept ?? (current && { opened: current.text, text: current.text, isRevealed });
  const edit: ObjectEdit | undefined = draft && {
    type: "object",
    object: { index: Number(key), release },
    opened: draft.opened,
    text: draft.text,
  };
  const [refusal, setRefusal] = useState<string>();
  const [isApplying, setApplying] = useState(false);
  const editor = useRef<EditorHandle>(null);
  const title = `${object?.kind} ${object?.name}`;

  function keep(next: ObjectDraft | undefined): void {
    useObjectDrafts.setState({ [id]: next?.text === next?.opened ? undefined : next });
    setRefusal(undefined);
  }

  /** The editor's own undo brings the draft back. */
  function discard(): void {
    keep(undefined);
    editor.current?.showLine(1);
  }

  async function apply(): Promise<void> {
    if (!edit || !kept || isApplying) return;
    setApplying(true);
    const reason = await applyHandEdit(edit);
    setApplying(false);
    setRefusal(reason);
    // What was typed meanwhile is not applied yet.
    if (reason !== undefined || useObjectDrafts.getState()[id] !== kept) return;
    keep(undefined);
    onClose();
    useView.setState({ throughLayer: undefined });
    if (useWorkspace.getState().rules !== rules) offerUndo(`The rules now make your edit of ${title}.`);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || !(IS_MAC ? event.metaKey : event.ctrlKey)) return;
    event.preventDefault();
    event.stopPropagation();
    apply();
  }

  const footer = (
    <>
      <span className={styles.keys}>
        {IS_MAC ? "⌘" : "Ctrl"}+Enter applies. Escape, then Tab leaves the editor. Closing keeps the draft.
      </span>
      {(current?.masked || isRevealed) && (
        <Button icon={isRevealed ? EyeOff : Eye} isDisabled={!!kept} onPress={() => setRevealed(!isRevealed)}>
          {isRevealed ? "Hide Secret values" : "Reveal Secret values"}
        </Button>
      )}
      <Button isDisabled={!kept} onPress={discard}>
        Discard draft
      </Button>
      <Button variant="primary" isDisabled={!kept} isPending={isApplying} onPress={apply}>
        Apply
      </Button>
    </>
  );
  return (
    <div onKeyDownCapture={onKeyDown}>
      <Dialog size="full" title={`Edit ${title}`} onClose={onClose} footer={footer}>
        {error && !kept && <EmptyState title="This object cannot be edited">{error}</EmptyState>}
        {draft && edit && (kept || !(error || isPending)) && (
          <DraftEditor editor={editor} edit={edit} refusal={refusal} onChange={(text) => keep({ ...draft, text })} />
        )}
      </Dialog>
    </div>
  );
}

interface DraftEditorProps {
  readonly editor: RefObject<EditorHandle | null>;
  readonly edit: ObjectEdit;
  /** Why the draft was not applied. */
  readonly refusal: string | undefined;
  readonly onChange: (text: string) => void;
}

function DraftEditor({ editor, edit, refusal, onChange }: DraftEditorProps): ReactNode {
  const rules = useWorkspace((workspace) => workspace.rules);
  const [text, setText] = useState(edit.text);
  useEffect(() => {
    const timer = setTimeout(setText, PAUSE_MS, edit.text);
    return () => clearTimeout(timer);
  }, [edit.text]);
  const { answer: trial, error, isPending } = useQuery("editing", "tryDraft", rules, { ...edit, text });
  const markers = useMemo(() => markersOf(trial), [trial]);

  // The cursor starts at the draft's first change.
  useEffect(() => {
    completeManifests();
    const start = edit.text === edit.opened ? 0 : difference(edit.opened, edit.text).start;
    editor.current?.showLine(edit.text.slice(0, start).split("\n").length);
  }, []);

  const problem = trial?.problem?.message ?? refusal ?? error;
  const lineButton = (line: number | undefined): ReactNode =>
    line && <Button onPress={() => editor.current?.showLine(line)}>Go to line {line}</Button>;
  return (
    <div className={styles.columns}>
      <Editor
        ref={editor}
        label="The object's YAML"
        language="object"
        text={edit.text}
        onChange={onChange}
        markers={markers}
        followsEdits
      />
      <section
        className={styles.result}
        aria-label="What the edit comes to"
        aria-busy={isPending || text !== edit.text}
      >
        <div role="status">
          {problem && (
            <Callout
              flush
              tone="error"
              title="This draft cannot be applied."
              text={problem}
              actions={lineButton(trial?.problem?.line)}
            />
          )}
          {trial?.findings.map(({ finding, line }, index) => (
            <Callout
              key={index}
              flush
              tone={finding.severity}
              title={finding.object && finding.object.index !== edit.object.index && describeObject(finding.object)}
              text={withRemedy(finding.message, finding)}
              actions={lineButton(line)}
            />
          ))}
        </div>
        {trial && !trial.problem && <RuleOfDraft trial={trial} isEdited={text !== edit.opened} />}
      </section>
    </div>
  );
}

function RuleOfDraft({ trial, isEdited }: { readonly trial: Trial; readonly isEdited: boolean }): ReactNode {
  const hasChart = usePreview((preview) => preview.chart !== undefined);
  const values = hasChart && " Export then looks for the chart's values that make the edit.";
  if (trial.rules !== "") {
    return (
      <>
        <h3>{trial.changesRules ? "The rule that makes this edit" : "The rule of your earlier edits"}</h3>
        <CodeBlock label="The rule" text={trial.rules} />
        {trial.changesRules && <p>“Apply” writes it into your rules.{values}</p>}
      </>
    );
  }
  if (trial.changesRules)
    return <EmptyState title="This takes your edits back">“Apply” removes their rule.</EmptyState>;
  if (isEdited)
    return (
      <EmptyState title="No field has changed">
        A rule does not change comments, quotes or the order of keys.
      </EmptyState>
    );
  return <EmptyState title="Change any field">The rule that makes your edit appears here.{values}</EmptyState>;
}

function markersOf(trial: Trial | undefined): Marker[] {
  const { problem, findings = [] } = trial ?? {};
  if (problem?.line) return [{ severity: "error", message: problem.message, line: problem.line }];
  return findings.flatMap(({ finding, line }) =>
    line ? { severity: finding.severity, message: withRemedy(finding.message, finding), line } : [],
  );
}
