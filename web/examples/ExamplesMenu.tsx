import type { ReactNode } from "react";
import { whileOpening } from "../state/view.ts";
import { Menu, MenuItem } from "../ui/Menu.tsx";
import { EXAMPLES } from "./examples.ts";
import { openExample } from "./open-example.ts";

export function ExamplesMenu(): ReactNode {
  return (
    <Menu label="Examples">
      {EXAMPLES.map((example) => (
        <MenuItem key={example.id} description={example.notice} onAction={() => whileOpening(openExample(example))}>
          {example.title}
        </MenuItem>
      ))}
    </Menu>
  );
}
