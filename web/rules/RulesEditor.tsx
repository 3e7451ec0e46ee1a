import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { Editor, type EditorHandle } from "../editor/Editor.tsx";
import { ruleKey } from "../engine/keys.ts";
import { usePreview } from "../engine/preview.ts";
import { useCheckedQuery } from "../engine/use-query.ts";
import { setRules } from "../state/rule-history.ts";
import { useShowRequest } from "../state/view.ts";
import { useWorkspace } from "../state/workspace.ts";
import { completeRuleFiles } from "./completion.ts";

const PLACEHOLDER = "version: 1\nrules:\n  - match: { kinds: [Deployment] }\n    labels:\n      team: platform";

export function RulesEditor(): ReactNode {
  const editor = useRef<EditorHandle>(null);
  const text = useWorkspace((workspace) => workspace.rules);
  const problems = usePreview((preview) => preview.problems);
  const blamed = useCheckedQuery("review", "ruleMarkers").answer;
  const markers = useMemo(
    () => (problems.length > 0 ? problems.map((problem) => ({ ...problem, severity: "error" as const })) : blamed),
    [problems, blamed],
  );

  useEffect(completeRuleFiles, []);

  useShowRequest("ruleLine", (line) => editor.current?.showLine(line));
  useShowRequest("rule", (address) => {
    const rule = usePreview.getState().rules.find((candidate) => ruleKey(candidate.address) === ruleKey(address));
    if (rule) editor.current?.showLine(rule.line);
  });

  return (
    <Editor
      ref={editor}
      label="Rules as YAML"
      language="yaml"
      placeholder={PLACEHOLDER}
      text={text}
      onChange={(typed) => setRules(typed, "typing")}
      markers={markers}
      followsEdits
    />
  );
}
