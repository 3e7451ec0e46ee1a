import { type KeyboardEvent, type ReactNode, useState } from "react";
import { messageOf } from "../state/notices.ts";
import { whileOpening } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { Callout } from "../ui/Callout.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { FileButton } from "../ui/FileButton.tsx";
import { TextArea } from "../ui/fields.tsx";
import { readFiles } from "../ui/read-files.ts";
import { openLink } from "./open-link.ts";

export function OpenLinkDialog({ onClose }: { readonly onClose: () => void }): ReactNode {
  const [link, setLink] = useState("");
  const [problem, setProblem] = useState<string>();

  const showProblem = (error: unknown): void => setProblem(messageOf(error));

  function open(text: string): void {
    whileOpening(openLink(text)).then(onClose, showProblem);
  }

  function onKey(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    open(link);
  }

  const footer = (
    <>
      <FileButton onPick={(files) => readFiles(files).then(([file]) => open(file?.text ?? ""), showProblem)}>
        From a file…
      </FileButton>
      <Button variant="primary" isDisabled={link.trim() === ""} onPress={() => open(link)}>
        Open
      </Button>
    </>
  );
  return (
    <Dialog title="Open link" onClose={onClose} footer={footer}>
      <p>
        Paste a share link, whichever address it starts with. It is read here, and that address is not contacted. Your
        own rules stay under “Rule sets”.
      </p>
      <TextArea
        mono
        autoFocus
        rows={4}
        aria-label="Link"
        aria-invalid={problem !== undefined}
        placeholder="https://…/#v1=…"
        value={link}
        onKeyDown={onKey}
        onChange={(event) => {
          setLink(event.target.value);
          setProblem(undefined);
        }}
      />
      {problem && (
        <div role="alert">
          <Callout tone="error" text={problem} />
        </div>
      )}
    </Dialog>
  );
}
