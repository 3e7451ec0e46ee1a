import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { dismiss, type Notice, topicOf, useNotices } from "../state/notices.ts";
import { Button } from "../ui/Button.tsx";
import { Prose } from "../ui/Prose.tsx";
import { TONE_ICONS } from "../ui/tone.ts";
import styles from "./Notices.module.css";

const SHOWN_MS = 6_000;
const SHOWN_WITH_ACTION_MS = 20_000;

export function Notices(): ReactNode {
  const notices = useNotices();
  return (
    // The data attribute keeps notices within reach while a dialog is open.
    <aside className={styles.notices} aria-label="Notices" aria-live="polite" data-react-aria-top-layer="true">
      {notices.map((notice) => (
        <Toast key={topicOf(notice)} notice={notice} />
      ))}
    </aside>
  );
}

function Toast({ notice }: { readonly notice: Notice }): ReactNode {
  const { message, tone = "note", action } = notice;
  const element = useRef<HTMLDivElement>(null);
  const Icon = TONE_ICONS[tone];

  useEffect(() => {
    if (notice.sticky || notice.tone === "error") return;
    const expire = (): void => {
      if (!element.current?.matches(":hover, :focus-within")) dismiss(topicOf(notice));
    };
    const timer = setInterval(expire, notice.action ? SHOWN_WITH_ACTION_MS : SHOWN_MS);
    return () => clearInterval(timer);
  }, [notice]);

  const close = (): void => dismiss(topicOf(notice));
  function act(): void {
    close();
    action?.run();
  }

  return (
    <div ref={element} className={styles.toast} data-tone={tone} role={tone === "error" ? "alert" : undefined}>
      <Icon />
      <p>
        <Prose text={message} />
      </p>
      {action && (
        <Button size="small" onPress={act}>
          {action.label}
        </Button>
      )}
      <Button size="small" variant="quiet" icon={X} aria-label="Dismiss" onPress={close} />
    </div>
  );
}
