import type { ReactNode } from "react";
import { Menu, MenuItem } from "../ui/Menu.tsx";
import { EXAMPLES } from "./examples.ts";
import { openExample } from "./open-example.ts";

export function ExamplesMenu(): ReactNode {
  return (
    <Menu label="Examples">
      {EXAMPLES.map((example) => (
        <MenuItem key={example.id} description={example.notice} onAction={() => openExample(example)}>
          {example.title}
        </MenuItem>
      ))}
    </Menu>
  );
}
