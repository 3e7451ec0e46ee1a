import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { DialogTrigger } from "react-aria-components";
import { RECIPES } from "#core/rules/recipes.ts";
import { toJson } from "#core/value/json.ts";
import { usePreferences } from "../state/preferences.ts";
import { showPane } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { MenuItem, MenuSection } from "../ui/Menu.tsx";
import { addLayer, addRule, BLANK_RULES } from "./actions.ts";
import { PickerPopover } from "./PickerPopover.tsx";
import { SearchMenu } from "./SearchMenu.tsx";

interface Entry {
  readonly topic: string;
  readonly title: string;
  readonly sentence?: string;
  /** Found by the search, but not shown. */
  readonly keywords?: string;
  readonly add: () => void;
}

const ENTRIES: readonly Entry[] = [
  ...BLANK_RULES.map(({ title, part }) => ({
    topic: "Start empty",
    title,
    add(): void {
      // An empty row exists only in the form.
      usePreferences.setState({ rulesAs: "form" });
      addRule({ name: title }, part);
    },
  })),
  { topic: "Start empty", title: "Layer", add: addLayer },
  ...RECIPES.map(({ rule, ...recipe }) => ({ ...recipe, keywords: toJson(rule), add: () => addRule(rule, "card") })),
];

export function AddRuleMenu(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  function choose(entry: Entry): void {
    setOpen(false);
    showPane("rules");
    entry.add();
  }
  return (
    <DialogTrigger isOpen={isOpen} onOpenChange={setOpen}>
      <Button>
        Add rule
        <ChevronDown />
      </Button>
      <PickerPopover label="Add rule" placement="bottom end">
        <Entries onChoose={choose} />
      </PickerPopover>
    </DialogTrigger>
  );
}

function Entries({ onChoose }: { readonly onChoose: (entry: Entry) => void }): ReactNode {
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/);
  const found = ENTRIES.filter(({ topic, title, sentence, keywords }) =>
    words.every((word) => [topic, title, sentence, keywords].join(" ").toLowerCase().includes(word)),
  );
  return (
    <SearchMenu
      label="Recipe"
      placeholder="Find a recipe: Reloader, CRD, Istio…"
      search={search}
      onSearch={setSearch}
      empty="No recipe has that. Clear the search, and start with an empty label or annotation."
    >
      {[...new Set(found.map(({ topic }) => topic))].map((topic) => (
        <MenuSection key={topic} title={topic}>
          {found
            .filter((entry) => entry.topic === topic)
            .map((entry) => (
              <MenuItem
                key={entry.title}
                id={entry.title}
                description={entry.sentence}
                onAction={() => onChoose(entry)}
              >
                {entry.title}
              </MenuItem>
            ))}
        </MenuSection>
      ))}
    </SearchMenu>
  );
}
