/** The objects that an edit can reach, and the filters that pick them. */
import { isHook } from "../apiserver/hooks.ts";
import { withoutUndefined } from "../export/text.ts";
import { kindId } from "../kinds/kind.ts";
import { Refusal } from "../limits.ts";
import { describeObject } from "../manifest/describe.ts";
import { ruleContent } from "../rules/file/rule.ts";
import {
  type CurrentObject,
  compileMatcher,
  literalName,
  nameOf,
  namespaceOf,
  releaseOf,
  sourceOf,
} from "../rules/filter.ts";
import type { Rule } from "../rules/model.ts";
import type { RawRule } from "../rules/schema.ts";
import type { Run } from "../run/run.ts";
import { getOrCreate, groupBy } from "../value/maps.ts";
import { memoize } from "../value/memoize.ts";
import type { List, Mapping, Value } from "../value/value.ts";

/** An object as the rules leave it, in the run of its release. */
export interface Target extends CurrentObject {
  readonly run: Run;
}

export function targetsOf(runs: readonly Run[]): Target[] {
  return runs.flatMap((run) =>
    run.outcomes.map(({ manifest, value }) => ({ run, manifest, value, group: manifest.group, kind: manifest.kind })),
  );
}

/** A rule that is in no file yet. Throws a `Refusal` if one of its filters cannot be read. */
export function toRule(written: Mapping): Rule {
  const unplaced = { address: { file: 0, path: [] }, location: { file: "", line: 0 }, order: 0 };
  return { id: "", name: "", layerName: "", ...unplaced, ...ruleContent(written as RawRule, (_, read) => read()) };
}

export function selectedBy(rule: Rule): (target: Target) => boolean {
  const matchers = new Map<Run, ReturnType<typeof compileMatcher>>();
  return (target) => getOrCreate(matchers, target.run, () => compileMatcher(rule, target.run.context)).selects(target);
}

/** A list of one is written as its item. */
export function oneOrMore(items: List): Value {
  return items.length === 1 ? (items[0] as Value) : items;
}

const byName = memoize((all: readonly Target[]) => {
  const index = groupBy(all, nameOf);
  for (const target of all) {
    const { name } = target.manifest;
    if (name && name !== nameOf(target)) index.set(name, [target, ...(index.get(name) ?? [])]);
  }
  return index;
});

/** Those that have a name, or had it before the rules ran. */
export function named(all: readonly Target[], name: string): readonly Target[] {
  return byName(all).get(name) ?? [];
}

/** A glob, if the object's name changes from render to render. */
export function generatedName({ run, manifest }: Target): string | undefined {
  return run.request.generatedNames?.().get(`${manifest.kind} ${manifest.name}`);
}

/** Picks an object by kind and name, and by as much more as tells it from its namesakes. Those that it cannot are left. */
function narrowest(target: Target, namesakes: readonly Target[]): { filter: Mapping; left: Target[] } {
  const { context } = target.run;
  const namespaces = namespaceOf(target, context);
  // A release that could not be rendered may have a namesake too.
  const pinned = context.releaseId && withoutUndefined({ namespaces, releases: context.releaseId });
  const names = generatedName(target) ?? literalName(nameOf(target));
  let filter: Mapping = { kinds: target.kind, names, ...pinned };
  let left = namesakes.filter(selectedBy(toRule({ match: filter })));
  const further = {
    kinds: kindId(target),
    namespaces,
    releases: context.releaseId ?? releaseOf(target, context),
    hooks: isHook(target.value),
    sources: sourceOf(target),
  };
  for (const [key, value] of Object.entries(further)) {
    if (value === undefined || left.length === 0) continue;
    const selects = selectedBy(toRule({ match: { ...filter, [key]: value } }));
    if (selects(target) && !left.every(selects)) [filter, left] = [{ ...filter, [key]: value }, left.filter(selects)];
  }
  return { filter, left };
}

/** The `match` and `exclude` for one object alone. Throws a `Refusal` if there are none. */
export function filtersFor(target: Target, all: readonly Target[]): { match: Mapping; exclude?: Value } {
  const candidates = generatedName(target) ? all : named(all, nameOf(target));
  const namesakes = candidates.filter((other) => other !== target);
  const { filter: match, left } = narrowest(target, namesakes);
  const excluded = left.map((other) => narrowest(other, [target]));
  if (excluded.some((each) => each.left.length > 0)) {
    throw new Refusal(`The input has ${describeObject(target.manifest)} twice, and a rule cannot tell the two apart.`);
  }
  return left.length === 0 ? { match } : { match, exclude: oneOrMore(excluded.map(({ filter }) => filter)) };
}

/** One `match` for the objects of several, each of which has one name. */
export function joinFilters(filters: readonly Mapping[]): Value {
  const groups = groupBy(filters, ({ names: _, ...rest }) => JSON.stringify(rest));
  return oneOrMore(
    [...groups.values()].map((same) => ({ ...same[0], names: oneOrMore(same.map(({ names }) => names ?? "")) })),
  );
}
