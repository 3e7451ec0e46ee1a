import { count } from "#core/findings/words.ts";
import { queryWorker } from "../engine/client.ts";
import { hasObjects, usePreview } from "../engine/preview.ts";
import { notify } from "../state/notices.ts";
import { useWorkspace } from "../state/workspace.ts";
import { useOpenRuleSet } from "../storage/rule-sets.ts";
import { EXAMPLES } from "./examples.ts";

/**
 * An example's rules stay when the user opens manifests of their own. Those that match nothing there go, since they would
 * be warned of, and the user never wrote them.
 */
export function dropUnmatchedExampleRules(): void {
  usePreview.subscribe((preview, before) => {
    // The preview reports an engine that fails.
    if (preview.revision !== before.revision && hasObjects(preview)) dropUnmatched().catch(() => undefined);
  });
}

async function dropUnmatched(): Promise<void> {
  const workspace = useWorkspace.getState();
  const { id, example } = useOpenRuleSet.getState();
  const isUnedited = id === null && workspace.rules === EXAMPLES.find((each) => each.id === example)?.rules;
  if (!isUnedited || workspace.isExample || workspace.unedited) return;
  const unmatched = await queryWorker("form", "unmatchedRules");
  if (unmatched.length === 0) return;
  const { editRules } = await import("#core/rules/edit/edit.ts");
  if (useWorkspace.getState() !== workspace) return;
  const rules = editRules(
    workspace.rules,
    unmatched.toReversed().map((path) => ({ op: "remove", path })),
  );
  useOpenRuleSet.setState({ rules });
  useWorkspace.setState({ rules });
  notify({
    message: `Left out ${count(unmatched.length, "rule")} of the example that your manifests have no use for.`,
  });
}
