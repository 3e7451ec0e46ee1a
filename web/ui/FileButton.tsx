import { type ReactNode, useRef } from "react";
import { FileTrigger } from "react-aria-components";
import type { SourceFile } from "#core/manifest/model.ts";
import { notifyFailure } from "../state/notices.ts";
import { Button, type ButtonProps } from "./Button.tsx";
import { readFiles } from "./read-files.ts";

interface FileButtonProps extends Omit<ButtonProps, "onPress"> {
  readonly multiple?: boolean;
  /** Gets the decoded files. Those that cannot be read give a notice instead. */
  readonly onOpen: (files: SourceFile[]) => void;
}

export function FileButton({ multiple, onOpen, ...rest }: FileButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  function open(list: FileList | null): void {
    if (!list?.length) return;
    const files = [...list];
    // Else choosing the same file again, after rendering the chart anew, would go unnoticed.
    if (input.current) input.current.value = "";
    readFiles(files)
      .then(onOpen)
      .catch((error) => notifyFailure("Nothing was opened", error));
  }
  return (
    <FileTrigger ref={input} allowsMultiple={multiple} onSelect={open}>
      <Button {...rest} />
    </FileTrigger>
  );
}
