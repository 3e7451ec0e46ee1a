import { groupBy } from "../../value/group-by.ts";
import { isMapping, type Mapping, mappingAt } from "../../value/value.ts";
import { keyName, type ValuesKey } from "../values-tree.ts";
import { type Chart, chartsIn, inScope } from "./chart-files.ts";
import { ANY_KEY } from "./origin.ts";
import { type Reference, type Use, valuesUsedBy } from "./references.ts";
import { helpersIn, parseTemplate } from "./template.ts";

interface TemplateReference extends Reference {
  /** By its path in its chart. */
  readonly template: string;
  /** Whether the template spells out the key's parent too, and does not just come by it in a loop. */
  readonly isDirect: boolean;
}

/** What the templates of a chart and its subcharts do with the values. */
export interface Usage {
  readonly references: readonly TemplateReference[];
  isUsed(key: ValuesKey, use: Use): boolean;
  /** The entries of a key that are read by name. */
  singledOut(key: ValuesKey): string[];
}

export function findUsage(chart: Chart, values: Mapping): Usage {
  const references = chartsIn(chart).flatMap(({ chart: { templates }, scope }) => {
    const parsed = [...templates].map(([template, text]) => ({ template, actions: parseTemplate(text) }));
    const helpers = new Map(parsed.flatMap(({ actions }) => helpersIn(actions)));
    return parsed.flatMap(({ template, actions }) =>
      valuesUsedBy(actions, helpers).flatMap(({ key: written, use }) => {
        const keys = written.length > 0 ? expand(inScope(scope, written), values) : [];
        return keys.map((key) => ({ key, use, template, isDirect: written.at(-2) !== ANY_KEY }));
      }),
    );
  });
  const byKey = groupBy(references, ({ key }) => keyName(key));
  const direct = references.filter(({ isDirect }) => isDirect);
  const byParent = groupBy(direct, ({ key }) => keyName(key.slice(0, -1)));
  return {
    references,
    isUsed: (key, use) => byKey.get(keyName(key))?.some((reference) => reference.use === use) ?? false,
    singledOut: (parent) => [...new Set(byParent.get(keyName(parent))?.flatMap(({ key }) => key.slice(-1)))],
  };
}

function expand(key: ValuesKey, values: Mapping): ValuesKey[] {
  const depth = key.indexOf(ANY_KEY);
  if (depth === -1) return [key];
  return Object.entries(mappingAt(values, key.slice(0, depth)) ?? {})
    .filter(([, value]) => isMapping(value))
    .flatMap(([name]) => expand(key.with(depth, name), values));
}
