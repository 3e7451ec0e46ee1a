import type { LinkPayload } from "#core/share/link.ts";
import type { Workspace } from "../state/workspace.ts";

/** What goes into every link. */
export function payloadOf({ rules, namespace, firstInstall, serverSide }: Workspace): LinkPayload {
  return { rules, namespace, firstInstall, serverSide };
}
