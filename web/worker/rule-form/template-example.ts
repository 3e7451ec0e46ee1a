import { describeObject } from "#core/manifest/index.ts";
import {
  applyRules,
  computedValueOf,
  computeEntries,
  containersAt,
  type MetadataField,
  placesFor,
  readVariables,
  variablesOfEntry,
} from "#core/rules/index.ts";
import type { Run } from "#core/run/index.ts";
import { isSecretKind } from "#core/secrets/index.ts";

export interface TemplateExample {
  readonly object: string;
  readonly entries: ReturnType<typeof computeEntries>;
}

const MAX_TRIED = 30;
const MAX_ENTRIES = 3;

/** What a rule's computed entry comes to on one object that the rule matches: if possible, one where it has a value. */
export function templateExample(
  run: Run,
  order: number,
  field: MetadataField,
  index: number,
): TemplateExample | undefined {
  const usage = run.usage.find(({ rule }) => rule.order === order);
  const operation = usage?.rule[field][index];
  const computed = operation && computedValueOf(operation);
  if (!usage || !operation || !computed) return undefined;

  const { rule, matched } = usage;
  const placesOf = (object: Parameters<typeof placesFor>[1]) => placesFor(rule, object, run.catalog);
  const candidates = matched.filter(
    (manifest) => !isSecretKind(manifest.kind) && placesOf({ ...manifest, manifest }).length > 0,
  );
  const earlier = run.usage.map((each) => each.rule).filter((other) => other.order < order);
  const examples = applyRules(candidates.slice(0, MAX_TRIED), earlier, run.context).outcomes.flatMap(
    ({ manifest, value }) => {
      const object = { ...manifest, manifest, value };
      const variables = readVariables(variablesOfEntry(operation.key, computed), object, run.context);
      return placesOf(object).map((place) => {
        const target = { variables, containers: () => containersAt(object, place, rule) };
        const entries = computeEntries(operation.key, computed, target, () => true).slice(0, MAX_ENTRIES);
        return { object: describeObject(manifest), entries };
      });
    },
  );
  return examples.find(({ entries }) => entries.every((entry) => "value" in entry)) ?? examples[0];
}
