import { describeLeftOut } from "../common/wording.ts";
import { queryWorker } from "../engine/client.ts";
import { notify } from "../state/notices.ts";
import { useWorkspace } from "../state/workspace.ts";
import { copyText } from "../ui/copy-and-download.ts";
import { isLocal, linkBase } from "./link-base.ts";
import { payloadOf, RULES_ALONE } from "./payload.ts";

/** Copies a link to the rules, without the manifests. */
export async function copyShareLink(): Promise<void> {
  const base = linkBase();
  const payload = payloadOf(useWorkspace.getState(), RULES_ALONE);
  if (!(await copyText(queryWorker("share", "shareLink", payload, base).then(({ link }) => link)))) return;
  const missing = ["the manifests", describeLeftOut(payload.leftOut ?? [], "the")].filter(Boolean).join(" or ");
  const reach = isLocal(base) ? " It is a local link: whoever gets it needs kubestamp running." : "";
  notify({ topic: "copied link", message: `Copied a link to the rules, without ${missing}.${reach}` });
  if (await queryWorker("share", "rulesHoldSecrets", payload.rules)) {
    const message = "A rule may hold a secret value, and the link holds it as written. Take out any real value first.";
    notify({ tone: "warning", sticky: true, message });
  }
}
