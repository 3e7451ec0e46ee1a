import { Redo2, Undo2 } from "lucide-react";
import { lazy, type ReactNode } from "react";
import { usePreferences } from "../state/preferences.ts";
import { redo, undo, useRuleHistory } from "../state/rule-history.ts";
import { showPane } from "../state/view.ts";
import { useOpenRuleSet } from "../storage/rule-sets.ts";
import { IconButton } from "../ui/Button.tsx";
import { Deferred, DeferredMenu } from "../ui/Deferred.tsx";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { Pane } from "../ui/Pane.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import styles from "./RulesPane.module.css";

const RuleForm = lazy(async () => ({ default: (await import("../rule-form/RuleForm.tsx")).RuleForm }));
const AddRuleMenu = lazy(async () => ({ default: (await import("../rule-form/AddRuleMenu.tsx")).AddRuleMenu }));
const RulesEditor = lazy(async () => ({ default: (await import("./RulesEditor.tsx")).RulesEditor }));

const VIEWS = { form: "Form", yaml: "YAML" };

export function RulesPane({ foldable }: { readonly foldable?: boolean }): ReactNode {
  const rulesAs = usePreferences((preferences) => preferences.rulesAs);
  const name = useOpenRuleSet((open) => open.name);
  const status = (
    <span className={styles.name} title={`The open rule set: ${name}`}>
      {name}
    </span>
  );
  return (
    <Pane name="rules" title="Rules" foldable={foldable} status={status} tools={<Tools />}>
      <ErrorBoundary key={rulesAs} what={rulesAs === "form" ? "The form" : "The editor"}>
        <Deferred last={rulesAs === "yaml"}>
          {rulesAs === "form" ? (
            <div className={styles.form}>
              <RuleForm />
            </div>
          ) : (
            <RulesEditor />
          )}
        </Deferred>
      </ErrorBoundary>
    </Pane>
  );
}

function Tools(): ReactNode {
  const rulesAs = usePreferences((preferences) => preferences.rulesAs);
  const canUndo = useRuleHistory(({ past }) => past.length > 0);
  const canRedo = useRuleHistory(({ future }) => future.length > 0);
  function switchTo(view: "form" | "yaml"): void {
    usePreferences.setState({ rulesAs: view });
    showPane("rules");
  }
  return (
    <>
      <span className={styles.history}>
        <IconButton icon={Undo2} label="Undo rule change" isDisabled={!canUndo} onPress={undo} />
        <IconButton icon={Redo2} label="Redo rule change" isDisabled={!canRedo} onPress={redo} />
      </span>
      <Segmented label="Edit rules as" options={VIEWS} value={rulesAs} onChange={switchTo} />
      <DeferredMenu label="Add rule">
        <AddRuleMenu />
      </DeferredMenu>
    </>
  );
}
