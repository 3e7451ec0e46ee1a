import { unflatten } from "../common/flat-input.ts";
import { asRelease } from "../common/input.ts";
import { openInput } from "../examples/open-input.ts";
import { notify } from "../state/notices.ts";
import { type Snapshot, useSnapshots } from "../state/replace.ts";
import { whileOpening } from "../state/view.ts";
import { loadInputs } from "../storage/browser-storage.ts";
import { asSaved, useOpenRuleSet } from "../storage/rule-sets.ts";

/** Brings back replaced inputs, with their rule set. The present ones become a snapshot in turn. */
export async function bringBack(snapshot: Snapshot): Promise<void> {
  const { id, label } = snapshot;
  const inputs = snapshot.inputs ?? (await whileOpening(loadInputs(id).then((flat) => flat && unflatten(flat))));
  const all = useSnapshots.getState();
  useSnapshots.setState(
    all.filter((other) => other !== snapshot),
    true,
  );
  if (!inputs) {
    notify({ tone: "warning", message: `This browser no longer has \`${label}\`.` });
    return;
  }
  // Rules that outlasted these inputs, and then gave way to an example's, are with a later snapshot.
  const endsExample = useOpenRuleSet.getState().example && !asRelease(inputs.input)?.isExample;
  const later = endsExample ? all.slice(0, all.indexOf(snapshot)) : [];
  const ruleSet = snapshot.ruleSet ?? later.findLast((each) => each.ruleSet && !each.ruleSet.example)?.ruleSet;
  openInput(inputs, `Brought back \`${label}\`.`, ruleSet && asSaved(ruleSet));
}
