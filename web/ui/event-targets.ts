/** Whether keys and pastes aimed at an element are text for it. */
export function isTextField(element: Element): boolean {
  return element.closest("input:not([type=checkbox], [type=radio]), textarea, select, .monaco-editor") !== null;
}

export function isInOverlay(element: Element): boolean {
  return element.closest("[role=dialog], [role=menu]") !== null;
}
