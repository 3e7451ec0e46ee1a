import { labelText, matchesSelector, type Selector, type SelectorRequirement, satisfies } from "../match/selector.ts";
import { getOrCreate } from "../value/maps.ts";
import { type CandidateLists, cheaper, matchesAny } from "./label-index.ts";
import type { BeforeAndAfter } from "./pairing.ts";
import { isNamespaceLabel, isPseudoLabel, namespaceLabelKey, PSEUDO_LABEL } from "./pseudo-labels.ts";
import { isInjectedLabel } from "./runtime-labels.ts";
import type { Selectable } from "./selectables.ts";

type Target = BeforeAndAfter<Selectable>;
type Search = (alternatives: readonly Selector[]) => CandidateLists<Target>;

/** Matches that are lost if some terms hold that the input cannot answer, such as a label that an operator adds. */
export interface ConditionalLoss<Match> {
  readonly assumed: Selector;
  readonly matches: readonly Match[];
}

const isPositive = ({ operator }: SelectorRequirement): boolean => operator === "In" || operator === "Exists";

/** Returns a search for the conditional losses of a selector. Selectors that differ only in open terms share their matches. */
export function conditionalLossFinder<Match>(
  searchBefore: Search,
  searchRelabelled: Search,
  describe: (target: Target, missedBy: Selector) => Match,
): (selector: BeforeAndAfter<readonly Selector[]>) => ConditionalLoss<Match>[] {
  const isMet = new Map<string, boolean>();
  const anyMatches = (selector: Selector): boolean =>
    getOrCreate(isMet, JSON.stringify(selector), () =>
      searchBefore([selector]).some((list) => list.some(({ before }) => matchesSelector(selector, before.labels))),
    );
  const known = new Map<string, Match[]>();

  return ({ before: old, after: now }) =>
    old.flatMap((selector, index) => {
      const ofKind = selector.filter(({ key }) => key === PSEUDO_LABEL.type);
      const isOpen = (term: SelectorRequirement): boolean =>
        isPositive(term) &&
        (isPseudoLabel(term.key)
          ? isNamespaceLabel(term.key) || term.key === PSEUDO_LABEL.service
          : !anyMatches([term, ...ofKind]));
      const assumed = selector.filter(isOpen);
      const answerable = (terms: Selector): Selector =>
        terms.filter((term) => !assumed.some(({ key }) => key === term.key));
      const [was, is] = [answerable(selector), answerable(now[index] ?? [])];
      const hasOwnTerm = was.some((term) => isPositive(term) && !isPseudoLabel(term.key));
      if (assumed.length === 0 || !hasOwnTerm || !now[index]) return [];

      const isLost = ({ before, after }: Target): boolean =>
        matchesSelector(was, before.labels) &&
        !matchesSelector(is, after.labels) &&
        assumed.every((term) => mayHold(term, before)) &&
        !matchesAny(old, before.labels) &&
        !matchesAny(now.map(answerable), after.labels);
      const others = now.length > 1 ? now.map(answerable) : [];
      const id = JSON.stringify([was, is, others, assumed.map((term) => (isPseudoLabel(term.key) ? term : term.key))]);
      const matches = getOrCreate(known, id, () => {
        const isSame = JSON.stringify(was) === JSON.stringify(is);
        const candidates = isSame ? cheaper(searchRelabelled([is]), searchBefore([was])) : searchBefore([was]);
        return [...new Set(candidates.flat())].filter(isLost).map((target) => describe(target, is));
      });
      return matches.length > 0 ? { assumed, matches } : [];
    });
}

/** Whether the cluster may know better than the input, in which the term does not hold. */
function mayHold(term: SelectorRequirement, { labels, byOperator, inUnknownNamespace, role }: Selectable): boolean {
  if (satisfies(term, labelText(labels, term.key))) return true;
  // By a convention older than `kubernetes.io/metadata.name`, the label `name` is the namespace's name.
  if (term.key === namespaceLabelKey("name") && !satisfies(term, labelText(labels, PSEUDO_LABEL.namespace)))
    return false;
  if (isNamespaceLabel(term.key)) return inUnknownNamespace;
  // The pods behind a Service are nearly always labelled with its name, or belong to a workload of that name.
  if (term.key === PSEUDO_LABEL.service) return Object.values(labels).some((value) => value === term.values[0]);
  return labelText(labels, term.key) === undefined && (byOperator || (role === "pods" && isInjectedLabel(term.key)));
}
