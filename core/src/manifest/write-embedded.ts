import { diffValues } from "../value/diff.ts";
import { formatPath, type Path } from "../value/path.ts";
import { equal, mappingAt, type Value } from "../value/value.ts";
import { locate, type YamlDocument } from "../yaml/document.ts";
import { planEdits } from "../yaml/edit/plan.ts";
import { columnOf, nextToken, type TextEdit } from "../yaml/lines.ts";
import { applyToText, rewriteDocument } from "../yaml/rewrite.ts";
import { type MaskedTemplate, maskTemplate, readTemplate, type TextRange } from "./template.ts";

export type EmbeddedWrite = { readonly text: string; readonly failure?: undefined } | { readonly failure: string };

/**
 * Edits a manifest that a ConfigMap holds as `text`. In a Go template the edit must hold whatever the template is given, so
 * it may touch no action and lie in no `if`, `range` or `with`. Otherwise the result says what is in the way.
 */
export function writeEmbedded(text: string, document: YamlDocument, after: Value): EmbeddedWrite {
  const template = maskTemplate(text);
  if (template.actions.length === 0) return { text: rewriteDocument(document, after).text };

  for (const { path } of diffValues(document.value, after)) {
    if (mayBePrinted(template, document, path)) {
      return { failure: `a template action may print \`${formatPath(path)}\`, or what surrounds it` };
    }
  }
  const mayInsertAt = (offset: number): boolean =>
    !touchesTemplate(text, template, { start: offset, end: offset, text: "" });
  const { edits } = planEdits(document, after, { mayInsertAt });
  if (edits.some((edit) => touchesTemplate(text, template, edit))) {
    return { failure: "the edit would change a template action, or fall inside an `if`, `range` or `with`" };
  }
  if (edits.some((edit) => edit.text.includes("{{")))
    return { failure: "the new text has `{{`, which the template would run" };

  const edited = applyToText(text, edits);
  const readsRight = equal(readTemplate(edited)?.value, after);
  return readsRight ? { text: edited } : { failure: "the template would not read as intended afterwards" };
}

/** Whether it takes running the template to tell if the entry at a path is there. */
export function dependsOnTemplate(text: string, document: YamlDocument, path: Path): boolean {
  const template = maskTemplate(text);
  const { offset, depth } = locate(document, path);
  if (depth === path.length) return template.blocks.some(({ start, end }) => start < offset && offset < end);
  const siblings = Object.keys(mappingAt(document.value, path.slice(0, -1)) ?? {});
  return siblings.some((key) => key.includes("{{")) || mayBePrinted(template, document, path);
}

function touchesTemplate(text: string, { actions, blocks }: MaskedTemplate, edit: TextEdit): boolean {
  const overlaps = (span: TextRange): boolean => span.start < edit.end && edit.start < span.end;
  // `-}}` swallows the line break and the indentation of whatever comes next.
  return actions.some(overlaps) || blocks.some(overlaps) || text.slice(0, edit.start).trimEnd().endsWith("-}}");
}

/** Whether an action such as `{{ toYaml .Labels }}` is inside the collection that the path ends in. */
function mayBePrinted({ printers, masked }: MaskedTemplate, document: YamlDocument, path: Path): boolean {
  const { layout } = document;
  const { node, offset } = locate(document, path.slice(0, -1));
  const isEmpty = layout.start(node) === layout.end(node);
  const column = isEmpty ? Number.POSITIVE_INFINITY : columnOf(masked, layout.start(node));
  return printers.some((printer) => {
    if (printer.start < offset || printer.start > nextToken(masked, layout.end(node))) return false;
    // What is indented further, or comes before something that is, is part of a deeper collection.
    const indent = /indent\s+(\d+)/.exec(masked.slice(printer.start, printer.end))?.[1];
    const printedAt = indent === undefined ? columnOf(masked, printer.start) : Number(indent);
    return Math.max(printedAt, columnOf(masked, nextToken(masked, printer.start))) <= column;
  });
}
