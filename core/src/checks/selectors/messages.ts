import { code, enumerate, ruleName } from "../../findings/words.ts";
import { wrappedManifestAt } from "../../kinds/discover.ts";
import { describeObject } from "../../manifest/describe.ts";
import type { Manifest } from "../../manifest/model.ts";
import { labelText, type Selector } from "../../match/selector.ts";
import type { MatchChange, SelectorChange } from "../../relations/compare.ts";
import { isNamespaceLabel, isPseudoLabel, PSEUDO_LABEL } from "../../relations/pseudo-labels.ts";
import type { Rule } from "../../rules/model.ts";
import type { Outcome } from "../../rules/outcome.ts";
import { formatPath, startsWith } from "../../value/path.ts";
import { textAt } from "../../value/value.ts";

const MAX_NAMED = 3;

/** The objects that a message names. It only counts the rest. */
export function namedIn(matches: readonly MatchChange[], outcomes: readonly Outcome[]): Manifest[] {
  return [...new Set(matches.slice(0, MAX_NAMED).flatMap(({ after }) => outcomes[after.owner]?.manifest ?? []))];
}

/** Such as "Service web", "A peer of NetworkPolicy web" or "Service web in ManifestWork shop". */
export function describeSelector({ selector }: SelectorChange, owner: Manifest): string {
  const wrapped = wrappedManifestAt(owner.value, selector.path);
  const inner = wrapped && [wrapped.kind, textAt(wrapped.value, ["metadata", "name"]), "in"];
  return [selector.relation.subject, inner, describeObject(owner)].flat().filter(Boolean).join(" ");
}

/** Such as "the pods of Deployment web and Job setup". */
export function describeSelected(
  { owner, selector }: SelectorChange,
  matches: readonly MatchChange[],
  outcomes: readonly Outcome[],
): string {
  const named = matches.slice(0, MAX_NAMED).map(({ after }) => after);
  const list = enumerate(namedIn(matches, outcomes).map(describeObject), MAX_NAMED, matches.length);
  const [first] = named;
  if (!first || named.some(({ role }) => role === "object")) return list;
  const wrapper = wrappedManifestAt(outcomes[owner]?.value ?? {}, selector.path)?.path ?? [];
  const isOwn = matches.every(({ after }) => after.owner === owner && startsWith(after.path, wrapper));
  const parent = code(formatPath(first.path));
  if (named.some(({ role }) => role === "children")) return `what is made from ${parent}${isOwn ? "" : ` of ${list}`}`;
  const pods = isOwn ? "its own pods" : `the pods of ${list}`;
  return first.isGuess ? `${pods}, if ${parent} holds their labels` : pods;
}

/** The terms of a selector that the input cannot answer, as a sentence. */
export function describeAssumed(terms: Selector): string {
  const conditions = terms.map(({ key, operator, values }) => {
    if (key === PSEUDO_LABEL.service) return `the Service ${code(values.join())} selects them`;
    const name = isNamespaceLabel(key) ? key.slice(key.indexOf("/") + 1) : key;
    const label = code(operator === "In" ? `${name}=${values.join("|")}` : name);
    return isNamespaceLabel(key) ? `their Namespace has the label ${label}` : `${label} is added in the cluster`;
  });
  return `This assumes that ${enumerate(conditions)}, which the input does not show.`;
}

/** The cause, as a sentence. With no rule to blame, the input differs from the deployed state. */
export function describeMatchChange({ before, after, key, byLabel }: MatchChange, rule: Rule | undefined): string {
  const subject = rule ? `Rule ${ruleName(rule)}` : "Against the deployed state, the input";
  if (key === undefined || isPseudoLabel(key)) {
    return `${subject} ${byLabel ? "moves or renames what was selected" : "changes what the selector reaches"}.`;
  }
  if (!byLabel) return `${subject} changes what the selector asks of ${code(key)}.`;
  const old = labelText(before.labels, key);
  const now = labelText(after.labels, key);
  if (old === undefined) return `${subject} adds the label ${code(`${key}=${now}`)}.`;
  if (now === undefined) return `${subject} removes the label ${code(key)}.`;
  return `${subject} changes the label ${code(key)} from ${code(old)} to ${code(now)}.`;
}
