import { chartFileAt, contentOf } from "../../helm/chart/chart.ts";
import { chartsIn } from "../../helm/chart/subcharts.ts";
import { byteStringOf, encodeUtf8 } from "../../helm/template/bytes.ts";
import type { Statement } from "../../helm/template/syntax.ts";
import { TemplateFile } from "../../helm/template/template-file.ts";
import { treeOf } from "../../helm/usage/usage.ts";
import { groupBy } from "../../value/maps.ts";
import { valueAt } from "../../value/value.ts";
import type { TextEdit } from "../../yaml/lines.ts";
import { Branches } from "./branches.ts";
import { asOperand, calledHelper } from "./helper-calls.ts";
import { expressionsAt, handOver, type KeyExpression, mentionOf } from "./key-expressions.ts";
import type { ChartFileEdit, Insertion, KeyAssignment, MissedMap, PatchFailure } from "./model.ts";
import { type Alternatives, addEntries, blockLines, insertLines, positionsUnder, STEP, spaces } from "./snippets.ts";
import {
  blockUnder,
  contextAt,
  endOf,
  linesOf,
  startOf,
  type TemplateOffset,
  type TextLine,
} from "./template-layout.ts";
import type { TracedObjects } from "./traced-objects.ts";

/** A template line under which a map is written, or would be. */
interface Anchor extends TemplateOffset {
  readonly line: TextLine;
  /** The keys from that line down to the map. None if it is the map's own line. */
  readonly keys: readonly string[];
  /** How far the render indents what is under the line, and under the map. */
  readonly lineStep: number | undefined;
  readonly step: number | undefined;
  /** The map's own line, if the render has it from the same template or helper. */
  readonly header?: TextLine;
  readonly isRendered: boolean;
  /** The calls that led here, from the innermost. */
  readonly calls: readonly TemplateOffset[];
}

/** The nearest key above a map that the render has, and then the map's own line if another helper writes that. */
function anchorsOf(traced: TracedObjects, map: MissedMap): Anchor[] {
  const { object, path } = map;
  const { value } = traced.current(object);
  let depth = path.length - 1;
  while (depth > 0 && valueAt(value, path.slice(0, depth)) === undefined) depth--;
  const above = path.slice(0, depth);
  const isRendered = valueAt(value, path) !== undefined;
  const step = traced.stepUnder(object, path);
  const header = isRendered ? traced.keyLine(object, path) : undefined;
  const parent = traced.keyLine(object, above) ?? (header ? undefined : lineInRenderedFile(traced, map));
  const bodyOf = ({ file, offset }: TemplateOffset) => contextAt(file, offset).body;
  const isTogether = header && parent && bodyOf(header) === bodyOf(parent);
  const anchors: Anchor[] = [];
  if (parent) {
    const keys = path.slice(depth).map(String);
    const [lineStep, calls] = [traced.stepUnder(object, above), traced.callsTo(object, above)];
    anchors.push({ ...parent, keys, lineStep, step, isRendered, calls, ...(isTogether && { header: header.line }) });
  }
  if (header && !isTogether)
    anchors.push({ ...header, keys: [], lineStep: step, step, isRendered, calls: traced.callsTo(object, path) });
  return anchors;
}

/** Some charts keep objects, mostly CRDs, in other files, which a template renders with `tpl`. A trace ends at that call. */
function lineInRenderedFile(
  traced: TracedObjects,
  { object, path }: MissedMap,
): (TemplateOffset & { line: TextLine }) | undefined {
  const found = chartFileAt(traced.chart, object.source ?? "");
  const usesTpl = found && /\btpl\b/.test(found.owner.templates.get(found.path)?.source ?? "");
  if (!found || !usesTpl || path.length !== 2 || !object.name) return undefined;
  const folder = found.pathInTopChart?.slice(0, -found.path.length);
  for (const [name, bytes] of found.owner.files) {
    if (!/^(?!templates\/|charts\/|crds\/).+\/.+\.(?:ya?ml|tpl)$/.test(name)) continue;
    const file = new TemplateFile(byteStringOf(contentOf(bytes)));
    const at = file.source.indexOf(`\n  name: ${encodeUtf8(object.name)}\n`);
    if (at === -1) continue;
    const line = linesOf(treeOf(file).body, file.source).findLast(({ offset, indent }) => offset < at && indent === 0);
    if (line?.key === "metadata")
      return { path: folder === undefined ? undefined : folder + name, file, offset: line.offset, line };
  }
  return undefined;
}

/** A call under the anchor's line of a helper that may write the map's line. */
function callThatOpensMap(
  traced: TracedObjects,
  { file, line, keys }: Anchor,
): { statement: Statement; call: string } | undefined {
  const { body, siblings } = contextAt(file, line.offset);
  const { end } = blockUnder(file, body, line);
  const opensMap = (name: string) =>
    chartsIn(traced.chart).some(({ chart }) =>
      [...chart.templates.values()].some((each) => {
        const definition = each.source.includes(`"${name}"`)
          ? each.tree().definitions.find((one) => one.name === name)
          : undefined;
        return definition && linesOf(definition.body, each.source).some(({ key }) => key === keys[0]);
      }),
    );
  for (const statement of siblings.filter((each) => startOf(each) > line.offset && startOf(each) < end)) {
    const helper = calledHelper(statement, file.source);

    if (helper && opensMap(helper.name))
      return { statement, call: `include "${helper.name}" ${asOperand(helper.argument)}` };
  }
  return undefined;
}

