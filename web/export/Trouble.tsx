import type { ReactNode } from "react";
import { count } from "#core/findings/words.ts";
import { isStale, usePreview } from "../engine/preview.ts";
import { useCheckedQuery } from "../engine/use-query.ts";
import { Callout } from "../ui/Callout.tsx";
import { Prose } from "../ui/Prose.tsx";

/** Says when an export would not be what the user takes it for. The dialog hides the findings that say so too. */
export function Trouble(): ReactNode {
  const stale = usePreview(isStale);
  const { answer } = useCheckedQuery("export", "trouble");
  if (stale) {
    return (
      <Callout flush tone="warning" title="The rules have a problem">
        This export comes from the last rules that had none.
      </Callout>
    );
  }
  if (!answer) return null;
  const title = answer.isFatal ? "This export is incomplete" : `The preview has ${count(answer.errors, "error")}`;
  return (
    <Callout flush tone="error" title={title}>
      <Prose text={answer.message} />
    </Callout>
  );
}
