import type { ClipboardEvent, ReactNode } from "react";
import { replaceSelection } from "../ui/event-targets.ts";
import { Input, Select } from "../ui/fields.tsx";
import { Completion } from "./Completion.tsx";
import {
  allowedFromLines,
  type RequirementFields,
  removeRequirement,
  requirementFields,
  writeRequirement,
} from "./edits/requirements.ts";
import { useKeySuggestions } from "./key-suggestions.ts";
import styles from "./pickers.module.css";
import { Problem, Row } from "./Row.tsx";
import { rowName, useDraft } from "./use-draft.ts";
import type { RuleRowProps } from "./use-rows.ts";

const FIELDS = { labels: "label", annotations: "annotation" };
const TESTS = { oneOf: "is one of", present: "is present", absent: "is absent" };

export function RequirementRow({ rule, row }: RuleRowProps): ReactNode {
  const saved = rule.require[row.index];
  const draft = useDraft(
    rowName("require", saved && `${saved.field} ${saved.key}`),
    requirementFields(saved),
    (typed) => writeRequirement(rule, row.index, typed),
  );
  const { field, key, test, allowed } = draft.fields;
  const change = (parts: Partial<RequirementFields>): void => draft.change({ ...draft.fields, ...parts });
  const suggestions = useKeySuggestions(field);

  /** A one-line field would join the lines with spaces, into one value. */
  function pasteLines(event: ClipboardEvent<HTMLInputElement>): void {
    const text = event.clipboardData.getData("text/plain").trim();
    if (!/\n|^- /.test(text)) return;
    event.preventDefault();
    change({ allowed: replaceSelection(event.currentTarget, allowedFromLines(text)) });
  }

  function remove(): void {
    if (draft.discard(saved && (() => removeRequirement(rule, saved)))) row.onRemoved();
  }

  return (
    <Row title="Require" label="Requirement" onRemove={remove} problem={<Problem text={draft.problem} />}>
      <div className={styles.operation}>
        <Select label="Field" options={FIELDS} value={field} onChange={(chosen) => change({ field: chosen })} />
        <Completion
          label="Key"
          placeholder="key"
          autoFocus={row.isAdded}
          value={key}
          onChange={(text) => change({ key: text })}
          suggestions={suggestions.keys}
        />
      </div>
      <div className={styles.operation}>
        <Select label="Test" options={TESTS} value={test} onChange={(chosen) => change({ test: chosen })} />
        {test === "oneOf" && (
          <Input
            mono
            className={styles.wide}
            aria-label="Allowed values"
            placeholder="shop, platform, cc-*"
            value={allowed}
            onPaste={pasteLines}
            onChange={(event) => change({ allowed: event.target.value })}
          />
        )}
      </div>
    </Row>
  );
}