/** Edits after which the template writes the map whenever the key has entries, and never its line twice. */
function editsAt(traced: TracedObjects, anchor: Anchor, expression: KeyExpression): Alternatives {
  const { file, line, keys, lineStep = STEP, header, step, isRendered } = anchor;
  const value = expression(line.offset);
  if (keys.length === 0) return addEntries(file, line, value, step);
  const column = line.keyColumn + lineStep;
  const { body, siblings } = contextAt(file, line.offset);
  const headers = blockUnder(file, body, line).lines.filter(({ key, indent }) => key === keys[0] && indent === column);
  if (headers.length > 0 || header) {
    const inAllBranches = new Branches(file, { headers, keys, column, header, step, expression }).cover(siblings);
    const inThisBranch = header ? addEntries(file, header, expression(header.offset), step) : [];
    const isRepeat = JSON.stringify(inAllBranches) === JSON.stringify(inThisBranch[0]);
    return inAllBranches && !isRepeat ? [inAllBranches, ...inThisBranch] : inThisBranch;
  }

  const opener = keys.length === 1 ? callThatOpensMap(traced, anchor) : undefined;
  if (opener) {
    const inner = column + (step ?? STEP);
    const opening = [`{{- if ${value} }}`, `{{- if not (${opener.call} | trim) }}`, `${keys[0]}:`, "{{- end }}"];
    const lines = [...opening, `${spaces(inner - column)}{{- toYaml ${value} | nindent ${inner} }}`, "{{- end }}"];
    const indented = lines.map((text) => spaces(column) + text);
    return [[insertLines(file.source, endOf(opener.statement), indented)]];
  }
  // By convention, `metadata` comes first in its parent, and labels and annotations last in theirs.
  const positions = keys.length > 1 ? positionsUnder(file, line).toReversed() : positionsUnder(file, line);
  return isRendered ? [] : positions.map((at) => [insertLines(file.source, at, blockLines(value, keys, column))]);
}

/** Whether the lines under an anchor mention a key already. Writing that again could put an entry in twice. */
function mentions({ file, line }: Anchor, key: readonly string[]): boolean {
  const { end } = blockUnder(file, contextAt(file, line.offset).body, line);
  return mentionOf(key).test(file.source.slice(line.offset, end));
}

/** `anchors` are the same line, once for each object that it writes. */
function alternativesFor(traced: TracedObjects, anchors: readonly Anchor[], key: readonly string[]): ChartFileEdit[][] {
  const anchor = anchors.find(({ header }) => header) ?? anchors[0];
  const file = anchor?.path;
  if (!anchor || file === undefined || mentions(anchor, key)) return [];
  const inFile = (edits: readonly TextEdit[]) => edits.map((edit) => ({ ...edit, file }));
  const direct = expressionsAt(traced.chart, anchor, key).flatMap((expression) =>
    editsAt(traced, anchor, expression).map(inFile),
  );
  const { definition } = contextAt(anchor.file, anchor.offset);
  const handed = definition && handOver(traced.chart, anchor.file, anchors, key);
  if (!handed) return direct;
  const indirect = editsAt(traced, anchor, handed.expression).map((edits) => [...inFile(edits), ...handed.edits]);
  const readsValues = anchor.file.source.slice(definition.tag.end, definition.endTag.start).includes(".Values");
  const getsRoot = anchor.calls.length > 0 && handed.edits.every(({ text }) => /\) [.$]\)$/.test(text));
  return readsValues || getsRoot ? [...direct, ...indirect] : [...indirect, ...direct];
}

/** One insertion for each template line that writes some of the maps, and the maps that none writes. */
export function templateInsertions(traced: TracedObjects, assignment: KeyAssignment, maps: readonly MissedMap[]) {
  const located = maps.map((map) => ({ map, anchors: anchorsOf(traced, map) }));
  const groups = groupBy(
    located,
    ({ map, anchors: [first] }) => first && `${first.path} ${first.offset} ${map.path.at(-1)}`,
  );
  const insertions: Insertion[] = [];
  const blocked: { maps: MissedMap[]; reason: PatchFailure }[] = [];
  for (const group of groups.values()) {
    const members = group.map(({ map }) => map);
    const anchorsAt = (index: number) => group.flatMap(({ anchors }) => anchors[index] ?? []);
    const alternatives = [0, 1].flatMap((index) => alternativesFor(traced, anchorsAt(index), assignment.key.path));
    if (alternatives.length > 0) insertions.push({ assignment, alternatives, maps: members });
    else
      blocked.push({
        maps: members,
        reason: anchorsAt(0).some(({ path }) => path === undefined) ? "packed" : "computed",
      });
  }
  return { insertions, blocked };
}
