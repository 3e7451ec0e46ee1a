import { type ReactNode, useId } from "react";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Input } from "../ui/fields.tsx";
import { Segmented } from "../ui/Segmented.tsx";
import { DeployedState } from "./DeployedState.tsx";
import styles from "./settings.module.css";

const APPLIERS = [
  { value: "client", label: "kubectl or Argo CD" },
  { value: "server", label: "Helm, Flux or server-side apply" },
] as const;

export function SettingsDialog({ onClose }: { readonly onClose: () => void }): ReactNode {
  const namespace = useWorkspace((workspace) => workspace.namespace);
  const serverSide = useWorkspace((workspace) => workspace.serverSide);
  const id = useId();
  const done = (
    <Button variant="primary" onPress={onClose}>
      Done
    </Button>
  );
  return (
    <Dialog title="How this reaches the cluster" onClose={onClose} footer={done}>
      <div className={styles.setting}>
        <label htmlFor={id}>Release namespace</label>
        <p>
          Stands in for objects that name no namespace, as with <code>helm -n</code>. It is never written.
        </p>
        <Input
          id={id}
          mono
          placeholder="none"
          value={namespace}
          onChange={(event) => useWorkspace.setState({ namespace: event.target.value.trim() })}
        />
      </div>
      <div className={styles.setting}>
        <h3>Who applies</h3>
        <p>Client-side apply keeps a copy of each object in an annotation, which large CRDs do not fit into.</p>
        <Segmented
          label="Who applies"
          options={APPLIERS}
          value={serverSide ? "server" : "client"}
          onChange={(value) => useWorkspace.setState({ serverSide: value === "server" })}
        />
      </div>
      <DeployedState />
    </Dialog>
  );
}
