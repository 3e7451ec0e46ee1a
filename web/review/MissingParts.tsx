import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useShallow } from "zustand/shallow";
import { type MissingPart, missingParts, withoutMissing } from "../common/input.ts";
import { describeLinkGaps } from "../common/wording.ts";
import { openRelease, useRelease, useWorkspace } from "../state/workspace.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import styles from "./PreviewPane.module.css";

const NOT_KEPT: Record<MissingPart, string> = {
  manifests: "Your manifests were not kept after their tab was closed. Paste or open them again.",
  values: "Your values can hold passwords, so they were not kept after their tab was closed. Open them again.",
  against: "The deployed state was not kept after its tab was closed. Give it again under “Cluster”.",
  repository: "A repository can hold passwords, so it was not kept after its tab was closed. Open its folder again.",
  secrets: "These manifests came from a link, which lacked their secret values.",
  drafts: "The rules came from a link, which lacked the sender's unfinished rows.",
  edits: "The page was left before its last changes were saved, so this may be an earlier input.",
};

const DEPLOYED_VALUES = "The deployed chart's values are missing. Open them under “Cluster”.";

/** Says what the input came without, until that is given or the user does without it. */
export function MissingParts(): ReactNode {
  const parts = useWorkspace(useShallow(missingParts));
  const isFromLink = useRelease(({ missing }) => missing?.from === "link");
  const hasDeployed = useRelease(({ deployed }) => deployed !== undefined);
  function doWithout(part: MissingPart): void {
    const input = openRelease();
    if (input) useWorkspace.setState({ input: withoutMissing(input, [part]) });
  }
  return parts.map((part) =>
    part === "against" && hasDeployed ? (
      <div key={part} className={styles.edits}>
        <p>{DEPLOYED_VALUES}</p>
        <Button size="small" onPress={() => doWithout(part)}>
          They are the same as mine
        </Button>
      </div>
    ) : (
      <div key={part} className={styles.edits}>
        <p>{isFromLink ? describeLinkGaps([part]) : NOT_KEPT[part]}</p>
        <IconButton size="small" icon={X} label="Go on without" onPress={() => doWithout(part)} />
      </div>
    ),
  );
}
