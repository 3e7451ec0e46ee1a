/**
 * A rule at the end of the file always makes its edit. So that is what an edit means, and anything shorter, such as
 * changing an earlier rule or dropping one, is taken only if running it gives the very same objects.
 */
import type { RuleEdit } from "../findings/finding.ts";
import { isGlob } from "../match/glob.ts";
import { applyRules } from "../rules/apply/apply.ts";
import { entriesOf, readRuleDocument } from "../rules/file/read.ts";
import { enabledRules, METADATA_FIELDS, type Rule, type RuleSet } from "../rules/model.ts";
import { groupBy } from "../value/maps.ts";
import { memoize } from "../value/memoize.ts";
import type { Path } from "../value/path.ts";
import { removeWithParents, setAt } from "../value/update.ts";
import { child, equal, isMapping, type Mapping, mappingAt, type Value, valueAt } from "../value/value.ts";
import { joinFilters, named, selectedBy, type Target, toRule } from "./targets.ts";

/** A rule whose name starts with this was made by an edit. No other is ever changed. */
export const EDITED = "Edited: ";

export const CHOOSING_KEYS = ["name", "match", "exclude", "places"];
/** The filters whose result no label can change. */
const IDENTITY_FILTERS = ["kinds", "names", "namespaces", "releases", "sources"];

export interface ListedRule {
  readonly rule: Rule;
  /** As the file has it, if an edit made it. */
  readonly written?: Mapping;
  /** What it was before this edit, unless it is new. */
  readonly stored?: ListedRule;
}

export type RuleList = readonly ListedRule[];

export class EditedRules {
  list: RuleList;
  private readonly stored: RuleList;

  constructor(
    text: string,
    { layers }: RuleSet,
    readonly targets: readonly Target[],
  ) {
    const rules = enabledRules(layers);
    const isEdited = (rule: Rule): boolean => rule.name.startsWith(EDITED);
    const file = rules.some(isEdited) ? readRuleDocument({ name: "", text }).value : null;
    this.stored = rules.map((rule) => ({
      rule,
      written: isEdited(rule) ? mappingAt(file, rule.address.path) : undefined,
    }));
    this.list = this.stored.map((stored) => ({ ...stored, stored }));
  }

  /** Makes the rules do what this one would do at their end. */
  add(written: Mapping): void {
    const added = listed(written);
    const before = this.list;
    const reached = this.reachOf(added);
    const related = before.filter((each) => each.written && overlap(this.reachOf(each), reached));
    this.list = [...before, added];
    for (const earlier of related.toReversed()) {
      const joined = earlier.written && join(earlier.written, written);
      if (joined && this.adopt(replaced(before, earlier, joined))) break;
    }
    const keys = new Set(keysOf(added.rule));
    const mayBeNeedless = (each: ListedRule): boolean => !before.includes(each) || related.includes(each);
    for (const each of this.list.filter(mayBeNeedless)) this.shorten(each, keys, reached);
  }

  /** Takes other rules if they give the same objects. */
  adopt(list: RuleList): boolean {
    const [old, now] = [new Set(this.list), new Set(list)];
    const differing = [...list.filter((each) => !old.has(each)), ...this.list.filter((each) => !now.has(each))];
    const reached = [...new Set(differing.flatMap((each) => [...this.reachOf(each)]))];
    const isSame = equal(this.resultOf(list, reached), this.resultOf(this.list, reached));
    if (isSame) this.list = list;
    return isSame;
  }

  /** The objects after some rules. Rules for selectors look at a whole release, so then the rest of it follows. */
  resultOf(list: RuleList, targets: readonly Target[]): Mapping[] {
    const usesSelectors = list.some(({ rule }) => rule.places.includes("selectors"));
    return [...groupBy(targets, ({ run }) => run)].flatMap(([run, own]) => {
      const runs = (each: ListedRule): boolean => usesSelectors || !each.written || overlap(this.reachOf(each), own);
      const rules = list.filter(runs).map(({ rule }) => rule);
      const objects = new Set([...own.map(({ manifest }) => manifest), ...(usesSelectors ? run.input.objects : [])]);
      return applyRules([...objects], rules, run.context).outcomes.map(({ value }) => value);
    });
  }

  /** The edits to the file. Removals come last and from its end, so that no path shifts. */
  edits(): RuleEdit[] {
    const kept = new Set(this.list.map(({ stored }) => stored));
    const removed = this.stored.filter((each) => !kept.has(each)).toReversed();
    return [
      ...this.list.flatMap(({ written = {}, stored }): RuleEdit[] =>
        stored
          ? editsBetween(stored.written ?? {}, written, stored.rule.address.path)
          : [{ op: "addRule", value: written }],
      ),
      ...removed.map(({ rule }): RuleEdit => ({ op: "remove", path: rule.address.path })),
    ];
  }

