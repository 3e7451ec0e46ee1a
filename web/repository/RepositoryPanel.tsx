import { type ReactNode, useMemo, useState } from "react";
import { count } from "#core/findings/index.ts";
import type { PackedRepository } from "#core/share/index.ts";
import { withRemedy } from "../common/remedy.ts";
import { notifyFailure } from "../state/notices.ts";
import { openDialog } from "../state/view.ts";
import { updateInput, useInput } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { Input, Select } from "../ui/fields.tsx";
import type { ReleaseOverview } from "../worker/repository/worker.ts";
import { addArchives, inChartsOf, openAsManifests } from "./open-repository.ts";
import { ReleaseList } from "./ReleaseList.tsx";
import styles from "./repository.module.css";
import { TaskProgress } from "./TaskProgress.tsx";
import { useRepositoryTask } from "./use-repository-task.ts";

/** Fewer releases are in view without scrolling, and need no filter. */
const MANY_RELEASES = 10;

/** What the Manifests region shows of a repository: its releases, of which the preview reviews one. */
export function RepositoryPanel(): ReactNode {
  const repository = useInput("repository", (input) => input.repository);
  return repository && <Releases key={repository.name} repository={repository} />;
}

function Releases({ repository }: { readonly repository: PackedRepository }): ReactNode {
  const { result, error, progress, isPending } = useRepositoryTask("list");
  const [filter, setFilter] = useState("");
  const releases = result?.releases ?? [];
  const hasFilter = releases.length > MANY_RELEASES;
  const failed = (what: string) => (cause: unknown) => notifyFailure(what, cause);
  return (
    <div className={styles.panel}>
      <div className={styles.bar}>
        <FolderChoice repository={repository} />
        {hasFilter && (
          <Input
            type="search"
            aria-label="Filter the releases"
            placeholder="Filter"
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
          />
        )}
        <FileButton multiple onPick={(files) => addArchives(files).catch(failed("No chart was added"))}>
          Add charts
        </FileButton>
        <Button onPress={() => openDialog("export")}>Git patch…</Button>
      </div>
      <div className={styles.scroller} aria-busy={isPending}>
        {result?.findings.map((finding) => (
          <Callout key={finding.message} flush tone={finding.severity} text={withRemedy(finding.message, finding)} />
        ))}
        <MissingCharts releases={releases} />
        <ReleaseList releases={releases} filter={hasFilter ? filter : ""} isStale={isPending || error !== undefined} />
      </div>
      <div className={styles.footer}>
        {isPending ? <TaskProgress verb="Checking" progress={progress} /> : <span>{error ?? result?.summary}</span>}
        <Button variant="link" onPress={() => openAsManifests(repository).catch(failed("Nothing was opened"))}>
          Open as plain files
        </Button>
      </div>
    </div>
  );
}

function MissingCharts({ releases }: { readonly releases: readonly ReleaseOverview[] }): ReactNode {
  const commands = [...new Set(releases.flatMap(({ pull }) => pull ?? []))];
  if (commands.length === 0) return null;
  const copy = (
    <CopyButton size="small" text={`${commands.join("\n")}\n`}>
      Copy the helm commands
    </CopyButton>
  );
  return (
    <Callout flush tone="note" actions={copy}>
      The page fetches no charts. Download {count(commands.length, "missing chart")}, and drop the archives here.
    </Callout>
  );
}

/** As `--releases` does, it narrows the search to one folder, such as a cluster's. */
function FolderChoice({ repository }: { readonly repository: PackedRepository }): ReactNode {
  const { name, path, files } = repository;
  const options = useMemo(() => {
    const paths = files.map((file) => file.path);
    const isInChart = inChartsOf(paths);
    const folders = paths
      .filter((file) => /\.ya?ml$/.test(file) && !file.startsWith(".") && !isInChart(file))
      .flatMap((file) => file.split("/").map((_, depth, steps) => steps.slice(0, depth).join("/")));
    return [...new Set(["", path, ...folders])].sort().map((value) => ({ value, label: `${name}/${value}` }));
  }, [name, path, files]);
  const choose = (next: string): void => updateInput("repository", { repository: { ...repository, path: next } });
  return <Select label="Folder with the releases" options={options} value={path} onChange={choose} />;
}
