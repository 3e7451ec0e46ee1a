/** Whether keys and pastes aimed at an element are text for it. */
export function isTextField(element: Element): boolean {
  return element.closest("input:not([type=checkbox], [type=radio]), textarea, select, .monaco-editor") !== null;
}

export function isInOverlay(element: Element): boolean {
  return element.closest("[role=dialog], [role=menu]") !== null;
}

/** A field's text, with other text in the place of its selection. */
export function replaceSelection(
  { value, selectionStart, selectionEnd }: HTMLInputElement | HTMLTextAreaElement,
  text: string,
): string {
  return value.slice(0, selectionStart ?? 0) + text + value.slice(selectionEnd ?? 0);
}
