import { describeObject } from "../../manifest/describe.ts";
import { labelText } from "../../match/selector.ts";
import { type EditableSelector, editableSelectors } from "../../relations/editable.ts";
import { entryOf } from "../../value/entry-of.ts";
import type { Path } from "../../value/path.ts";
import { valueAt } from "../../value/value.ts";
import type { Scope } from "../filter.ts";
import type { Rule } from "../model.ts";
import { effectOf, type KeyEdit } from "../operations.ts";
import { MapEdit, type Report } from "./metadata.ts";
import type { ObjectState } from "./state.ts";

type Target = EditableSelector["selects"][number];

/**
 * The `selectors` place for one rule. It is made before the rule edits any label, to see who selects whom, and applied after.
 * A selector follows an edit only if everything that it selects got that edit, so that it never loses what it had.
 */
export class SelectorEdits {
  private readonly selectors: readonly EditableSelector[];
  private readonly reached = new Map<ObjectState, Set<string>>();
  private readonly verdicts = new Map<readonly Target[], Map<string, Target | undefined>>();

  constructor(
    private readonly states: readonly ObjectState[],
    matched: ReadonlySet<ObjectState | undefined>,
    scope: Scope,
  ) {
    this.selectors = editableSelectors(states, scope.catalog, scope.namespace).filter(({ owner }) =>
      matched.has(states[owner]),
    );
  }

  get count(): number {
    return this.selectors.length;
  }

  /** Records that the rule's label operations ran on a map. */
  ranOn(state: ObjectState, labels: Path): void {
    entryOf(this.reached, state, () => new Set()).add(labels.join("\0"));
  }

  apply(rule: Rule, report: Report): void {
    for (const selector of this.selectors) {
      const state = this.states[selector.owner];
      if (state) this.applyTo(state, selector, rule, report);
    }
  }

  private applyTo(
    state: ObjectState,
    { path, selects, hasExpressions }: EditableSelector,
    rule: Rule,
    report: Report,
  ): void {
    const skip = (why: string, remedy: string, other?: ObjectState): void => {
      const message = `“${rule.name}” leaves the selector of ${describeObject(state.manifest)} alone: ${why}.`;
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
    const edit = new MapEdit(state, path);
    for (const operation of rule.labels) {
      const effect = effectOf(operation, edit.map, edit.textOf);
      if (effect === "conflict") continue;
      const straggler = effect.map((change) => this.straggler(selects, change)).find(Boolean);
      const other = straggler && this.states[straggler.owner];
      if (!other) edit.apply(effect);
      else {
        const why = `it selects from ${describeObject(other.manifest)}, where \`${operation.key}\` does not get the same edit`;
        skip(why, "Let the rule reach those labels too, through its `match` and `places`.", other);
      }
    }
    if (hasExpressions || Object.keys(edit.map).length > 0)
      edit.commit(rule, { name: "selectors", origin: "built-in" });
    else
      skip(
        "it would become empty, which means something else altogether",
        "Add a label in the same rule, so that one remains.",
      );
  }

  /** The first selected thing that did not get this edit. Equal selectors share their list, and so the answer. */
  private straggler(selects: readonly Target[], { key, value }: KeyEdit): Target | undefined {
    const verdicts = entryOf(this.verdicts, selects, () => new Map());
    const id = JSON.stringify([key, value]);
    if (!verdicts.has(id)) {
      const lags = ({ owner, path }: Target): boolean => {
        const state = this.states[owner];
        return (
          !state ||
          !this.reached.get(state)?.has(path.join("\0")) ||
          labelText(valueAt(state.value, path), key) !== value
        );
      };
      verdicts.set(id, selects.find(lags));
    }
    return verdicts.get(id);
  }
}
