import { FileInput } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { SourceFile } from "#core/manifest/model.ts";
import { type ImportedRules, importKustomization } from "#core/rules/kustomize/import.ts";
import { messageOf, notifyFailure } from "../state/notices.ts";
import { offerUndo, setRules } from "../state/rule-history.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { Prose } from "../ui/Prose.tsx";
import { readFiles } from "../ui/read-files.ts";
import styles from "./RuleForm.module.css";

/** Offers to turn a kustomization that was pasted as rules into real rules, and says first what would be lost. */
export function ImportOffer(): ReactNode {
  const text = useWorkspace((workspace) => workspace.rules);
  const manifests = useWorkspace((workspace) => workspace.files);
  const [patchFiles, setPatchFiles] = useState<readonly SourceFile[]>([]);
  const result = useMemo(() => tryImport(text, [...patchFiles, ...manifests]), [text, patchFiles, manifests]);
  if (typeof result === "string") {
    return (
      <Callout tone="error" title="This is a kustomization, but it cannot be imported">
        <Prose text={result} />
      </Callout>
    );
  }

  const { rules, notes } = result;
  function accept(): void {
    setRules(rules);
    offerUndo("Imported the kustomization as rules.");
  }
  function addFiles(picked: File[]): void {
    readFiles(picked).then(
      (files) => setPatchFiles([...files, ...patchFiles]),
      (error) => notifyFailure("No patch file was added", error),
    );
  }
  const actions = (
    <>
      <Button size="small" icon={FileInput} onPress={accept}>
        Import as rules
      </Button>
      {notes.some(({ missingFile }) => missingFile) && (
        <FileButton size="small" multiple onPick={addFiles}>
          Add its patch files
        </FileButton>
      )}
    </>
  );
  return (
    <Callout
      tone="accent"
      title="This is a kustomization. Its labels, annotations and patches can become rules."
      actions={actions}
    >
      <ul className={styles.problems}>
        {notes.map(({ line, message }) => (
          <li key={`${line} ${message}`}>
            Line {line}: <Prose text={message} />
          </li>
        ))}
      </ul>
    </Callout>
  );
}

function tryImport(text: string, files: readonly SourceFile[]): ImportedRules | string {
  // A browser tells a chosen file's name, but not its folder.
  const readFile = (path: string): string | undefined => {
    const wanted = `/${path.replace(/^(\.\.?\/)+/, "")}`;
    const found = files.filter(({ name }) => `/${name}`.endsWith(wanted) || wanted.endsWith(`/${name}`));
    return found[0]?.text;
  };
  try {
    return importKustomization({ name: "kustomization.yaml", text }, readFile);
  } catch (error) {
    return messageOf(error);
  }
}
