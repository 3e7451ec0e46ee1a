import { type CheckName, FATAL_CHECKS } from "#core/findings/index.ts";
import type { PlaceName } from "#core/kinds/index.ts";
import { displayName, embeddedManifests, type Manifest } from "#core/manifest/index.ts";
import type { Run } from "#core/run/index.ts";
import { formatPath } from "#core/value/index.ts";
import { objectKey, ruleKey } from "../../common/keys.ts";

export interface MatchCounts {
  readonly matched: number;
  /** How many objects each item of its `kinds` stands for. */
  readonly kindCounts: ReadonlyMap<string, number>;
  /** A ConfigMap holds a manifest of a kind that the rule names. */
  readonly couldEmbed: boolean;
}

export interface RuleFindings {
  readonly errors: number;
  readonly warnings: number;
  /** The checks that blame the rule, and that `accept` can turn into notes. */
  readonly acceptable: readonly CheckName[];
  /** The places where its changes would be refused. */
  readonly refusedPlaces: readonly PlaceName[];
}

export interface ObjectMatch {
  readonly key: string;
  readonly name: string;
  readonly whyNot: string | undefined;
}

const MAX_LISTED = 200;

/** For each rule that ran, by its `order`. */
export function matchCounts(run: Run): Map<number, MatchCounts> {
  const held = run.input.objects.flatMap(embeddedManifests);
  return new Map(
    run.usage.map(({ rule, matched }) => {
      const candidates = rule.embedded ? [...run.input.objects, ...held] : run.input.objects;
      const countIn = (objects: readonly Manifest[], kind: string): number =>
        objects.filter(run.catalog.kindMatcher(kind)).length;
      const kinds = [...rule.match, ...rule.exclude].flatMap((filter) => filter.kinds ?? []);
      const kindCounts = new Map(kinds.map((kind) => [kind, countIn(candidates, kind)]));
      const couldEmbed = held.length > 0 && (kinds.length === 0 || kinds.some((kind) => countIn(held, kind) > 0));
      return [rule.order, { matched: matched.length, kindCounts, couldEmbed }];
    }),
  );
}

/** For each rule that ran, by its `order`. */
export function ruleFindings(run: Run): Map<number, RuleFindings> {
  const serious = run.findings().filter(({ severity }) => severity !== "note");
  return new Map(
    run.usage.map(({ rule, matched }) => {
      const key = ruleKey(rule.address);
      const own = serious.filter(({ ruleAddress }) => ruleAddress && ruleKey(ruleAddress) === key);
      const errors = own.filter(({ severity }) => severity === "error");
      const refused = errors.flatMap(({ check, object, path }) => {
        const changes = check === "immutable" && object && path ? (run.outcomes[object.index]?.changes ?? []) : [];
        return changes.filter((change) => change.rule === rule && formatPath(change.path).startsWith(path ?? ""));
      });
      const result: RuleFindings = {
        errors: errors.length,
        // Where nothing matches, the count of objects says so already.
        warnings: matched.length === 0 ? 0 : own.length - errors.length,
        acceptable: [...new Set(own.map(({ check }) => check))].filter((check) => !FATAL_CHECKS.includes(check)),
        refusedPlaces: [...new Set(refused.flatMap(({ place }) => place?.name ?? []))],
      };
      return [rule.order, result];
    }),
  );
}

/** The objects whose kind or name holds every word of `search`, first those that the rule matches, then others of its kinds. */
export function objectMatches(run: Run, order: number, search: string): { matches: ObjectMatch[]; more: number } {
  const usage = run.usage.find(({ rule }) => rule.order === order);
  if (!usage) return { matches: [], more: 0 };
  const matched = new Set(usage.matched.map(objectKey));
  const kinds = usage.rule.match.flatMap((filter) => filter.kinds ?? []).map((kind) => run.catalog.kindMatcher(kind));
  const rank = (manifest: Manifest): number =>
    matched.has(objectKey(manifest)) ? 0 : kinds.some((isKind) => isKind(manifest)) ? 1 : 2;
  const words = search.toLowerCase().split(/\s+/);
  const found = run.input.objects
    .flatMap((object) => [object, ...embeddedManifests(object)])
    .map((manifest) => ({ manifest, key: objectKey(manifest), name: `${manifest.kind} ${displayName(manifest)}` }))
    .filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)))
    .sort((a, b) => rank(a.manifest) - rank(b.manifest));
  const matches = found.slice(0, MAX_LISTED).map(({ manifest, key, name }) => ({
    key,
    name,
    whyNot: matched.has(key) ? undefined : run.whyNot(usage.rule, manifest),
  }));
  return { matches, more: found.length - matches.length };
}
