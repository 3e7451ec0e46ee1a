import { lazy, type ReactNode, Suspense, useEffect, useMemo, useRef } from "react";
import { ruleKey } from "../common/keys.ts";
import { Editor, type EditorHandle } from "../editor/Editor.tsx";
import { usePreview } from "../engine/preview.ts";
import { useCheckedQuery } from "../engine/use-query.ts";
import { setRules } from "../state/rule-history.ts";
import { useShowRequest } from "../state/view.ts";
import { useWorkspace } from "../state/workspace.ts";
import { completeRuleFiles } from "./completion.ts";
import styles from "./RulesPane.module.css";

const ImportOffer = lazy(async () => ({ default: (await import("../rule-form/ImportOffer.tsx")).ImportOffer }));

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
    <>
      {problems[0]?.isKustomization && (
        <div className={styles.offer}>
          <Suspense>
            <ImportOffer />
          </Suspense>
        </div>
      )}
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
    </>
  );
}
