import { type ReactNode, useState } from "react";
import type { Route } from "#core/export/model.ts";
import { ask } from "../engine/client.ts";
import { useQuery } from "../engine/use-query.ts";
import { Callout } from "../ui/Callout.tsx";
import { CodeBlock } from "../ui/Code.tsx";
import { Input, Select } from "../ui/fields.tsx";
import { Prose } from "../ui/Prose.tsx";
import { type Option, Segmented } from "../ui/Segmented.tsx";
import type { Scope } from "./queries.ts";
import styles from "./Sheet.module.css";
import { Section, Sheet, Usage, Waiting } from "./Sheet.tsx";
import { useEvidence, useExport } from "./state.ts";

const SCOPES: readonly Option<Scope>[] = [
  { value: "all", label: "Every change" },
  { value: "rest", label: "Only what values miss" },
];

const TITLES: Record<Route, string> = {
  kustomize: "A Component of targeted patches",
  flux: "A HelmRelease with values and patches",
  argocd: "An Application, with kustomize for what values miss",
  "post-renderer": "A script for Helm 3 and a plugin for Helm 4",
};

export function RouteTab({ route }: { readonly route: Route }): ReactNode {
  const { scope, repo, ownValues } = useExport();
  const options = { route, scope, repo, ownValues: ownValues?.text, evidence: useEvidence() };
  const { answer, error, isPending } = useQuery("export", "route", options);
  const [chosenPath, choosePath] = useState<string>();
  if (!answer) return <Waiting error={error} />;

  const { files, folder, notes, steps } = answer;
  const file = files.find(({ path }) => path === chosenPath) ?? files[0];
  const isFolder = files.length > 1 || route === "kustomize";
  const paths = files.map(({ path }) => ({ value: path, label: path }));
  return (
    <Sheet
      code={
        <>
          <div className={styles.bar}>
            {files.length > 1 ? (
              <Select label="File" options={paths} value={file.path} onChange={choosePath} />
            ) : (
              <code>{file.path}</code>
            )}
          </div>
          <CodeBlock key={file.path} label={file.path} text={file.text} />
        </>
      }
      copy={file.text}
      fileName={isFolder ? `${folder}.zip` : file.path}
      content={isFolder ? () => ask("export", "zip", options) : undefined}
      isPending={isPending}
    >
      <Section title={TITLES[route]}>
        <div className={styles.row}>
          <Segmented
            label={route === "post-renderer" ? "What it covers" : "What the patches cover"}
            options={SCOPES}
            value={scope ?? answer.scope}
            onChange={(next) => useExport.setState({ scope: next })}
          />
        </div>
      </Section>
      {notes.map(({ severity, message }) => (
        <Callout key={message} tone={severity}>
          <Prose text={message} />
        </Callout>
      ))}
      {answer.takesRepo && (
        // biome-ignore lint/a11y/noLabelWithoutControl: Input is the control
        <label className={styles.step}>
          The chart's repository
          <Input
            mono
            value={repo}
            placeholder="https://… or oci://…"
            onChange={(event) => useExport.setState({ repo: event.target.value })}
          />
        </label>
      )}
      <Usage steps={steps} />
    </Sheet>
  );
}
