import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { FileLine } from "../common/marker.ts";
import { shortPlace } from "../common/wording.ts";
import { Editor, type EditorHandle } from "../editor/Editor.tsx";
import { usePreview } from "../engine/preview.ts";
import { useQuery } from "../engine/use-query.ts";
import { useShowRequest } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Select } from "../ui/fields.tsx";
import styles from "./chart.module.css";

const GROUPS = {
  defaults: { label: "The chart's default values", language: "manifests", none: "This chart has no values.yaml" },
  templates: { label: "Template", language: "template", none: "This chart has no templates" },
} as const;

/** One of the chart's own files, read-only. */
export function ChartFiles({ group }: { readonly group: keyof typeof GROUPS }): ReactNode {
  const listed = useQuery("chart", "fileNames").answer?.[group];
  const [chosen, setChosen] = useState<{ file: string; line?: number }>();
  const [chain, setChain] = useState<readonly FileLine[]>([]);
  useShowRequest("templateLine", (line) => {
    setChain([line, ...line.includedFrom]);
    setChosen(line);
  });

  const name = chosen?.file ?? listed?.find((file) => !/\/(_[^/]*|NOTES\.txt)$/.test(file)) ?? listed?.[0];
  if (!listed) return null;
  if (name === undefined) return <EmptyState title={GROUPS[group].none} />;
  // A subchart's files also go by its alias.
  const names = listed.includes(name) ? listed : [name, ...listed];
  return (
    <>
      {(names.length > 1 || group === "templates") && (
        <div className={styles.bar}>
          <Select
            label="File of the chart"
            options={names.map((file) => ({ value: file, label: file.slice(file.indexOf("/") + 1) }))}
            value={name}
            onChange={(file) => {
              setChain([]);
              setChosen({ file });
            }}
          />
        </div>
      )}
      {chain.length > 1 && (
        <ol className={styles.chain} aria-label="The line, and the lines that include it">
          {chain.map((place, index) => (
            <li key={index}>
              {index > 0 && "from "}
              <Button variant="link" onPress={() => setChosen({ ...place })}>
                {shortPlace(place)}
              </Button>
            </li>
          ))}
        </ol>
      )}
      <FileText group={group} name={name} place={chosen} />
    </>
  );
}

interface FileTextProps {
  readonly group: keyof typeof GROUPS;
  readonly name: string;
  readonly place: { readonly file: string; readonly line?: number } | undefined;
}

function FileText({ group, name, place }: FileTextProps): ReactNode {
  const editor = useRef<EditorHandle>(null);
  const { answer, error } = useQuery("chart", "file", name);
  const problem = usePreview((preview) => preview.chart?.problem);
  const shown = answer?.name;
  const markers = useMemo(() => {
    const { inTemplate, reason = "" } = problem ?? {};
    return inTemplate && inTemplate.file === shown
      ? [{ severity: "error" as const, line: inTemplate.line, message: reason }]
      : [];
  }, [problem, shown]);
  useEffect(() => {
    if (place?.line !== undefined && place.file === shown) editor.current?.showLine(place.line);
  }, [place, shown]);

  if (error) return <EmptyState title="This file cannot be shown">{error}</EmptyState>;
  const { label, language } = GROUPS[group];
  return <Editor ref={editor} label={label} language={language} text={answer?.text ?? ""} markers={markers} />;
}
