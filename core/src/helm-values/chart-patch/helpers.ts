import type { Chart } from "../../helm/chart/chart.ts";
import { isSelectorOrClaimTemplate } from "../../helm/compare/field-ref.ts";
import type { Definition } from "../../helm/template/syntax.ts";
import { getOrCreate } from "../../value/maps.ts";
import { mappingAt } from "../../value/value.ts";
import { callsOf } from "./helper-calls.ts";
import { expressionsAt, mentionOf } from "./key-expressions.ts";
import type { Insertion, KeyAssignment, MissedMap } from "./model.ts";
import { addToHelper } from "./snippets.ts";
import { contextAt, keysAbove, outputColumn, prints, type TemplateOffset } from "./template-layout.ts";
import type { TracedObjects } from "./traced-objects.ts";

/**
 * Whether every call of a helper, rendered or not, prints straight into plain labels or annotations. One that a selector,
 * a claim template or a variable takes must stay as it is. So must one whose caller writes the key itself.
 */
function servesOnlyMetadata(chart: Chart, name: string, key: RegExp, callers: readonly string[] = []): boolean {
  if (callers.includes(name)) return false;
  return callsOf(chart, name).every(({ file, offset, statement }) => {
    const { definition, body } = contextAt(file, offset);
    if (!statement || statement.type === "text") return true;
    if (!prints(statement) || key.test(file.source.slice(definition?.tag.start, definition?.endTag.end))) return false;
    const keys = keysAbove(file, body, offset, outputColumn(file.source, statement.tag));
    if (keys.length === 0)
      return definition !== undefined && servesOnlyMetadata(chart, definition.name, key, [...callers, name]);
    return /^(?:labels|annotations)$/.test(keys[0] ?? "") && !isSelectorOrClaimTemplate(keys);
  });
}

/** The helpers that wrote some of a map's entries, without those that wrote its own line too. */
function helpersBehind(traced: TracedObjects, { object, path }: MissedMap): Map<Definition, TemplateOffset> {
  const definitionsAt = (at: typeof path): [Definition, TemplateOffset][] => {
    const origin = traced.originOf(object, at);
    return (origin ? [origin, ...origin.includeChain] : []).flatMap((position) => {
      const location = traced.locationOf(position);
      const definition = location && contextAt(location.file, location.offset).definition;
      return definition ? [[definition, location]] : [];
    });
  };
  const names = Object.keys(mappingAt(traced.current(object).value, path) ?? {});
  const helpers = new Map(names.flatMap((name) => definitionsAt([...path, name])));
  for (const [definition] of definitionsAt(path)) helpers.delete(definition);
  return helpers;
}

/** The chart's own helpers that could write the key, each with all of the given maps that it fills. */
export function helperInsertions(
  traced: TracedObjects,
  assignment: KeyAssignment,
  maps: readonly MissedMap[],
): Insertion[] {
  const { folder, path: key } = assignment.key;
  const found = new Map<Definition, { location: TemplateOffset; maps: MissedMap[] }>();
  for (const map of maps) {
    for (const [definition, location] of helpersBehind(traced, map))
      getOrCreate(found, definition, () => ({ location, maps: [] })).maps.push(map);
  }
  const mention = mentionOf(key);
  return [...found].flatMap(([definition, { location, maps }]) => {
    const { path, file } = location;
    const isOwn =
      path?.startsWith(`${folder}templates/`) &&
      !mention.test(file.source.slice(definition.tag.start, definition.endTag.end));
    // A chart may also call a helper by a name that it computes, or its users may from their values.
    const isForSelectors = /select|match/i.test(definition.name);
    if (!path || !isOwn || isForSelectors || !servesOnlyMetadata(traced.chart, definition.name, mention)) return [];
    const offset = definition.tag.end;
    const edits = expressionsAt(traced.chart, { ...location, offset }, key).map((expression) =>
      addToHelper(file, definition, expression(definition.endTag.start)),
    );
    return { assignment, alternatives: edits.map((each) => each.map((edit) => ({ ...edit, file: path }))), maps };
  });
}
