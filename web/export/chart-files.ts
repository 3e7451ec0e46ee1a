import type { SourceFile } from "#core/manifest/model.ts";
import { ask } from "../engine/client.ts";
import { useWorkspace } from "../state/workspace.ts";
import { useExport } from "./state.ts";

export async function takeProfile({ text }: SourceFile): Promise<void> {
  await ask("export", "checkProfile", text);
  useWorkspace.setState({ profile: text });
}

/** Keeps the chart's values.yaml only if a probe can be made from it. */
export async function takeChartValues({ text }: SourceFile): Promise<void> {
  await ask("export", "probe", text);
  useExport.setState({ chartValues: text, verified: undefined });
}

/** For a file that was dropped beside the boxes. Profiles are JSON, and values files hardly ever are. */
export function takeChartFile(file: SourceFile): Promise<void> {
  return /^\s*\{\s*"/.test(file.text) ? takeProfile(file) : takeChartValues(file);
}
