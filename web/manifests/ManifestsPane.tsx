import { Eraser, FolderOpen, History } from "lucide-react";
import { lazy, type ReactNode } from "react";
import { count } from "#core/findings/words.ts";
import { usePreview } from "../engine/preview.ts";
import { replaceWorkspace, restoreFiles, useReplacedFiles } from "../state/replace.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { Chip } from "../ui/Chip.tsx";
import { CodeBlock } from "../ui/Code.tsx";
import { Deferred } from "../ui/Deferred.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { Pane } from "../ui/Pane.tsx";
import { pickFolder } from "./folders.ts";
import styles from "./manifests.module.css";
import { openFiles, openManifests } from "./open.ts";

const ManifestsEditor = lazy(async () => ({ default: (await import("./ManifestsEditor.tsx")).ManifestsEditor }));

export function ManifestsPane({ foldable }: { readonly foldable?: boolean }): ReactNode {
  return (
    <Pane name="manifests" title="Manifests" foldable={foldable} status={<Contents />} tools={<Tools />}>
      <NamespaceOffer />
      <Deferred last fallback={<FirstLines />}>
        <ManifestsEditor />
      </Deferred>
    </Pane>
  );
}

function Contents(): ReactNode {
  const inventory = usePreview((preview) => preview.inventory);
  if (!inventory) return null;
  const { objects, chart } = inventory;
  const badge = chart && `${chart.name} ${chart.version ?? ""}`.trim();
  return (
    <>
      <span className={badge ? styles.expendable : undefined}>{count(objects.length, "object")}</span>
      {badge && (
        <span className={styles.badge} title={`Helm chart ${badge}`}>
          <Chip tone="accent">{badge}</Chip>
        </span>
      )}
    </>
  );
}

function Tools(): ReactNode {
  const isEmpty = useWorkspace(({ files }) => files.every((file) => file.text === ""));
  const canRestore = useReplacedFiles((files) => files.length > 0);
  return (
    <>
      <span className={styles.icons}>
        {canRestore && <IconButton icon={History} label="Bring back the previous manifests" onPress={restoreFiles} />}
        <IconButton
          icon={Eraser}
          label="Clear"
          isDisabled={isEmpty}
          onPress={() => replaceWorkspace({ files: [] }, "Cleared the manifests.")}
        />
        <IconButton icon={FolderOpen} label="Open a folder" onPress={() => pickFolder(openFiles)} />
      </span>
      <FileButton multiple onOpen={openManifests}>
        Open files
      </FileButton>
    </>
  );
}

function NamespaceOffer(): ReactNode {
  const offered = usePreview((preview) => preview.inventory?.releaseNamespace);
  const namespace = useWorkspace((workspace) => workspace.namespace);
  if (!offered || offered === namespace) return null;
  return (
    <Callout tone="accent" flush>
      This release is in the namespace <code>{offered}</code>.{" "}
      <Button variant="link" onPress={() => useWorkspace.setState({ namespace: offered })}>
        Use it as the release namespace
      </Button>
    </Callout>
  );
}

/** Stands in for the editor while that loads. */
function FirstLines(): ReactNode {
  const text = useWorkspace(({ files }) => files[0]?.text.slice(0, 4_000));
  return text && <CodeBlock label="The start of the manifests" text={text.split("\n", 50).join("\n")} />;
}
