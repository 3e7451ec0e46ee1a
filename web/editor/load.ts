import { monaco } from "./monaco.ts";

export interface Loading {
  /** The model's changes are the loading's own, and not the user's. */
  readonly isWriting: boolean;
  readonly done: Promise<void>;
  finish(): void;
  cancel(): void;
}

/** A text of up to this length goes in at once. */
const MAX_WHOLE_LENGTH = 200_000;
/** Small, since the first piece shares its task with the paste, and all of them share the cores with the worker. */
const PIECE_LENGTH = 40_000;

/** Shows another text from its top. A long one goes in piece by piece, so that the page stays responsive. */
export function load(editor: monaco.editor.ICodeEditor, text: string): Loading {
  let loaded = text.length <= MAX_WHOLE_LENGTH ? text.length : pieceEnd(text, 0);

  function append(end: number): void {
    const model = editor.getModel();
    if (!model || end === loaded) return;
    loading.isWriting = true;
    const range = monaco.Range.fromPositions(model.getFullModelRange().getEndPosition());
    model.applyEdits([{ range, text: text.slice(loaded, end) }]);
    loading.isWriting = false;
    loaded = end;
  }

  async function appendPieces(): Promise<void> {
    while (loaded < text.length) {
      await new Promise((resolve) => setTimeout(resolve));
      append(pieceEnd(text, loaded));
    }
  }

  function cancel(): void {
    loaded = text.length;
  }

  editor.setValue(text.slice(0, loaded));
  editor.setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
  const loading = { isWriting: false, done: appendPieces(), finish: () => append(text.length), cancel };
  return loading;
}

function pieceEnd(text: string, start: number): number {
  return text.indexOf("\n", start + PIECE_LENGTH) + 1 || text.length;
}
