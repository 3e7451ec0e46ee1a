import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { LinkPayload } from "#core/share/link.ts";
import { isStale, usePreview } from "../engine/preview.ts";
import { useQuery } from "../engine/use-query.ts";
import { openDialog } from "../state/view.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Checkbox, Input } from "../ui/fields.tsx";
import { Prose } from "../ui/Prose.tsx";
import { download } from "../ui/transfer.ts";
import { isLocal, linkBase } from "./base.ts";
import { payloadOf } from "./payload.ts";
import styles from "./ShareDialog.module.css";

/** Chat tools start to cut or refuse a message at about this length. */
const LONGEST_FOR_CHAT = 2_000;
/** Chromium does not open a longer address. */
const LONGEST_FOR_BROWSER = 2 * 1024 * 1024;

export function ShareDialog({ onClose }: { readonly onClose: () => void }): ReactNode {
  const workspace = useWorkspace();
  const [withManifests, setWithManifests] = useState(false);
  const payload = payloadOf(workspace);
  const base = linkBase();
  const { answer, error, isPending } = useQuery("share", "shareLink", payload, base, withManifests);
  const secrets = useQuery("share", "secretsFound").answer;
  const isBroken = usePreview(isStale);
  const link = (!isPending && answer) || "";

  const footer = (
    <>
      <Button variant="quiet" className={styles.first} onPress={() => openDialog("openLink")}>
        Open link…
      </Button>
      <Button icon={Download} onPress={() => download("rules.yaml", workspace.rules)}>
        Download rules
      </Button>
      <CopyButton variant="primary" text={link} isDisabled={link === ""}>
        Copy link
      </CopyButton>
    </>
  );
  return (
    <Dialog title="Share rules" onClose={onClose} footer={footer}>
      <p>
        <Prose text={contentsOf(payload)} /> All of it is in the link itself, so nothing is uploaded.
      </p>
      <div>
        <Checkbox checked={withManifests} disabled={workspace.files.length === 0} onChange={setWithManifests}>
          Include the manifests
        </Checkbox>
        <p className={styles.aside}>
          {secrets?.inManifests ? "Their Secret values are left out." : "Secret values are never included."} Whoever has
          the link can read the rest, such as ConfigMaps and environment variables.
        </p>
      </div>
      <div className={styles.link}>
        <Input
          mono
          readOnly
          aria-label="Link"
          placeholder={isPending ? "Making the link…" : undefined}
          value={link}
          onFocus={(event) => event.target.select()}
        />
        <span aria-live="polite">{link && `${link.length.toLocaleString("en")} characters`}</span>
      </div>
      {error && !isPending && (
        <Callout tone="error">
          <Prose text={error} />
        </Callout>
      )}
      {secrets?.inRules && (
        <Callout tone="warning" title="A rule writes a Secret's data">
          Rules go into the link as they are written. Take out any real value first.
        </Callout>
      )}
      {isBroken && <Callout tone="warning">The rules have a fault, and the link holds them with it.</Callout>}
      {link.length > LONGEST_FOR_CHAT && <TooLong link={link} />}
      {isLocal(base) && (
        <Callout tone="note" title="This is a local link">
          It leads to the machine of whoever opens it, so they need <code>kubestamp</code> running there. Or they paste
          it into “Open link” on any kubestamp page.
        </Callout>
      )}
    </Dialog>
  );
}

function TooLong({ link }: { readonly link: string }): ReactNode {
  const actions = (
    <Button size="small" icon={Download} onPress={() => download("kubestamp-link.txt", `${link}\n`)}>
      Download as a file
    </Button>
  );
  const where = link.length > LONGEST_FOR_BROWSER ? "a browser's address bar" : "some chat tools";
  return (
    <Callout tone="warning" title={`This link is too long for ${where}`} actions={actions}>
      Send it as a file. “Open link” takes that file.
    </Callout>
  );
}

function contentsOf({ namespace, firstInstall, serverSide }: LinkPayload): string {
  const parts = [
    "the rules with their comments",
    namespace && `the namespace \`${namespace}\``,
    firstInstall && "that this is a first install",
    serverSide && "that it is applied server-side",
  ];
  return `The link holds ${new Intl.ListFormat("en").format(parts.flatMap((part) => part || []))}.`;
}
