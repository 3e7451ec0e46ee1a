import { WrapText } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { code, enumerate } from "#core/findings/index.ts";
import { isCommaList } from "#core/kinds/index.ts";
import type { MetadataField } from "#core/rules/index.ts";
import { notify, notifyFailure } from "../state/notices.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { replaceSelection } from "../ui/event-targets.ts";
import { Select, TextArea } from "../ui/fields.tsx";
import { Completion } from "./Completion.tsx";
import {
  type OperationFields,
  operationFields,
  ROW_TYPES,
  type RowKind,
  removeOperation,
  writeRow,
} from "./edits/operations.ts";
import { addOperations, readPasted } from "./edits/paste.ts";
import { useKeySuggestions } from "./key-suggestions.ts";
import styles from "./pickers.module.css";
import { Problem, Row } from "./Row.tsx";
import { Lookup, TemplateExample, Variables } from "./TemplateFields.tsx";
import { rowName, useDraft } from "./use-draft.ts";
import type { RuleRowProps } from "./use-rows.ts";

const KINDS = (Object.keys(ROW_TYPES) as RowKind[]).map((value) => ({ value, label: ROW_TYPES[value].label }));

const PLACEHOLDERS = { text: "value", items: "value", key: "old key", template: "${namespace}-${name}" };

