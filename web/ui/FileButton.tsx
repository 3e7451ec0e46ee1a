import { type ReactNode, useRef } from "react";
import { FileTrigger } from "react-aria-components";
import { Button, type ButtonProps } from "./Button.tsx";

interface FileButtonProps extends Omit<ButtonProps, "onPress"> {
  readonly multiple?: boolean;
  readonly onPick: (files: File[]) => void;
}

export function FileButton({ multiple, onPick, ...rest }: FileButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  function pick(list: FileList | null): void {
    if (!list?.length) return;
    const files = [...list];
    // Else choosing the same file again, after rendering the chart again, would go unnoticed.
    if (input.current) input.current.value = "";
    onPick(files);
  }
  return (
    <FileTrigger ref={input} allowsMultiple={multiple} onSelect={pick}>
      <Button {...rest} />
    </FileTrigger>
  );
}
