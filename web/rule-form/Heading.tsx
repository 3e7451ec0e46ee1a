import { ArrowDown, ArrowUp, CopyPlus, Ellipsis, GripVertical, Trash2 } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import type { Layer, Rule } from "#core/rules/index.ts";
import { partLabel } from "../common/wording.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Checkbox, Input } from "../ui/fields.tsx";
import { Menu, MenuItem, MenuSeparator } from "../ui/Menu.tsx";
import { duplicateAt, move, removeAt } from "./actions.ts";
import { dragSource } from "./drag.ts";
import { type Position, rename, setEnabled, stepFrom } from "./edits/structure.ts";
import { focusTaken, useFocusPart } from "./focus.ts";
import styles from "./Heading.module.css";
import { Problem } from "./Row.tsx";
import { currentRuleSet, edit, ruleSetOf } from "./rule-text.ts";
import { rowName, useDraft } from "./use-draft.ts";

interface HeadingProps {
  readonly part: Layer | Rule;
  readonly at: Position;
  /** Items for the top of the menu. */
  readonly menu?: ReactNode;
  readonly children?: ReactNode;
}

/** What layers and rules have in common: a grip, a switch, a name and a menu. */
export function Heading({ part, at, menu, children }: HeadingProps): ReactNode {
  const noun = at.rule === undefined ? "layer" : "rule";
  const name = useDraft(rowName("name", `${at.rule ?? at.layer}`), part.title ?? "", (text) => rename(part, text));
  const grip = useRef<HTMLButtonElement>(null);
  const nameField = useRef<HTMLInputElement>(null);

  const focus = useFocusPart(at);
  useEffect(() => {
    if (focus === undefined) return;
    const card = grip.current?.closest("fieldset");
    if (focus === "card") card?.focus();
    if (focus === "grip") grip.current?.focus();
    if (focus === "name") nameField.current?.focus();
    if (focus === "name") nameField.current?.select();
    card?.scrollIntoView({ block: "nearest" });
    focusTaken();
  }, [focus]);

  function onGripKey(event: KeyboardEvent): void {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const to = stepFrom(currentRuleSet().layers, at, event.key === "ArrowUp" ? -1 : 1);
    if (to) move(at, to);
  }

  return (
    <>
      <div className={styles.heading}>
        <button
          type="button"
          ref={grip}
          className={styles.grip}
          aria-label={`Move ${noun} with the up and down keys`}
          title="Drag, or press the up and down keys"
          draggable
          onKeyDown={onGripKey}
          {...dragSource(at)}
        >
          <GripVertical />
        </button>
        <Checkbox
          aria-label={`Apply ${noun}`}
          checked={part.enabled}
          onChange={(enabled) => edit(() => setEnabled(part, enabled))}
        />
        <Input
          ref={nameField}
          className={styles.name}
          aria-label={`Name of ${noun}`}
          placeholder={
            part.title === undefined ? partLabel(at.rule === undefined ? "Layer" : "Rule", part.name) : undefined
          }
          value={name.fields}
          onChange={(event) => name.change(event.target.value)}
        />
        {children}
        <Menu label={`More for this ${noun}`} icon={Ellipsis} iconOnly size="small">
          {menu}
          {menu && <MenuSeparator />}
          <MoveItem at={at} step={-1} />
          <MoveItem at={at} step={1} />
          <MenuItem icon={CopyPlus} onAction={() => duplicateAt(at)}>
            Duplicate
          </MenuItem>
          <MenuItem icon={Trash2} onAction={() => removeAt(at)}>
            Delete
          </MenuItem>
        </Menu>
      </div>
      <Problem text={name.problem} />
    </>
  );
}

function MoveItem({ at, step }: { readonly at: Position; readonly step: -1 | 1 }): ReactNode {
  const to = stepFrom(ruleSetOf(useWorkspace((workspace) => workspace.rules)).layers, at, step);
  return (
    <MenuItem icon={step < 0 ? ArrowUp : ArrowDown} isDisabled={!to} onAction={() => to && move(at, to)}>
      {step < 0 ? "Move up" : "Move down"}
    </MenuItem>
  );
}
