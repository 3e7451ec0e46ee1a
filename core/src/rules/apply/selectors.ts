import { ruleName } from "../../findings/words.ts";
import { describeObject } from "../../manifest/describe.ts";
import { labelText } from "../../match/selector.ts";
import { type EditableSelector, editableSelectors } from "../../relations/editable.ts";
import { getOrCreate } from "../../value/maps.ts";
import type { Path } from "../../value/path.ts";
import { valueAt } from "../../value/value.ts";
import type { ObjectVariables } from "../computed.ts";
import type { RuleContext } from "../filter.ts";
import type { Rule } from "../model.ts";
import { computedValueOf, type KeyEdit, runOperation } from "../operations.ts";
import { MapEdit, notEdited, type ReportFinding } from "./metadata.ts";
import type { ObjectState } from "./state.ts";

type Selected = EditableSelector["selects"][number];

/**
 * The `selectors` place for one rule. It is made before the rule edits any label, to see who selects whom, and applied after.
 * A selector follows an edit only if everything that it selects got that edit, so that it never loses what it had.
 * In a rule that has no other place, it is enough that all of them carry the result already.
 */
export class SelectorEdits {
  private readonly selectors: readonly EditableSelector[];
  private readonly isOnlyPlace: boolean;
  private readonly reached = new Map<ObjectState, Set<string>>();
  private readonly answers = new Map<readonly Selected[], Map<string, Selected | undefined>>();

  constructor(
    private readonly rule: Rule,
    private readonly states: readonly ObjectState[],
    private readonly matched: ReadonlyMap<ObjectState | undefined, ObjectVariables>,
    context: RuleContext,
  ) {
    this.isOnlyPlace = rule.places.every((place) => place === "selectors");
    for (const state of states) state.snapshot();
    this.selectors = editableSelectors(states, context.catalog, context.namespace).filter(({ owner }) =>
      matched.has(states[owner]),
    );
  }

  get count(): number {
    return this.selectors.length;
  }

  /** Records that the rule's label operations ran on a map. */
  ranOn(state: ObjectState, labels: Path): void {
    getOrCreate(this.reached, state, () => new Set()).add(labels.join("\0"));
  }

  apply(report: ReportFinding): void {
    for (const selector of this.selectors) {
      const state = this.states[selector.owner];
      if (state) this.applyTo(state, selector, report);
    }
  }

  private applyTo(
    state: ObjectState,
    { path, selects, hasExpressions }: EditableSelector,
    report: ReportFinding,
  ): void {
    const { rule } = this;
    const skip = (why: string, remedy: string, other?: ObjectState): void => {
      const message = `${ruleName(rule, "Rule")} leaves the selector of ${describeObject(state.manifest)} alone: ${why}.`;
      report({
        check: "not-edited",
        object: state.manifest,
        rule,
        path,
        message,
        remedy,
        related: other && [other.manifest],
      });
    };
    // The edit may be given up, so it must not be made in place.
    state.snapshot();
    const edit = new MapEdit(state, path, this.matched.get(state) ?? new Map());
    let isWhole = true;
    for (const operation of rule.labels) {
      const effects = runOperation(operation, edit);
      const changes = effects.filter((effect): effect is KeyEdit => !("reason" in effect));
      const skipped = effects.filter((effect) => "reason" in effect);
      if (this.isOnlyPlace || computedValueOf(operation))
        for (const each of skipped) report(notEdited(state, rule, path, each));
      const other =
        this.states[changes.map((change) => this.firstUnchanged(selects, change)).find(Boolean)?.owner ?? -1];
      isWhole &&= !other && skipped.length === 0;
      if (!other) for (const change of changes) edit.apply(change);
      else {
        const [why, remedy] = this.isOnlyPlace
          ? ["does not have that value yet", "Put the label there first, in an earlier rule, and deploy that."]
          : ["does not get the same edit", "Let the rule reach those labels too, through its `match` and `places`."];
        skip(`it selects from ${describeObject(other.manifest)}, where \`${operation.key}\` ${why}`, remedy, other);
      }
    }
    // Half of a migration would drop the old key without adding the new one, and select too much.
    if (this.isOnlyPlace && !isWhole) return;
    if (hasExpressions || Object.keys(edit.map).length > 0)
      edit.commit(rule, { name: "selectors", origin: "built-in" });
    else
      skip(
        "it would become empty, which means something else altogether",
        "Add a label in the same rule, so that one remains.",
      );
  }

  /** The first selected thing that did not get this edit. Equal selectors share their list, and so the answer. */
  private firstUnchanged(selects: readonly Selected[], { key, value }: KeyEdit): Selected | undefined {
    const answers = getOrCreate(this.answers, selects, () => new Map());
    const id = JSON.stringify([key, value]);
    if (!answers.has(id)) {
      const lags = ({ owner, path }: Selected): boolean => {
        const state = this.states[owner];
        const differs = labelText(valueAt(state?.value, path), key) !== value;
        // A selector that drops a key still selects what has it.
        if (this.isOnlyPlace) return differs && value !== undefined;
        return differs || !state || !this.reached.get(state)?.has(path.join("\0"));
      };
      answers.set(id, selects.find(lags));
    }
    return answers.get(id);
  }
}
