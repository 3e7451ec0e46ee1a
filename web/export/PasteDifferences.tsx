import type { ReactNode } from "react";
import { count } from "#core/findings/index.ts";
import { useQuery } from "../engine/use-query.ts";
import { Callout } from "../ui/Callout.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { openForValues } from "./ChartNeeded.tsx";
import { Disclosure } from "./Disclosure.tsx";

/** Says whether the values are verified for the manifests that the user pasted before opening their chart. */
export function PasteDifferences(): ReactNode {
  const lines = useQuery("chart", "differencesFromPaste").answer;
  if (!lines) return null;
  if (lines.length === 0) return <Callout tone="success">The chart renders the same objects as you pasted.</Callout>;
  const addValues = (
    <FileButton multiple onPick={(files) => openForValues({ files, folders: [] })}>
      Open my values file
    </FileButton>
  );
  return (
    <Callout tone="warning" title="The chart's render differs from your paste" actions={addValues}>
      <p>These values are verified for the chart's render. Check its version, the release and your own values.</p>
      <Disclosure lines={lines.map((text) => ({ text }))}>{count(lines.length, "difference")}</Disclosure>
    </Callout>
  );
}
