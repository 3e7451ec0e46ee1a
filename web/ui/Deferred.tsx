import { ChevronDown } from "lucide-react";
import { type ReactNode, Suspense } from "react";
import { usePreview } from "../engine/preview.ts";
import { Button } from "./Button.tsx";

interface DeferredProps {
  readonly fallback?: ReactNode;
  readonly children: ReactNode;
}

/** Holds back a lazy component until the first preview is in, so that its code does not compete with that. */
export function Deferred({ fallback, children }: DeferredProps): ReactNode {
  const isDue = usePreview(
    ({ checkedRevision, revision, status }) => checkedRevision > 0 || revision > 1 || status === "failed",
  );
  return isDue ? <Suspense fallback={fallback}>{children}</Suspense> : fallback;
}

/** Keeps a menu's room meanwhile. */
export function DeferredMenu({ label, children }: { readonly label: string; readonly children: ReactNode }): ReactNode {
  const placeholder = (
    <Button isDisabled>
      {label}
      <ChevronDown />
    </Button>
  );
  return <Deferred fallback={placeholder}>{children}</Deferred>;
}
