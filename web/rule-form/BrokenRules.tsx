import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { RuleProblem } from "#core/rules/index.ts";
import { undo, useRuleHistory } from "../state/rule-history.ts";
import { showRuleText } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { Prose } from "../ui/Prose.tsx";
import styles from "./RuleForm.module.css";

const MAX_SHOWN = 10;

export function BrokenRules({ problems }: { readonly problems: readonly RuleProblem[] }): ReactNode {
  const canUndo = useRuleHistory((history) => history.past.length > 0);
  const actions = canUndo && (
    <Button icon={Undo2} onPress={undo}>
      Undo the last change
    </Button>
  );
  return (
    <Callout tone="error" title="The form cannot show these rules until they are fixed" actions={actions}>
      <ul className={styles.problems}>
        {problems.slice(0, MAX_SHOWN).map(({ line, column, message }) => (
          <li key={`${line} ${column} ${message}`}>
            <Button variant="link" onPress={() => showRuleText(line)}>
              Line {line}
            </Button>
            : <Prose text={message} />
          </li>
        ))}
        {problems.length > MAX_SHOWN && <li>… and {problems.length - MAX_SHOWN} more.</li>}
      </ul>
    </Callout>
  );
}
