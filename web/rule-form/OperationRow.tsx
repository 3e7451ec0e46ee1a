import { WrapText } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { isCommaList } from "#core/kinds/well-known.ts";
import type { MetadataField, Operation, Rule } from "#core/rules/model.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Select, TextArea } from "../ui/fields.tsx";
import type { Option } from "../ui/Segmented.tsx";
import { Completion } from "./Completion.tsx";
import { operationFields, readPair, removeOperation, writeOperation } from "./edits/operations.ts";
import styles from "./pickers.module.css";
import { Problem, Row } from "./Row.tsx";
import { edit } from "./rule-text.ts";
import { useDraft } from "./use-draft.ts";
import type { ListRow } from "./use-rows.ts";
import { useVocabulary } from "./vocabulary.ts";

const OPERATIONS: readonly Option<Operation["op"]>[] = [
  { value: "set", label: "set" },
  { value: "default", label: "if absent" },
  { value: "append", label: "append" },
  { value: "copyFrom", label: "copy from" },
  { value: "renameFrom", label: "rename from" },
  { value: "remove", label: "remove" },
];

interface OperationRowProps {
  readonly rule: Rule;
  readonly field: MetadataField;
  readonly row: ListRow;
  readonly onRemoved: () => void;
}

export function OperationRow({ rule, field, row, onRemoved }: OperationRowProps): ReactNode {
  const saved = rule[field][row.index];
  const draft = useDraft(operationFields(saved), (typed) => writeOperation(rule, field, row.index, typed), !saved);
  const { key, op, argument } = draft.fields;
  const vocabulary = useVocabulary(field);
  const [wantsLines, setWantsLines] = useState<boolean>();
  const valueField = useRef<HTMLInputElement>(null);
  const title = field === "labels" ? "Label" : "Annotation";
  const takesKey = op === "copyFrom" || op === "renameFrom";
  const takesText = op === "set" || op === "default";
  const hasLines = argument?.includes("\n") ?? false;
  const setArgument = (text: string): void => draft.change({ key, op, argument: text });

  function setKey(text: string, value = argument): void {
    const isFreshList = !saved && op === "set" && field === "annotations" && isCommaList(text.trim());
    draft.change({ key: text, op: isFreshList ? "append" : op, argument: value });
  }

  /** A tool's docs give the whole line, so that is what people paste. */
  function splitPair(event: ClipboardEvent<HTMLInputElement>): void {
    const pair = readPair(event.clipboardData.getData("text/plain"));
    if (!pair || key !== "") return;
    event.preventDefault();
    setKey(pair.key, pair.value);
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
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    setArgument(value.slice(0, selectionStart ?? 0) + text + value.slice(selectionEnd ?? 0));
    setWantsLines(true);
  }

  function remove(): void {
    if (!saved || edit(() => removeOperation(rule, field, saved))) onRemoved();
  }

  const useEmpty = takesText && key.trim() !== "" && argument === undefined && (
    <Button variant="link" onPress={() => setArgument("")}>
      Use the empty text
    </Button>
  );
  const inLines = takesText && (hasLines || wantsLines);

  return (
    <Row title={title} onRemove={remove} problem={<Problem text={draft.problem}>{useEmpty}</Problem>}>
      <Completion
        label="Key"
        placeholder="key"
        autoFocus={row.isAdded}
        value={key}
        onChange={setKey}
        onPaste={splitPair}
        onKeyDown={goToValue}
        suggestions={vocabulary.keys}
      />
      <div className={styles.operation}>
        <Select
          label="Operation"
          options={OPERATIONS.filter(({ value }) => value !== "append" || field === "annotations" || op === value)}
          value={op}
          onChange={(chosen) => draft.change({ key, op: chosen, argument })}
        />
        {op !== "remove" && !inLines && (
          <Completion
            ref={valueField}
            label={takesKey ? "From key" : "Value"}
            placeholder={takesKey ? "old key" : argument === "" && takesText ? "(empty)" : "value"}
            autoFocus={wantsLines === false}
            value={argument ?? ""}
            onChange={setArgument}
            onPaste={keepLines}
            suggestions={takesKey ? vocabulary.keys : vocabulary.valuesOf(key.trim())}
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
          aria-label="Value"
          rows={Math.min(12, (argument ?? "").split("\n").length + 1)}
          autoFocus={wantsLines}
          value={argument ?? ""}
          onFocus={() => setWantsLines(true)}
          onChange={(event) => setArgument(event.target.value)}
        />
      )}
    </Row>
  );
}
