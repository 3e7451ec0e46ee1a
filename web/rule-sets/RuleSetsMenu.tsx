import { Check, FilePlus, FileText, Link, Settings2 } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { openDialog } from "../state/view.ts";
import { type ListedRuleSet, listRuleSets } from "../storage/browser-storage.ts";
import { NEW_RULE_SET, openRules, openSaved, useOpenRuleSet } from "../storage/rule-sets.ts";
import { Menu, MenuItem, MenuSection, MenuSeparator } from "../ui/Menu.tsx";
import { savedWhen } from "./saved-when.ts";

const RuleSetsDialog = lazy(async () => ({ default: (await import("./RuleSetsDialog.tsx")).RuleSetsDialog }));

export function RuleSetsMenu(): ReactNode {
  const openId = useOpenRuleSet((open) => open.id);
  const [saved, setSaved] = useState<readonly ListedRuleSet[]>([]);
  const [isManaging, setManaging] = useState(false);
  return (
    <>
      <Menu label="Rule sets" onOpenChange={() => setSaved(listRuleSets())}>
        <MenuItem icon={FilePlus} onAction={() => openRules(NEW_RULE_SET, "Started an empty rule set.")}>
          New rule set
        </MenuItem>
        <MenuItem icon={Link} onAction={() => openDialog("openLink")}>
          Open link…
        </MenuItem>
        <MenuItem icon={Settings2} onAction={() => setManaging(true)}>
          Name, copy or forget…
        </MenuItem>
        <MenuSeparator />
        <MenuSection title="Saved on this device">
          {saved.length === 0 && <MenuItem isDisabled>None yet. Rules are saved as you edit them.</MenuItem>}
          {saved.map((ruleSet) => (
            <MenuItem
              key={ruleSet.id}
              icon={ruleSet.id === openId ? Check : FileText}
              description={`${ruleSet.id === openId ? "Open now. " : ""}${savedWhen(ruleSet)}`}
              onAction={() => openSaved(ruleSet)}
            >
              {ruleSet.name}
            </MenuItem>
          ))}
        </MenuSection>
      </Menu>
      <Suspense>{isManaging && <RuleSetsDialog onClose={() => setManaging(false)} />}</Suspense>
    </>
  );
}
