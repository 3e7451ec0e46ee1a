import type { Fix, RuleEdit } from "../findings/finding.ts";
import { Refusal } from "../limits.ts";
import { formatPath, type Path } from "../value/path.ts";
import { removeAt, setAt } from "../value/update.ts";
import { child, isList, isMapping, listAt, type Mapping, type Scalar, type Value, valueAt } from "../value/value.ts";
import { locate, type YamlDocument } from "../yaml/document.ts";
import { detectStyle } from "../yaml/edit/style.ts";
import { formatKey } from "../yaml/format.ts";
import { applyEdits } from "../yaml/lines.ts";
import { readDocument } from "../yaml/read.ts";
import { rewriteDocument } from "../yaml/rewrite.ts";
import { typePlain } from "../yaml/scalar.ts";
import { cleanRuleText } from "./file/clean.ts";

/** A scalar whose spelling would not survive being typed and printed, such as `1.10` or `on`, stays text. */
function typeIfLossless(text: string): Scalar {
  const value = typePlain(text);
  return value === null || String(value) === text ? value : text;
}

const AS_TYPED = { typeScalar: typeIfLossless, typeKey: String, carryComments: true };

/** Edits a rule file, and keeps its comments and layout. Throws `Refusal` if it cannot be read, or lacks a path. */
export function editRules(text: string, edits: readonly RuleEdit[]): string {
  return edits.reduce((current, edit) => {
    const document = readDocument(current, AS_TYPED);
    const root = document.value ?? { version: 1 };
    if (!isMapping(root)) throw new Refusal("The rule file is not a mapping, so it cannot be edited.");
    return renamed(document, edit) ?? rewriteDocument(document, applyEdit(root, edit), AS_TYPED).text;
  }, cleanRuleText(text).text);
}

/** The text of the rule file that a fix names (`fix.file`), after the fix. Throws `Refusal` if the file has changed too much. */
export function applyFix(text: string, fix: Fix): string {
  return editRules(text, fix.edits);
}

function applyEdit(root: Mapping, edit: RuleEdit): Mapping {
  switch (edit.op) {
    case "set":
      return setAt(root, edit.path, edit.value);
    case "insert":
      return put(root, edit.path, edit.value);
    case "remove":
      return removeAt(root, edit.path);
    case "copy":
      return put(root, edit.path, required(root, edit.from));
    case "move":
      return put(removeAt(root, edit.from), edit.path, required(root, edit.from));
    case "addRule": {
      if (child(root, "layers") === undefined) return append(root, ["rules"], edit.value);
      const layer = listAt(root, ["layers"]).findLastIndex(
        (each) => typePlain(String(child(each, "enabled"))) !== false,
      );
      return layer === -1
        ? append(root, ["layers"], { rules: [edit.value] })
        : append(root, ["layers", layer, "rules"], edit.value);
    }
    case "addLayer": {
      const entries = Object.entries(root).map(([key, value]) =>
        key === "rules" ? ["layers", [{ rules: value }]] : [key, value],
      );
      return append(Object.fromEntries(entries), ["layers"], edit.value);
    }
  }
}

function required(root: Mapping, path: Path): Value {
  const value = valueAt(root, path);
  if (value === undefined) throw new Refusal(`The rules have changed: there is no \`${formatPath(path)}\` any more.`);
  return value;
}

/** Sets a key, or inserts an item. A single value that stands for a list of one becomes that list. */
function put(root: Mapping, path: Path, value: Value): Mapping {
  const [parent, step] = [path.slice(0, -1), path.at(-1)];
  if (typeof step !== "number") return setAt(root, path, value);
  const list = valueAt(root, parent) ?? [];
  return setAt(root, parent, (isList(list) ? list : [list]).toSpliced(step, 0, value));
}

function append(root: Mapping, list: Path, value: Value): Mapping {
  return put(root, [...list, listAt(root, list).length], value);
}

/** A move within one mapping only respells the key, so that the entry keeps its place and its comments. */
function renamed(document: YamlDocument, edit: RuleEdit): string | undefined {
  if (edit.op !== "move" || document.aliases.size > 0) return undefined;
  const [parent, name] = [edit.from.slice(0, -1), edit.path.at(-1)];
  const isRename = typeof name === "string" && formatPath(parent) === formatPath(edit.path.slice(0, -1));
  const entry = locate(document, edit.from);
  if (!isRename || entry.depth < edit.from.length || valueAt(document.value, edit.path) !== undefined) return undefined;
  const inFlow = document.layout.kind(locate(document, parent).node) === "flow-mapping";
  const text = formatKey(name, detectStyle(document), inFlow);
  return applyEdits(document.text, [{ start: entry.offset, end: document.layout.end(entry.node - 1), text }]);
}
