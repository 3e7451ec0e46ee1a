import { CopyPlus, Download, Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useState, useSyncExternalStore } from "react";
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
  const isSaved = useIsStored(useOpenRuleSet((open) => open.id));

  function copy(): void {
    saveCopy();
    setSaved([...listRuleSets().filter(({ id }) => !saved.some((shown) => shown.id === id)), ...saved]);
  }

  return (
    <Dialog title="Saved on this device" onClose={onClose} footer={<Forget />}>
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

/** The question takes the button's place and “Keep them” the focus, so that a second click or Enter confirms nothing. */
function Forget(): ReactNode {
  const [isAsking, setAsking] = useState<boolean>();
  if (!isAsking) {
    return (
      <Button className={styles.forget} icon={Trash2} autoFocus={isAsking === false} onPress={() => setAsking(true)}>
        Forget everything
      </Button>
    );
  }
  return (
    <div className={styles.question}>
      <span role="alert">All rule sets, manifests and settings go, for good.</span>
      <Button autoFocus onPress={() => setAsking(false)}>
        Keep them
      </Button>
      <Button icon={Trash2} onPress={forgetEverything}>
        Yes, forget
      </Button>
    </div>
  );
}

function subscribeToStorage(onChange: () => void): () => void {
  addEventListener("storage", onChange);
  const stop = useOpenRuleSet.subscribe(onChange);
  return () => {
    removeEventListener("storage", onChange);
    stop();
  };
}

/** Another tab may delete or restore a rule set while the dialog is open. */
function useIsStored(id: string | null): boolean {
  return useSyncExternalStore(subscribeToStorage, () => id !== null && loadRuleSet(id) !== undefined);
}

function SavedRow({ ruleSet }: { readonly ruleSet: ListedRuleSet }): ReactNode {
  const [name, setName] = useState(ruleSet.name);
  const [isTaken, setTaken] = useState(false);
  // As it was when this row was last used: what a refused name falls back on, and what is restored.
  const [known, setKnown] = useState(ruleSet);
  const deleted = !useIsStored(ruleSet.id);
  const isOpen = useOpenRuleSet((open) => open.id === ruleSet.id);
  const latest = (): ListedRuleSet => loadRuleSet(ruleSet.id) ?? known;

  function rename(text: string): void {
    setName(text);
    const isRenamed = renameRuleSet(ruleSet.id, text.trim() || known.name);
    // Each keystroke on the way to a taken name was stored.
    if (!isRenamed) renameRuleSet(ruleSet.id, known.name);
    setTaken(!isRenamed);
  }

  function toggle(): void {
    setKnown({ ...latest() });
    setTaken(false);
    if (deleted) setName(restoreRuleSet(known));
    else deleteRuleSet(ruleSet.id);
  }

  return (
    <li>
      <Input
        aria-label="Name"
        aria-invalid={isTaken}
        disabled={deleted}
        value={name}
        onFocus={() => setKnown(latest())}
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
