import { create } from "zustand";
import type { SourceFile } from "#core/manifest/model.ts";
import { notify } from "./notices.ts";
import { resetReview } from "./review.ts";
import { setRules } from "./rule-history.ts";
import { useWorkspace, type Workspace } from "./workspace.ts";

/** The user's own manifests that were last replaced. They stay within reach after the notice has gone. */
export const useReplacedFiles = create<readonly SourceFile[]>(() => []);

/**
 * Puts other rules, manifests or settings in place, with a notice that offers the way back.
 * `onBack` lets the caller restore state of its own along with it.
 */
export function replaceWorkspace(parts: Partial<Workspace>, message: string, onBack?: () => void): void {
  const next = parts.files ? { isExample: false, ...parts } : parts;
  const before = Object.fromEntries(Object.entries(useWorkspace.getState()).filter(([key]) => key in next));
  put(next);
  const run = (): void => {
    put(before);
    onBack?.();
  };
  notify({ topic: "replaced", message, action: { label: "Undo", run } });
}

export function restoreFiles(): void {
  put({ files: useReplacedFiles.getState(), isExample: false });
}

function put({ rules, ...rest }: Partial<Workspace>): void {
  const { files, isExample } = useWorkspace.getState();
  if (rest.files === useReplacedFiles.getState()) useReplacedFiles.setState([], true);
  if (rest.files && rest.files !== files && !isExample && files.some((file) => file.text !== "")) {
    useReplacedFiles.setState(files, true);
  }
  if (rest.files) resetReview();
  useWorkspace.setState(rest);
  if (rules !== undefined) setRules(rules);
}
