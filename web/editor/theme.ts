import type { editor } from "monaco-editor/editor";

/** Monaco takes only hex colours, so the page's tokens are resolved for it. */
export function themeFromPage(theme: "light" | "dark"): editor.IStandaloneThemeData {
  const text = colourOf("--text");
  const muted = colourOf("--text-muted");
  const key = colourOf("--code-key");
  return {
    base: theme === "dark" ? "vs-dark" : "vs",
    inherit: false,
    rules: [
      { token: "", foreground: text },
      { token: "type", foreground: key },
      { token: "action", foreground: colourOf("--accent") },
      { token: "comment", foreground: muted },
    ],
    colors: {
      "editor.background": colourOf("--surface"),
      "editor.foreground": text,
      "editor.lineHighlightBackground": colourOf("--surface-muted"),
      "editor.placeholder.foreground": muted,
      "editorLineNumber.foreground": muted,
      "editorLineNumber.dimmedForeground": muted,
      ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, text])),
      "editorLineNumber.activeForeground": text,
      "editorWidget.background": colourOf("--surface"),
      "editorSuggestWidget.selectedBackground": colourOf("--accent-soft"),
      "editorSuggestWidget.selectedForeground": text,
      "editorSuggestWidget.selectedIconForeground": text,
      "editorSuggestWidget.highlightForeground": colourOf("--accent"),
      "editorSuggestWidget.focusHighlightForeground": colourOf("--accent"),
      "editorError.foreground": colourOf("--error"),
      "editorWarning.foreground": colourOf("--warning"),
      "diffEditor.insertedLineBackground": colourOf("--success-soft"),
      "diffEditor.insertedTextBackground": `${colourOf("--success")}14`,
      "diffEditor.removedLineBackground": colourOf("--error-soft"),
      "diffEditor.removedTextBackground": `${colourOf("--error")}14`,
      "diffEditorOverview.insertedForeground": colourOf("--success"),
      "diffEditorOverview.removedForeground": colourOf("--error"),
    },
  };
}

function colourOf(token: string): string {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(${token})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}`;
}
