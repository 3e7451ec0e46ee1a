import type { ReactNode } from "react";
import { Callout } from "../ui/Callout.tsx";
import { Prose } from "../ui/Prose.tsx";

/** Where the user's own helm may do otherwise than the page did. */
export function ChartWarnings({ warnings = [] }: { readonly warnings: readonly string[] | undefined }): ReactNode {
  return warnings.map((warning) => (
    <Callout key={warning} tone="warning">
      <Prose text={warning} />
    </Callout>
  ));
}