  /** The objects that a rule may match, whatever the rules before it do to their metadata. */
  reachOf({ rule }: ListedRule): ReadonlySet<Target> {
    return reachIn(rule, this.targets);
  }

  /** Drops a rule's entries for these keys, or else the names of these objects, where they make no difference. */
  private shorten(listedRule: ListedRule, keys: ReadonlySet<string>, reached: ReadonlySet<Target>): void {
    let current: ListedRule | undefined = listedRule;
    const attempt = (change: (written: Mapping) => Mapping): void => {
      const shorter = current?.written && change(current.written);
      if (!current || !shorter || shorter === current.written) return;
      const list = replaced(this.list, current, shorter);
      const next = list.length < this.list.length ? undefined : list[this.list.indexOf(current)];
      if (this.adopt(list)) current = next;
    };
    if (!keysOf(listedRule.rule).some((key) => keys.has(key))) return;
    for (const field of METADATA_FIELDS) {
      for (const { key } of listedRule.rule[field])
        if (keys.has(`${field} ${key}`)) attempt((written) => removeWithParents(written, [field, key]));
    }
    if (listedRule.rule.match.length === 0 || this.reachOf(listedRule).size <= reached.size) return;
    attempt((written) => {
      const filters = [written.match].flat().filter(isMapping);
      if (filters.some(({ names }) => names === undefined)) return written;
      const single = filters.flatMap((filter) =>
        [filter.names].flat().map((names) => ({ ...filter, names: `${names}` })),
      );
      const others = single.filter((match) => ![...reached].some(selectedBy(toRule({ match }))));
      return others.length === 0 || others.length === single.length
        ? written
        : { ...written, match: joinFilters(others) };
    });
  }
}

const reachIn = memoize((rule: Rule, targets: readonly Target[]): ReadonlySet<Target> => {
  const keys = [...rule.match, ...rule.exclude].flatMap(Object.keys);
  if (rule.embedded || keys.some((key) => !IDENTITY_FILTERS.includes(key))) return new Set(targets);
  const selects = selectedBy(rule);
  // A JSON Patch can rename an object.
  const wasSelected = (target: Target): boolean =>
    target.value !== target.manifest.value && selects({ ...target, value: target.manifest.value });
  const names = rule.match.flatMap((filter) => filter.names ?? "*");
  const candidates = names.length === 0 || names.some(isGlob) ? targets : names.flatMap((name) => named(targets, name));
  return new Set(candidates.filter((target) => selects(target) || wasSelected(target)));
});

function overlap(set: ReadonlySet<Target>, targets: Iterable<Target>): boolean {
  for (const target of targets) if (set.has(target)) return true;
  return false;
}

export function listed(written: Mapping, stored?: ListedRule): ListedRule {
  return { rule: toRule(written), written, stored };
}

export function isEmpty(written: Mapping): boolean {
  return Object.keys(written).every((key) => CHOOSING_KEYS.includes(key) || key === "accept");
}

/** A rule that is left with nothing to do goes. */
export function replaced(list: RuleList, old: ListedRule, written: Mapping): RuleList {
  return list.flatMap((each) => (each !== old ? each : isEmpty(written) ? [] : listed(written, old.stored)));
}

/** The keys that a rule writes or reads, each after its field. */
function keysOf(rule: Rule): string[] {
  return METADATA_FIELDS.flatMap((field) =>
    rule[field].flatMap((each) => [each.key, ...("from" in each ? [each.from] : [])].map((key) => `${field} ${key}`)),
  );
}

/** An earlier rule with a later one's entries, if both are about the same thing. */
function join(earlier: Mapping, later: Mapping): Mapping | undefined {
  const isSameRule = CHOOSING_KEYS.every((key) => equal(earlier[key], later[key]));
  let joined = earlier;
  for (const field of METADATA_FIELDS) {
    for (const [key, entry] of entriesOf(mappingAt(later, [field]) ?? {})) {
      const from = child(entry, "renameFrom");
      const first = typeof from === "string" ? valueAt(earlier, [field, from]) : undefined;
      if (child(first, "renameFrom") !== undefined)
        joined = setAt(removeWithParents(joined, [field, `${from}`]), [field, key], first as Value);
      else if (isSameRule || valueAt(earlier, [field, key]) !== undefined) joined = setAt(joined, [field, key], entry);
      else return undefined;
    }
  }
  return joined;
}

/** Key by key, so that what stays keeps its comments and its spelling. */
function editsBetween(before: Mapping, after: Mapping, at: Path): RuleEdit[] {
  const [old, now] = [new Map(entriesOf(before)), new Map(entriesOf(after))];
  return [...new Set([...now.keys(), ...old.keys()])].flatMap((key): RuleEdit[] => {
    const [was, value, path] = [old.get(key), now.get(key), [...at, key]];
    if (equal(was, value)) return [];
    if (isMapping(was) && isMapping(value)) return editsBetween(was, value, path);
    return [value === undefined ? { op: "remove", path } : { op: "set", path, value }];
  });
}
