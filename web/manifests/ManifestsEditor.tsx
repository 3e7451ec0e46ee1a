import { type ClipboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { Editor, type EditorHandle } from "../editor/Editor.tsx";
import { useCheckedQuery } from "../engine/use-query.ts";
import { useShowRequest } from "../state/view.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Select } from "../ui/fields.tsx";
import styles from "./manifests.module.css";
import { openPasted, PASTED } from "./open.ts";

const PLACEHOLDER = "Paste rendered manifests here, or drop files or a folder.";
const WHOLE_MANIFEST = /^["'\s]{0,8}apiVersion["']?:/m;

export function ManifestsEditor(): ReactNode {
  const editor = useRef<EditorHandle>(null);
  const files = useWorkspace((workspace) => workspace.files);
  const [chosen, setChosen] = useState<{ position: number; line?: number }>({ position: 0 });
  const position = chosen.position < files.length ? chosen.position : 0;
  const file = files[position] ?? { name: PASTED, text: "" };
  const markers = useCheckedQuery("review", "manifestMarkers", file.name).answer;

  useShowRequest("manifestLine", ({ file: name, line }) => {
    const found = files.findIndex((candidate) => candidate.name === name);
    if (found >= 0) setChosen({ position: found, line });
  });
  useEffect(() => {
    if (chosen.line !== undefined) editor.current?.showLine(chosen.line);
  }, [chosen]);

  function edit(text: string): void {
    useWorkspace.setState({ files: files.toSpliced(position, 1, { name: file.name, text }), isExample: false });
  }

  /** A paste that replaces everything goes round the editor: it keeps its line ends, and gets a way back. */
  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData.getData("text/plain");
    const replacesExample = useWorkspace.getState().isExample && WHOLE_MANIFEST.test(text);
    const replacesAll = files.length <= 1 && editor.current?.isAllSelected();
    const isSearch = event.target instanceof Element && event.target.closest(".find-widget");
    if (text === "" || isSearch || !(replacesExample || replacesAll)) return;
    event.preventDefault();
    event.stopPropagation();
    openPasted(text);
  }

  return (
    <div className={styles.editor} onPasteCapture={onPaste}>
      {files.length > 1 && (
        <Select
          label="File"
          className={styles.files}
          options={files.map(({ name }, index) => ({ value: `${index}`, label: name }))}
          value={`${position}`}
          onChange={(value) => setChosen({ position: Number(value) })}
        />
      )}
      <Editor
        ref={editor}
        label="Manifests as text"
        language="manifests"
        placeholder={PLACEHOLDER}
        text={file.text}
        onChange={edit}
        markers={markers}
      />
    </div>
  );
}
