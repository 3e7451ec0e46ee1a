import { getOrCreate, groupBy } from "../../value/maps.ts";
import { memoize } from "../../value/memoize.ts";
import { childrenOf, isList, type Mapping, valueAt } from "../../value/value.ts";
import type { Chart } from "../chart/chart.ts";
import { chartsIn, inScope, sourceName } from "../chart/subcharts.ts";
import type { ValueRead } from "../render/types.ts";
import { TemplateSyntaxError, type TemplateTree } from "../template/syntax.ts";
import type { TemplateFile } from "../template/template-file.ts";
import { keyName, type ValuesKey } from "../values-file.ts";
import { ANY_KEY, computedKey, isWildcard, type KeyPattern } from "./origin.ts";
import { type Reference, type TemplateBody, type Use, valuesUsedBy } from "./references.ts";

interface KeyUse {
  readonly key: ValuesKey;
  readonly use: Use;
  /** As `# Source:` names it. */
  readonly template: string;
  /** Whether the template spells out the key and its parent, and does not just come by them in a loop. */
  readonly isDirect: boolean;
}

/** What the templates do with the values, as far as their syntax trees tell. */
export interface Usage {
  readonly uses: readonly KeyUse[];
  /** What they do with each item of a key that they loop over, or with one `field` of each item. */
  readonly itemUses: readonly (KeyUse & { readonly field: string | undefined })[];
  isUsed(key: ValuesKey, use: Use): boolean;
  /** The entries of a key that are read by name. */
  childrenRead(key: ValuesKey): string[];
}

export interface UsageRequest {
  readonly chart: Chart;
  /** The coalesced values, which tell what a loop goes through. */
  readonly values: Mapping;
  /** What a render read, which tells the names that templates compute. */
  readonly reads: readonly Pick<ValueRead, "path" | "positions">[];
  /** The templates to look at, as `# Source:` names them. By default, all. */
  readonly templates?: ReadonlySet<string>;
}

export function findUsage({ chart, values, reads, templates }: UsageRequest): Usage {
  const expand = createExpander(values, reads);
  const references = chartsIn(chart).flatMap((scoped) =>
    [...scoped.chart.templates].flatMap(([path, file]) => {
      const template = sourceName(chart, scoped, path);
      if (templates && !templates.has(template)) return [];
      const found = getOrCreate(referencesOf(chart), file, () =>
        valuesUsedBy({ body: treeOf(file).body, source: file.source }, helpersOf(chart)),
      );
      return found.flatMap(({ key, use }) =>
        key.length > 0 ? { key: inScope(scoped.scope, key), use, template } : [],
      );
    }),
  );
  const uses = references.flatMap(({ key: pattern, use, template }) => {
    const isDirect = !pattern.slice(-2).some(isWildcard);
    return expand(pattern).map((key) => ({ key, use, template, isDirect }));
  });
  const itemUses = references.flatMap(({ key: pattern, use, template }) => {
    const depth = pattern.lastIndexOf(ANY_KEY);
    if (depth < 1 || depth < pattern.length - 2) return [];
    const field = pattern[depth + 1];
    return expand(pattern.slice(0, depth)).map((key) => ({ key, use, template, field, isDirect: false }));
  });
  const used = new Set(uses.map(({ key, use }) => `${use} ${keyName(key)}`));
  const direct = uses.filter(({ isDirect }) => isDirect);
  const byParent = groupBy(direct, ({ key }) => keyName(key.slice(0, -1)));
  return {
    uses,
    itemUses,
    isUsed: (key, use) => used.has(`${use} ${keyName(key)}`),
    childrenRead: (parent) => [...new Set(byParent.get(keyName(parent))?.map(({ key }) => String(key.at(-1))))],
  };
}

/** Turns a pattern into the keys that it stands for under these values. */
function createExpander(values: Mapping, reads: UsageRequest["reads"]): (pattern: KeyPattern) => ValuesKey[] {
  const readsByParent = groupBy(reads, ({ path }) => keyName(path.slice(0, -1)));
  const stepsAt = (parent: ValuesKey, step: string): ValuesKey => {
    const value = valueAt(values, parent);
    if (!isWildcard(step)) return [isList(value) && /^\d+$/.test(step) ? Number(step) : step];
    if (step !== ANY_KEY) {
      return (readsByParent.get(keyName(parent)) ?? [])
        .filter(({ positions }) => positions.some(({ offset }) => computedKey(offset) === step))
        .flatMap(({ path }) => path.slice(-1));
    }
    return childrenOf(value).flatMap(([name, inner]) => (typeof inner === "object" && inner !== null ? [name] : []));
  };
  return (pattern) =>
    pattern.reduce<ValuesKey[]>(
      (parents, step) => parents.flatMap((parent) => stepsAt(parent, step).map((next) => [...parent, next])),
      [[]],
    );
}

const referencesOf = memoize((_: Chart) => new Map<TemplateFile, Reference[]>());

/** Helpers share one namespace. A parent's wins over a subchart's of the same name. */
const helpersOf = memoize((top: Chart) => {
  const files = chartsIn(top).flatMap(({ chart }) => [...chart.templates.values()]);
  return new Map(
    files
      .toReversed()
      .flatMap((file) =>
        treeOf(file).definitions.map(({ name, body }): [string, TemplateBody] => [name, { body, source: file.source }]),
      ),
  );
});

/** A disabled subchart may hold a template that does not parse. It names no key. */
export function treeOf(file: TemplateFile): Pick<TemplateTree, "body" | "definitions"> {
  try {
    return file.tree();
  } catch (error) {
    if (error instanceof TemplateSyntaxError) return { body: [], definitions: [] };
    throw error;
  }
}
