import { compareScenes, type Drift } from "../../relations/compare.ts";
import { createScene, createSetting, type Member, type Scene, type Setting } from "../../relations/scene.ts";
import type { Change, Outcome } from "../../rules/outcome.ts";
import { remember } from "../../value/remember.ts";
import type { CheckContext } from "../check.ts";
import { submissionsOf } from "../submissions.ts";

export interface Drifts {
  /** From the input as it came to what the rules make of it. */
  readonly fromInput: readonly Drift[];
  /** From what runs now. The same list as `fromInput` where the input counts as deployed. */
  readonly fromDeployed: readonly Drift[];
}

/** How the selectors between objects differ after the rules. The three checks on them share the work. */
export const driftsOf = remember((context: CheckContext): Drifts => {
  const { outcomes, deployed } = context;
  const input = outcomes.map(({ manifest }) => ({ manifest, value: manifest.value }));
  const setting = createSetting(input, context.catalog, context.namespace);
  const before = createScene(input, setting);
  const after = (): Scene => createScene(outcomes.map(asMember), setting);
  const fromInput = mayMatter(outcomes, before) ? [...compareScenes(before, after())] : [];

  if (deployed.length === 0) return { fromInput, fromDeployed: [] };
  if (deployed[0] === outcomes[0]?.manifest) return { fromInput, fromDeployed: fromInput };
  return { fromInput, fromDeployed: [...compareScenes(deployedScene(context, setting), after())] };
});

function mayEditSelector({ place }: Change): boolean {
  return !place || place.name === "selectors";
}

function asMember({ manifest, value, changes }: Outcome): Member {
  return { manifest, value, sameSelectorsAs: changes.some(mayEditSelector) ? undefined : manifest.value };
}

function deployedScene(context: CheckContext, setting: Setting): Scene {
  const twins = submissionsOf(context).map(
    ({ outcome: { manifest }, submission }) => submission.deployed && { manifest, value: submission.deployed },
  );
  return createScene(twins, setting);
}

const FEW_KEYS = 8;

/** False if the rules only edit keys that no selector names, as most do. */
function mayMatter(outcomes: readonly Outcome[], before: Scene): boolean {
  const keys = new Set<unknown>();
  for (const { changes } of outcomes) {
    if (changes.some(mayEditSelector)) return true;
    for (const { path } of changes) keys.add(path.at(-1));
  }
  // Searching an object's text for a few keys costs far less than reading its selectors.
  const mentionsKey = ({ manifest: { root, section } }: Outcome): boolean =>
    keys.size > FEW_KEYS || root.length > 0 || [...keys].some((key) => section.text.includes(String(key)));
  return (
    keys.size > 0 &&
    outcomes.some(
      (outcome, owner) =>
        mentionsKey(outcome) &&
        before
          .selectionsOf(owner)
          .some(({ alternatives }) => alternatives.some((selector) => selector.some(({ key }) => keys.has(key)))),
    )
  );
}
