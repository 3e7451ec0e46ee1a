import { acceptedLists, REPLACE_ONCE } from "../../apiserver/fields/patch-errors.ts";
import { normalForm } from "../../apiserver/normal-form.ts";
import type { RawFinding } from "../../findings/finding.ts";
import { code } from "../../findings/words.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { setAt } from "../../value/update.ts";
import { child, childrenOf, equal, isList, type List, listAt, type Value } from "../../value/value.ts";
import type { CheckContext } from "../check.ts";
import { submissionsOf } from "../submissions.ts";
import { aboutField, fieldName } from "./about-field.ts";

export function* lostInMerge(context: CheckContext, outcomes: readonly Outcome[]): Iterable<RawFinding> {
  for (const submitted of submissionsOf(context, outcomes)) {
    const { submission } = submitted;
    for (const { path, keys, results } of acceptedLists(submission)) {
      const stored = (list: List): List => listAt(normalForm(setAt(submission.value, path, list)), path);
      const [wanted = [], ...merged] = [listAt(submission.value, path), ...results.filter(isList)].map(stored);
      // Of two variables with one name, the last counts.
      const twinIn = (list: List, item: Value): Value | undefined =>
        list.findLast((other) => keys.every((key) => child(other, key) === child(item, key)));
      const firstWhere = (test: (twin: Value | undefined, item: Value) => boolean): number =>
        wanted.findIndex(
          (item) => twinIn(wanted, item) === item && merged.every((list) => test(twinIn(list, item), item)),
        );
      const gone = firstWhere((twin) => twin === undefined);
      const differs = firstWhere((twin, item) =>
        childrenOf(item).some(([field, own]) => !equal(child(twin, field), own)),
      );
      if (differs < 0 && gone < 0) continue;
      const item = [...path, gone < 0 ? differs : gone];
      const tool = context.deployer.family ? context.deployer.title : "kubectl or Helm 3";
      yield {
        check: "lost-in-merge",
        message: `When ${tool} upgrades this ${submission.kind}, ${fieldName(item)} ${gone < 0 ? "does not take effect" : "is lost"}. Its patch tells the items apart by ${code(keys[0])} alone, and two have the same, here or as deployed.`,
        remedy: `To get the list as it is written, ${REPLACE_ONCE}.`,
        asWarning: gone >= 0 && context.deployer.family !== undefined,
        ...aboutField(submitted, item, "lost-in-merge", path),
      };
    }
  }
}
