import { History } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { useSnapshots } from "../state/replace.ts";
import { IconButton } from "../ui/Button.tsx";
import { bringBack } from "./bring-back.ts";

const SnapshotsMenu = lazy(async () => ({ default: (await import("./SnapshotsMenu.tsx")).SnapshotsMenu }));

/** The way back to inputs that were replaced. It stays after the notice has gone, and after a reload. */
export function BringBack(): ReactNode {
  const [latest, older] = useSnapshots();
  if (!latest) return null;
  return (
    <>
      <IconButton icon={History} label="Bring back the previous manifests" onPress={() => bringBack(latest)} />
      <Suspense>{older && <SnapshotsMenu />}</Suspense>
    </>
  );
}
