import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from "react-aria-components";
import { Button } from "./Button.tsx";
import styles from "./Dialog.module.css";

interface DialogProps {
  readonly title: string;
  readonly onClose: () => void;
  /** `normal` fits its padded content. The larger two have a fixed height, which the content lays out as a column. */
  readonly size?: "normal" | "wide" | "full";
  readonly footer?: ReactNode;
  readonly children: ReactNode;
}

/** Open for as long as it is mounted. */
export function Dialog({ title, onClose, size = "normal", footer, children }: DialogProps): ReactNode {
  return (
    <ModalOverlay isOpen isDismissable onOpenChange={onClose} className={styles.backdrop}>
      <Modal className={styles.modal} data-size={size}>
        <AriaDialog className={styles.dialog}>
          <div className={styles.header}>
            <Heading slot="title">{title}</Heading>
            <Button variant="quiet" icon={X} aria-label="Close" onPress={onClose} />
          </div>
          <div className={styles.body}>{children}</div>
          {footer && <DialogFooter>{footer}</DialogFooter>}
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

/** For content that brings its own footer, such as each tab of a dialog. */
export function DialogFooter({ children }: { readonly children: ReactNode }): ReactNode {
  return <div className={styles.footer}>{children}</div>;
}
