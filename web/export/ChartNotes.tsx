import type { ReactNode } from "react";
import { ReleaseFields } from "../chart/ReleaseFields.tsx";
import { setsValues } from "../common/input.ts";
import { useInput } from "../state/workspace.ts";
import { Callout } from "../ui/Callout.tsx";
import type { ValuesAnswer } from "../worker/export/values-queries.ts";
import { PasteDifferences } from "./PasteDifferences.tsx";

/** What to know before the values of an open chart are taken away. */
export function ChartNotes({ answer }: { readonly answer: ValuesAnswer }): ReactNode {
  const hasPaste = useInput("chart", ({ pasted = [] }) => pasted.length > 0);
  const isNamed = useInput("chart", ({ release, namespace }) => release !== "" && namespace !== "");
  return (
    <>
      <PasteDifferences />
      {answer.isComputed && !isNamed && (
        <Callout tone="warning" title="Name the release and its namespace">
          The rules compute values, and these go into the file as plain text. While a field below is empty, they may be
          missing or hold Helm's placeholder.
        </Callout>
      )}
      {(answer.isComputed || hasPaste) && <ReleaseFields />}
      {answer.isOwnFile && (
        <Callout tone="accent">
          Your values file holds whatever you merged into it or typed. What follows is about the changes that are left.
        </Callout>
      )}
    </>
  );
}

/** Values are not saved or shared unless that is ticked, so they may be missing without the user's knowing. */
export function DefaultsNote(): ReactNode {
  const usesDefaults = useInput("chart", ({ values }) => !setsValues(values));
  return (
    usesDefaults && (
      <Callout tone="note">
        Your own values are missing, so this export is for the chart's defaults. If the release has any, drop the file
        here.
      </Callout>
    )
  );
}
