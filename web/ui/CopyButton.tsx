import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button, type ButtonProps } from "./Button.tsx";
import { copyText } from "./copy-and-download.ts";

interface CopyButtonProps extends Omit<ButtonProps, "onPress" | "icon"> {
  /** A function is called at the press, for text that is costly to make. */
  readonly text: string | (() => string | Promise<string>);
}

export function CopyButton({ text, children = "Copy", ...rest }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 1_500);
    return () => clearTimeout(timer);
  }, [copied]);

  const copy = async (): Promise<void> => setCopied(await copyText(typeof text === "string" ? text : text()));
  return (
    <Button {...rest} icon={copied ? Check : Copy} onPress={copy}>
      <span aria-live="polite">{copied ? "Copied" : children}</span>
    </Button>
  );
}
