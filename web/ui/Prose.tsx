import { createElement, Fragment, type ReactNode } from "react";

/** One of the engine's sentences, with the text in `backticks` set as code. Nothing else is markup. */
export function Prose({ text }: { readonly text: string }): ReactNode {
  const parts = text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? createElement("code", null, part) : part));
  return createElement(Fragment, null, ...parts);
}
