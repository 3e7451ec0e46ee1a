import type { ReactNode } from "react";
import { restart } from "../engine/client.ts";
import { usePreview } from "../engine/preview.ts";
import { showRuleText } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { Prose } from "../ui/Prose.tsx";
import styles from "./PreviewPane.module.css";

export function Progress(): ReactNode {
  const isWorking = usePreview(({ status }) => status !== "ready" && status !== "failed");
  return isWorking && <div className={styles.progress} role="progressbar" aria-label="Updating the preview" />;
}

/** Why the preview is not that of the present text. */
export function Banners(): ReactNode {
  const failure = usePreview((preview) => preview.failure);
  const hadRules = usePreview((preview) => preview.rules.length > 0);
  const problem = usePreview((preview) => preview.problems[0]);
  return (
    <>
      {failure !== undefined && (
        <div className={styles.banner} role="alert">
          <Callout
            tone="error"
            title="The preview stopped working. Your manifests and rules are intact."
            actions={
              <Button size="small" onPress={restart}>
                Try again
              </Button>
            }
          >
            {failure}
          </Callout>
        </div>
      )}
      {problem && (
        <div className={styles.stale}>
          <Callout
            tone="error"
            title={`The rules have an error${hadRules ? ", so this is the last good preview" : ""}.`}
          >
            <Button variant="link" onPress={() => showRuleText(problem.line)}>
              Line {problem.line}
            </Button>
            : <Prose text={problem.message} />
          </Callout>
        </div>
      )}
    </>
  );
}
