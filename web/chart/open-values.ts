import type { SourceFile } from "#core/manifest/model.ts";
import { type Inputs, withUniqueNames } from "../common/workspace.ts";
import { replaceWorkspace } from "../state/replace.ts";
import { useView } from "../state/view.ts";

export function withValues(values: readonly SourceFile[]): Partial<Inputs> {
  return { values: withUniqueNames(values), unedited: undefined, isExample: false };
}

export function openValues(values: readonly SourceFile[], message: string): void {
  replaceWorkspace(withValues(values), message);
  useView.setState({ chartTab: "values" });
}
