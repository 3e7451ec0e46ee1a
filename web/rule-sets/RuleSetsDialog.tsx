import { CopyPlus, Download, Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { forgetEverything } from "../storage/autosave.ts";
import { type ListedRuleSet, listRuleSets, loadRuleSet } from "../storage/browser-storage.ts";
import { deleteRuleSet, renameRuleSet, restoreRuleSet, saveCopy, useOpenRuleSet } from "../storage/rule-sets.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { download } from "../ui/copy-and-download.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Input } from "../ui/fields.tsx";
import styles from "./RuleSetsDialog.module.css";
import { savedWhen } from "./saved-when.ts";

export function RuleSetsDialog({ onClose }: { readonly onClose: () => void }): ReactNode {
  // Read once, so that a row stays where it is when it is renamed or deleted.
  const [saved, setSaved] = useState(listRuleSets);
  const [isAsking, setAsking] = useState(false);
  const isSaved = useOpenRuleSet((open) => open.id !== null);

  function copy(): void {
    saveCopy();
    setSaved([...listRuleSets().filter(({ id }) => !saved.some((shown) => shown.id === id)), ...saved]);
  }

  const footer = (
    <>
      <span className={styles.question} aria-live="polite">
        {isAsking && "All rule sets, manifests and settings go, for good."}
      </span>
      {isAsking && <Button onPress={() => setAsking(false)}>Keep them</Button>}
      <Button icon={Trash2} onPress={isAsking ? forgetEverything : () => setAsking(true)}>
        {isAsking ? "Yes, forget" : "Forget everything"}
      </Button>
    </>
  );
  return (
    <Dialog title="Saved on this device" onClose={onClose} footer={footer}>
      <p>
        This browser saves your rules as you edit them, your manifests unless they hold Secret values, and a chart's
        values only if you tick that. None of it leaves this device.
      </p>
      {saved.length > 0 && (
        <ul className={styles.list} aria-label="Rule sets">
          {saved.map((ruleSet) => (
            <SavedRow key={ruleSet.id} ruleSet={ruleSet} />
          ))}
        </ul>
      )}
      <div>
        <Button icon={CopyPlus} onPress={copy}>
          {isSaved ? "Save a copy of the open rules" : "Save the open rules"}
        </Button>
      </div>
    </Dialog>
  );
}

function SavedRow({ ruleSet }: { readonly ruleSet: ListedRuleSet }): ReactNode {
  const [name, setName] = useState(ruleSet.name);
  const [isTaken, setTaken] = useState(false);
  const [deleted, setDeleted] = useState<ListedRuleSet>();
  const isOpen = useOpenRuleSet((open) => open.id === ruleSet.id);
  const latest = (): ListedRuleSet => loadRuleSet(ruleSet.id) ?? ruleSet;

  function rename(text: string): void {
    setName(text);
    setTaken(!renameRuleSet(ruleSet.id, text.trim() || ruleSet.name));
  }

  function toggle(): void {
    setDeleted(deleted ? undefined : latest());
    if (deleted) setName(restoreRuleSet(deleted));
    else deleteRuleSet(ruleSet.id);
  }

  return (
    <li>
      <Input
        aria-label="Name"
        aria-invalid={isTaken}
        disabled={!!deleted}
        value={name}
        onChange={(event) => rename(event.target.value)}
      />
      <span aria-live="polite">
        {deleted ? "Deleted" : isTaken ? "Another has this name" : isOpen ? "Open now" : savedWhen(ruleSet)}
      </span>
      <IconButton icon={Download} label={`Download ${name}`} onPress={() => download(`${name}.yaml`, latest().rules)} />
      <IconButton
        icon={deleted ? Undo2 : Trash2}
        label={`${deleted ? "Restore" : "Delete"} ${name}`}
        onPress={toggle}
      />
    </li>
  );
}
