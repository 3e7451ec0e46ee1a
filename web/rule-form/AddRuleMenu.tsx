import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { RECIPES } from "#core/rules/index.ts";
import { groupBy, toJson } from "#core/value/index.ts";
import { usePreferences } from "../state/preferences.ts";
import { showPane } from "../state/view.ts";
import { Button } from "../ui/Button.tsx";
import { MenuItem, MenuSection } from "../ui/Menu.tsx";
import { addLayer, addRule, BLANK_RULES } from "./actions.ts";
import { Picker } from "./Picker.tsx";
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
  const button = (
    <Button>
      Add rule
      <ChevronDown />
    </Button>
  );
  return (
    <Picker label="Add rule" button={button}>
      <Entries />
    </Picker>
  );
}

function choose(entry: Entry): void {
  showPane("rules");
  entry.add();
}

function Entries(): ReactNode {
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
      {[...groupBy(found, ({ topic }) => topic)].map(([topic, entries]) => (
        <MenuSection key={topic} title={topic}>
          {entries.map((entry) => (
            <MenuItem key={entry.title} id={entry.title} description={entry.sentence} onAction={() => choose(entry)}>
              {entry.title}
            </MenuItem>
          ))}
        </MenuSection>
      ))}
    </SearchMenu>
  );
}
