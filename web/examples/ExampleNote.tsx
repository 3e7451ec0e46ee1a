import type { ReactNode } from "react";
import { linkBase } from "../share/link-base.ts";
import { useRelease } from "../state/workspace.ts";
import { useOpenRuleSet } from "../storage/rule-sets.ts";
import { Callout } from "../ui/Callout.tsx";
import { EXAMPLES } from "./examples.ts";
import { EXAMPLE_KEY } from "./open-example.ts";

/** What to notice, for as long as an example's rules meet its manifests. */
export function ExampleNote(): ReactNode {
  const isExample = useRelease((input) => input.isExample);
  const id = useOpenRuleSet((open) => open.example);
  const example = EXAMPLES.find((candidate) => candidate.id === id);
  if (!isExample || !example) return null;
  return (
    <Callout tone="accent">
      <a href={`${linkBase()}#${EXAMPLE_KEY}=${example.id}`}>Example</a>: {example.notice}
    </Callout>
  );
}
