import { ask } from "../engine/client.ts";
import { notify } from "../state/notices.ts";
import { useWorkspace } from "../state/workspace.ts";
import { copyText } from "../ui/transfer.ts";
import { isLocal, linkBase } from "./base.ts";
import { payloadOf } from "./payload.ts";

/** Copies a link to the rules, without the manifests. */
export async function copyShareLink(): Promise<void> {
  const base = linkBase();
  if (!(await copyText(ask("share", "shareLink", payloadOf(useWorkspace.getState()), base, false)))) return;
  const reach = isLocal(base) ? " It is a local link: whoever gets it needs kubestamp running." : "";
  notify({ topic: "copied link", message: `Copied a link to the rules, without the manifests.${reach}` });
}
