import type { ClipboardEvent, DragEvent, ReactNode } from "react";
import { count } from "#core/findings/words.ts";
import type { SourceFile } from "#core/manifest/model.ts";
import { useQuery } from "../engine/use-query.ts";
import { droppedFiles } from "../manifests/folders.ts";
import { notifyFailure } from "../state/notices.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Chip } from "../ui/Chip.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { TextArea } from "../ui/fields.tsx";
import { readFiles } from "../ui/read-files.ts";
import { TONE_ICONS } from "../ui/tone.ts";
import styles from "./settings.module.css";

const NAME = "deployed.yaml";
/** A text area stalls on more. */
const LONGEST_SHOWN = 100_000;

function setDeployed(against: readonly SourceFile[]): void {
  useWorkspace.setState({ against, firstInstall: false });
}

function onPaste(event: ClipboardEvent): void {
  const text = event.clipboardData.getData("text/plain");
  if (text.length <= LONGEST_SHOWN) return;
  event.preventDefault();
  setDeployed([{ name: NAME, text }]);
}

function onDrop({ dataTransfer }: DragEvent): void {
  if (!dataTransfer.types.includes("Files")) return;
  droppedFiles(dataTransfer)
    .then(readFiles)
    .then(setDeployed, (error) => notifyFailure("Nothing was opened", error));
}

export function DeployedState(): ReactNode {
  const against = useWorkspace((workspace) => workspace.against);
  const firstInstall = useWorkspace((workspace) => workspace.firstInstall);
  const objects = useQuery("settings", "deployedCount").answer;
  const [first = { name: NAME, text: "" }] = against;
  const tone = objects ? "success" : "warning";
  return (
    <div className={styles.setting}>
      <h3>Deployed state</h3>
      <p>
        An upgrade is checked against the manifests as they came. If something else runs, paste it from{" "}
        <code>helm get manifest</code> or <code>kubectl get -o yaml</code>.
      </p>
      {against.length <= 1 && first.text.length <= LONGEST_SHOWN ? (
        <TextArea
          mono
          rows={6}
          wrap="off"
          aria-label="Deployed state"
          value={first.text}
          onChange={({ target: { value } }) => setDeployed(value === "" ? [] : [{ name: first.name, text: value }])}
          onPaste={onPaste}
          onDrop={onDrop}
        />
      ) : (
        <code>{against.length === 1 ? first.name : count(against.length, "file")}</code>
      )}
      <div className={styles.row}>
        <FileButton multiple size="small" onOpen={setDeployed}>
          Open files
        </FileButton>
        {against.length > 0 && (
          <Button size="small" onPress={() => replaceWorkspace({ against: [] }, "Cleared the deployed state.")}>
            Clear
          </Button>
        )}
        {firstInstall && <Chip>Not used for a first install</Chip>}
        {!firstInstall && against.length > 0 && objects !== undefined && (
          <Chip tone={tone} icon={TONE_ICONS[tone]}>
            {count(objects, "deployed object")}
          </Chip>
        )}
      </div>
    </div>
  );
}
