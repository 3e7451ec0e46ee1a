import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { useSnapshots } from "../state/replace.ts";
import { Menu, MenuItem, MenuSection } from "../ui/Menu.tsx";
import { bringBack } from "./bring-back.ts";

export function SnapshotsMenu(): ReactNode {
  const snapshots = useSnapshots();
  return (
    <Menu label="Earlier inputs" icon={ChevronDown} iconOnly>
      <MenuSection title="Bring back">
        {snapshots.map((snapshot) => (
          <MenuItem
            key={snapshot.id}
            description={`Replaced ${new Date(snapshot.replacedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}`}
            onAction={() => bringBack(snapshot)}
          >
            {snapshot.label}
          </MenuItem>
        ))}
      </MenuSection>
    </Menu>
  );
}
