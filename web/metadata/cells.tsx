import { CornerDownRight, Crosshair, EqualNot, TriangleAlert } from "lucide-react";
import { type ReactNode, type RefObject, useId, useLayoutEffect, useRef, useState } from "react";
import { Tooltip, TooltipTriggerStateContext } from "react-aria-components";
import { code, count, enumerate } from "#core/findings/index.ts";
import { cutValue, type SelectorUse } from "#core/inventory/index.ts";
import type { MetadataField } from "#core/rules/index.ts";
import { Callout } from "../ui/Callout.tsx";
import { Prose } from "../ui/Prose.tsx";
import type { Heading, TableRow } from "../worker/metadata/table.ts";
import { editOf, problemOf, useSelectorWarnings } from "./edits.ts";
import styles from "./Grid.module.css";
import { rowName } from "./rows.ts";

const MAX_NAMED = 3;
/** An empty value, which an empty cell cannot stand for. */
const EMPTY = '""';

function ownersOf(uses: readonly SelectorUse[] | undefined, key: string): string[] {
  const using = uses?.filter(({ requirements }) => requirements.some((each) => each.key === key));
  return [...new Set(using?.flatMap(({ owners }) => owners))];
}

export function isChanged({ before, entries }: TableRow, key: string): boolean {
  return before !== undefined && before.get(key) !== entries.get(key);
}

/** What the change of a cell has done to selectors. */
export function lossOf(row: TableRow, key: string): string | undefined {
  const owners = isChanged(row, key) ? ownersOf(row.lostBy, key) : [];
  const verb = owners.length === 1 ? "selects" : "select";
  return owners.length > 0 ? `${enumerate(owners, MAX_NAMED)} no longer ${verb} this.` : undefined;
}

/** The workload's value, if its pods have another. */
function objectValueOf({ entries, ofObject }: TableRow, key: string): string | undefined {
  return entries.has(key) && ofObject?.get(key) !== entries.get(key) ? ofObject?.get(key) : undefined;
}

export function describeCell(row: TableRow, key: string): string {
  const [was, ofObject, owners] = [row.before?.get(key), objectValueOf(row, key), ownersOf(row.selectedBy, key)];
  return [
    isChanged(row, key) && (was === undefined ? "The rules add it." : `It was ${code(cutValue(was))}.`),
    ofObject !== undefined && `The ${row.kind} itself has ${code(cutValue(ofObject))}.`,
    owners.length > 0 && `Used by the selector of ${enumerate(owners, MAX_NAMED)}.`,
    lossOf(row, key),
  ]
    .filter(Boolean)
    .join(" ");
}

export function SelectorMark(): ReactNode {
  return (
    <span className={styles.mark} role="img" aria-label="Used by a selector" title="Used by a selector">
      <Crosshair />
    </span>
  );
}

export function NameCell({
  row,
  withNamespace,
}: {
  readonly row: TableRow;
  readonly withNamespace: boolean;
}): ReactNode {
  const where = row.release ?? (withNamespace && row.namespace);
  return (
    <span className={styles.line} title={[rowName(row), row.namespace, row.path].filter(Boolean).join("\n")}>
      {row.place === "pods" && <CornerDownRight />}
      <span className={styles.text}>
        <span className={styles.muted}>{row.place === "pods" ? "Pods of" : row.kind}</span> {row.name}
        {where && <span className={styles.muted}> in {where}</span>}
      </span>
    </span>
  );
}

interface ValueProps {
  readonly row: TableRow;
  readonly column: Heading;
  readonly value: string | null;
  readonly isActive: boolean;
}

export function ValueCell({ row, column: { key }, value, isActive }: ValueProps): ReactNode {
  const anchor = useRef<HTMLSpanElement>(null);
  const [was, loss] = [row.before?.get(key), lossOf(row, key)];
  if (value === null && was === undefined && !loss) return null;
  return (
    <span ref={anchor} className={styles.line}>
      {value !== null && <code className={styles.text}>{cutValue(value) || EMPTY}</code>}
      {value === null && was !== undefined && <del className={styles.text}>{cutValue(was) || EMPTY}</del>}
      {objectValueOf(row, key) !== undefined && <EqualNot role="img" aria-label="Differs from its workload" />}
      {loss && <TriangleAlert role="img" aria-label="Breaks a selector" />}
      {loss && isActive && <CellNote anchor={anchor} tone="error" texts={[loss]} />}
    </span>
  );
}

interface EditorProps {
  readonly field: MetadataField;
  readonly row: TableRow;
  readonly column: Heading;
  readonly value: string | null;
  /** Undefined until something is typed. */
  readonly draft: string | null | undefined;
  readonly onChange: (draft: string | null) => void;
}

/** A text area, since an input would drop the line breaks of an annotation. */
export function CellEditor({ field, row, column, value, draft = value, onChange }: EditorProps): ReactNode {
  const [area, noteId, { key }] = [useRef<HTMLTextAreaElement>(null), useId(), column];
  useLayoutEffect(() => {
    area.current?.focus();
    area.current?.select();
  }, []);
  const problem = draft === value ? undefined : problemOf(field, key, draft);
  const mayBreak = draft !== value && !problem && column.selectors > 0;
  const warnings = useSelectorWarnings(mayBreak ? editOf(field, [{ row, key, value: draft }]) : undefined);
  const texts = problem ? [problem] : warnings;
  return (
    <>
      <textarea
        ref={area}
        className={styles.editor}
        rows={Math.min(draft?.split("\n").length ?? 1, 8)}
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        aria-label={`${key} of ${rowName(row)}`}
        aria-invalid={problem !== undefined}
        aria-describedby={texts.length > 0 ? noteId : undefined}
        value={draft === "" ? EMPTY : (draft ?? "")}
        onChange={({ target }) => onChange(target.value === EMPTY ? "" : target.value || null)}
      />
      {texts.length > 0 && <CellNote id={noteId} anchor={area} tone={problem ? "error" : "warning"} texts={texts} />}
    </>
  );
}

interface NoteProps {
  readonly id?: string;
  readonly tone: "error" | "warning";
  readonly texts: readonly string[];
}

/** Of a finding, the first sentence says enough here. The rest is about the rule. */
export function Warnings({ id, tone, texts }: NoteProps): ReactNode {
  const isForecast = tone === "warning";
  const lines = new Set(isForecast ? texts.slice(0, MAX_NAMED).map((text) => text.replace(/\. .*/s, ".")) : texts);
  return (
    <div id={id} role="alert">
      <Callout tone={tone} title={isForecast && "With this edit"}>
        {Array.from(lines, (text) => (
          <p key={text}>
            <Prose text={text} />
          </p>
        ))}
        {texts.length > MAX_NAMED && <p>… and {count(texts.length - MAX_NAMED, "more finding")}.</p>}
      </Callout>
    </div>
  );
}

/** A real trigger would close the note, and take Escape from the editor. */
const STAYS_OPEN = { isOpen: true, shouldSkipAnimation: true, open() {}, close() {} };

/** Outside the grid, which would clip it. */
function CellNote({ anchor, ...note }: NoteProps & { readonly anchor: RefObject<Element | null> }): ReactNode {
  const [main, setMain] = useState<Element | null>();
  useLayoutEffect(() => setMain(document.querySelector("main")), []);
  return (
    main && (
      <TooltipTriggerStateContext value={STAYS_OPEN}>
        <Tooltip
          triggerRef={anchor}
          placement="bottom start"
          offset={4}
          className={styles.note}
          UNSTABLE_portalContainer={main}
        >
          <Warnings {...note} />
        </Tooltip>
      </TooltipTriggerStateContext>
    )
  );
}
