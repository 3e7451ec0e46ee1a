import { ChevronDown } from "lucide-react";
import { type ReactNode, Suspense, useLayoutEffect, useState } from "react";
import { create } from "zustand";
import { usePreview } from "../engine/preview.ts";
import { notifyFailure } from "../state/notices.ts";
import { Button } from "./Button.tsx";
import { ErrorBoundary } from "./ErrorBoundary.tsx";

interface DeferredProps {
  readonly fallback?: ReactNode;
  /** Also waits for all that is not `last`. Monaco takes the main thread for a while. */
  readonly last?: boolean;
  readonly children: ReactNode;
}

const useAwaitedCount = create<number>(() => 0);

/** Holds back a lazy component until the first preview is in, so that its code does not compete with that. */
export function Deferred({ fallback, last, children }: DeferredProps): ReactNode {
  const [isDue, setDue] = useState(false);
  const hasPreview = usePreview(
    ({ checkedRevision, revision, status }) => checkedRevision > 0 || revision > 1 || status === "failed",
  );
  const isNext = useAwaitedCount((awaited) => !last || awaited === 0);
  if (!isDue && hasPreview && isNext) setDue(true);
  const standIn = last ? fallback : <Awaited>{fallback}</Awaited>;
  return isDue ? <Suspense fallback={standIn}>{children}</Suspense> : standIn;
}

function Awaited({ children }: { readonly children: ReactNode }): ReactNode {
  useLayoutEffect(() => {
    useAwaitedCount.setState((awaited) => awaited + 1, true);
    return () => useAwaitedCount.setState((awaited) => awaited - 1, true);
  }, []);
  return children;
}

/** Keeps a menu's room meanwhile. */
export function DeferredMenu({ label, children }: { readonly label: string; readonly children: ReactNode }): ReactNode {
  const placeholder = (
    <Button isDisabled>
      {label}
      <ChevronDown />
    </Button>
  );
  return (
    <ErrorBoundary
      what={`“${label}”`}
      onFailure={(error) => notifyFailure(`“${label}” stopped working, so reload the page`, error)}
    >
      <Deferred fallback={placeholder}>{children}</Deferred>
    </ErrorBoundary>
  );
}