export function OperationRow({ rule, field, row }: RuleRowProps & { readonly field: MetadataField }): ReactNode {
  const saved = rule[field][row.index];
  const draft = useDraft(rowName(field, saved && `=${saved.key}`), operationFields(saved), (typed) =>
    writeRow(rule, field, row.index, typed),
  );
  const { key, kind, argument, map = [] } = draft.fields;
  const { input } = ROW_TYPES[kind];
  const suggestions = useKeySuggestions(field);
  const [wantsLines, setWantsLines] = useState<boolean>();
  const keyField = useRef<HTMLInputElement>(null);
  const valueField = useRef<HTMLInputElement>(null);
  const linesField = useRef<HTMLTextAreaElement>(null);
  const takesText = input === "text" || input === "template";
  const hasLines = argument?.includes("\n") ?? false;
  const inLines = takesText && (hasLines || wantsLines);
  const change = (parts: Partial<OperationFields>): void => draft.change({ ...draft.fields, ...parts });
  const setArgument = (text: string): void => change({ argument: text });

  /** A new row for a known comma-separated list appends, and so keeps the items that are there. */
  function withKey(fields: OperationFields, into = field): OperationFields {
    const isFreshList = !saved && fields.kind === "set" && into === "annotations" && isCommaList(fields.key.trim());
    return isFreshList ? { ...fields, kind: "append" } : fields;
  }

  /** A tool's docs give whole lines, so that is what people paste. */
  function pasteEntries(event: ClipboardEvent<HTMLInputElement>): void {
    const { selectionStart, selectionEnd } = event.currentTarget;
    if (selectionStart !== 0 || selectionEnd !== key.length) return;
    try {
      const { entries, leftOut } = readPasted(event.clipboardData.getData("text/plain"), field);
      if (entries.length === 0) return;
      event.preventDefault();
      const rows = entries.map((entry) => ({
        ...entry,
        fields: withKey(operationFields(entry.operation), entry.field),
      }));
      if (rows[0]?.field === field && rows.length === 1) draft.change(rows[0].fields);
      else {
        const added = rows.map(({ fields, ...entry }) => ({
          ...entry,
          operation: ROW_TYPES[fields.kind].toOperation(fields.key, fields),
        }));
        if (!draft.discard(() => addOperations(rule, added))) return;
        if (!saved && entries.every((entry) => entry.field !== field)) row.onRemoved();
      }
      if (leftOut.length > 0) {
        notify({ message: `Pasted the labels and annotations, and left out ${enumerate(leftOut.map(code))}.` });
      }
    } catch (error) {
      event.preventDefault();
      notifyFailure("Nothing was pasted", error);
    }
  }

  /** No key holds an equals sign, so `team=shop` can be typed as it is for kubectl. */
  function goToValue(event: KeyboardEvent<HTMLInputElement>): void {
    const picksSuggestion = event.currentTarget.hasAttribute("aria-activedescendant");
    const endsKey = event.key === "=" || (event.key === "Enter" && !picksSuggestion && !event.nativeEvent.isComposing);
    if (!endsKey || event.ctrlKey || event.metaKey || key === "" || !valueField.current) return;
    event.preventDefault();
    valueField.current.focus();
  }

  /** A one-line field would join the lines. */
  function keepLines(event: ClipboardEvent<HTMLInputElement>): void {
    const text = event.clipboardData.getData("text/plain").replaceAll("\r\n", "\n");
    if (!takesText || !text.trim().includes("\n")) return;
    event.preventDefault();
    setArgument(replaceSelection(event.currentTarget, text));
    setWantsLines(true);
  }

  /** At the caret, in the key if that has the focus. What is left to fill in is selected. */
  function insertVariable(text: string): void {
    const isInKey = document.activeElement === keyField.current;
    const target = isInKey ? keyField.current : (linesField.current ?? valueField.current);
    if (!target) return;
    const start = target.selectionStart ?? 0;
    flushSync(() => change({ [isInKey ? "key" : "argument"]: replaceSelection(target, text) }));
    target.focus();
    const [from, to] = text.includes("[") ? [text.indexOf("[") + 1, text.indexOf("]")] : [text.length, text.length];
    target.setSelectionRange(start + from, start + to);
  }

  function remove(): void {
    if (draft.discard(saved && (() => removeOperation(rule, field, saved)))) row.onRemoved();
  }

  const useEmpty = input === "text" && key.trim() !== "" && argument === undefined && (
    <Button variant="link" onPress={() => setArgument("")}>
      Use the empty text
    </Button>
  );

  return (
    <Row
      title={field === "labels" ? "Label" : "Annotation"}
      onRemove={remove}
      problem={<Problem text={draft.problem}>{useEmpty}</Problem>}
    >
      <Completion
        ref={keyField}
        label="Key"
        placeholder="key"
        autoFocus={row.isAdded}
        value={key}
        onChange={(text) => draft.change(withKey({ ...draft.fields, key: text }))}
        onPaste={pasteEntries}
        onKeyDown={goToValue}
        suggestions={suggestions.keys}
      />
      <div className={styles.operation}>
        <Select
          label="Operation"
          options={KINDS.filter(({ value }) => value !== "append" || field === "annotations" || kind === value)}
          value={kind}
          onChange={(chosen) => change({ kind: chosen })}
        />
        {input !== "nothing" && !inLines && (
          <Completion
            ref={valueField}
            label={input === "key" ? "From key" : "Value"}
            placeholder={argument === "" && input === "text" ? "(empty)" : PLACEHOLDERS[input]}
            autoFocus={wantsLines === false}
            value={argument ?? ""}
            onChange={setArgument}
            onPaste={keepLines}
            suggestions={
              input === "key" ? suggestions.keys : input === "template" ? [] : suggestions.valuesOf(key.trim())
            }
          />
        )}
        {takesText && field === "annotations" && (
          <IconButton
            icon={WrapText}
            size="small"
            label={inLines ? "One line" : "Several lines"}
            isDisabled={hasLines}
            onPress={() => setWantsLines(!inLines)}
          />
        )}
      </div>
      {inLines && (
        <TextArea
          mono
          ref={linesField}
          aria-label="Value"
          rows={Math.min(12, (argument ?? "").split("\n").length + 1)}
          autoFocus={wantsLines}
          value={argument ?? ""}
          onFocus={() => setWantsLines(true)}
          onChange={(event) => setArgument(event.target.value)}
        />
      )}
      {input === "text" && `${key}${argument}`.includes("${") && (
        <p className={styles.hint}>
          A plain value is set as it is typed.{" "}
          <Button variant="link" onPress={() => change({ kind: kind === "set" ? "template" : "defaultTemplate" })}>
            Make it a template
          </Button>
        </p>
      )}
      {input === "template" && (
        <>
          <Variables rule={rule} onInsert={insertVariable} />
          <Lookup rows={map} onChange={(rows) => change({ map: rows })} />
          {!draft.problem && <TemplateExample rule={rule} field={field} index={row.index} />}
        </>
      )}
    </Row>
  );
}
