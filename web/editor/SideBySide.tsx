import { type ReactNode, useEffect, useRef } from "react";
import { EDITOR_OPTIONS, monaco, setUpMonaco } from "./monaco.ts";

/** Two texts in Monaco's diff editor, scrolled to where they first differ. */
export function SideBySide({ before, after }: { readonly before: string; readonly after: string }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!host.current) return;
    setUpMonaco();
    const original = monaco.editor.createModel(before, "manifests");
    const modified = monaco.editor.createModel(after, "manifests");
    const editor = monaco.editor.createDiffEditor(host.current, {
      ...EDITOR_OPTIONS,
      readOnly: true,
      tabFocusMode: true,
      ignoreTrimWhitespace: false,
      renderGutterMenu: false,
      lineDecorationsWidth: 20,
    });
    const view = editor.createViewModel({ original, modified });
    editor.setModel(view);
    // The diff editor's own options for these labels are lost on the way.
    editor.getOriginalEditor().updateOptions({ ariaLabel: "Before" });
    editor.getModifiedEditor().updateOptions({ ariaLabel: "After" });
    editor.revealFirstDiff();
    return () => {
      for (const part of [editor, view, original, modified]) part.dispose();
    };
  }, [before, after]);
  return <div ref={host} className="monaco-host" />;
}
