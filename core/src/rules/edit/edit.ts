import type { Fix, RuleEdit } from "../../findings/finding.ts";
import { Refusal } from "../../limits.ts";
import { followPath } from "../../value/diff.ts";
import { toJson } from "../../value/json.ts";
import { formatPath, overlaps, type Path, startsWith } from "../../value/path.ts";
import { removeAt, setAt } from "../../value/update.ts";
import {
  child,
  equal,
  isList,
  isMapping,
  listAt,
  type Mapping,
  mappingAt,
  type Value,
  valueAt,
} from "../../value/value.ts";
import type { YamlDocument } from "../../yaml/document.ts";
import { rewriteKeepingAliases } from "../../yaml/keep-aliases.ts";
import { applyEdits, lineEnding } from "../../yaml/lines.ts";
import { readDocument } from "../../yaml/read.ts";
import { typePlain } from "../../yaml/scalar.ts";
import { cleanRuleText } from "../file/clean.ts";
import { commentsIn, isAbout, restoreComments } from "./comments.ts";
import { entriesIn, entryAt, READ_OPTIONS, readIfEqual } from "./entries.ts";
import { expandAliases, indentIntoLayer, moveItem, renameKey, replaceSource, sourceAt } from "./lines.ts";

/**
 * Edits a rule file. It keeps its layout, and every comment but those about what the edits delete. Throws `Refusal` if
 * the file cannot be read, or lacks a path. `expanded` receives the path of each alias that had to become a copy.
 */
export function editRules(text: string, edits: readonly RuleEdit[], expanded: Path[] = []): string {
  return edits.reduce((current, edit) => {
    const hasFinalBreak = current === "" || current.endsWith("\n");
    const document = read(hasFinalBreak ? current : current + lineEnding(current));
    if (!isMapping(document.value ?? {})) throw new Refusal("The rule file is not a mapping, so it cannot be edited.");
    return edit.op === "setSource"
      ? setSource(document, edit.path, edit.text, expanded)
      : keepingSpelling(document, edit, expanded);
  }, cleanRuleText(text).text);
}

/** The text of the rule file that a fix names (`fix.file`), after the fix. Throws `Refusal` if the file has changed too much. */
export function applyFix(text: string, fix: Fix): string {
  return editRules(text, fix.edits);
}

/** Gives the YAML at a path of a rule file as it is written, unless it takes part in an alias. */
export function ruleSources(text: string): (path: Path) => string | undefined {
  const document = read(cleanRuleText(text).text);
  return (path) => sourceAt(document, path);
}

function read(text: string): YamlDocument {
  return readDocument(text, READ_OPTIONS);
}

function rootOf(document: YamlDocument): Mapping {
  return isMapping(document.value) ? document.value : { version: 1 };
}

type ValueEdit = Exclude<RuleEdit, { op: "setSource" }>;
type LocatedEdit = Exclude<ValueEdit, { op: "addRule" }>;
type BasicEdit = Exclude<LocatedEdit, { op: "reset" | "addLayer" }>;

/**
 * Unquoted `1.10`, `0755` or `on` is text in a label, and a number or a boolean in a patch. While the edit is made, a plain
 * word holds the place of each, so that it is spelled the same afterwards wherever it moves.
 */
function keepingSpelling(document: YamlDocument, edit: ValueEdit, expanded: Path[]): string {
  const { text, layout } = document;
  const taken = text + ("value" in edit ? toJson(edit.value) : "");
  let word = "spelled";
  while (taken.includes(word)) word += "_";
  const scalars = [...entriesIn(document).values()].flatMap(({ node }) => {
    const [start, end] = [layout.start(node), layout.end(node)];
    const value = layout.kind(node) === "plain" ? typePlain(text.slice(start, end)) : null;
    return value === null || typeof value === "string" || String(value) === text.slice(start, end)
      ? []
      : { start, end };
  });
  const located = edit.op === "addRule" ? locateNewRule(rootOf(document), edit.value) : edit;
  if (scalars.length === 0) return applyEdit(document, located, expanded);
  const masked = applyEdits(
    text,
    scalars.map((range, index) => ({ ...range, text: `${word}${index}_` })),
  );
  return applyEdit(read(masked), located, expanded).replace(new RegExp(`${word}(\\d+)_`, "g"), (_, index) =>
    text.slice(scalars[index]?.start, scalars[index]?.end),
  );
}

function locateNewRule(root: Mapping, rule: Value): LocatedEdit {
  if (child(root, "layers") === undefined) return append(root, ["rules"], rule);
  const layer = listAt(root, ["layers"]).findLastIndex((each) => child(each, "enabled") !== false);
  return layer === -1 ? append(root, ["layers"], { rules: [rule] }) : append(root, ["layers", layer, "rules"], rule);
}

function append(root: Mapping, list: Path, value: Value): LocatedEdit {
  return { op: "insert", path: [...list, listAt(root, list).length], value };
}

/** What one edit comes to. */
interface Plan {
  readonly value: Mapping;
  /** The edit made on the file's own lines, where that may work. */
  readonly text?: string;
  /** The new path for an old one, where comparing the two values would not tell. */
  readonly follow?: (path: Path) => Path | undefined;
  /** Whose comments may go, and the path that is removed for it. */
  readonly deletes?: readonly [deleted: Path, removed: Path];
}

function applyEdit(document: YamlDocument, edit: LocatedEdit, expanded: Path[]): string {
  if (edit.op === "reset") {
    const hasComment = commentsIn(document).some((comment) => isAbout(document, comment, edit.path, edit.path));
    return applyEdit(document, { ...edit, op: hasComment ? "set" : "remove" }, expanded);
  }
  if (edit.op === "addLayer") {
    const isPlainList = child(document.value, "rules") !== undefined;
    const layered = isPlainList ? read(carryOut(document, planFirstLayer(document), expanded)) : document;
    return applyEdit(layered, append(rootOf(layered), ["layers"], edit.value), expanded);
  }
  const plan = planEdit(document, edit);
  if (edit.op !== "move" || document.aliases.size === 0 || readIfEqual(plan.text, plan.value))
    return carryOut(document, plan, expanded);
  // A move must not reach other rules through an anchor, nor put an alias before its anchor.
  const isInTheWay = (alias: Path, anchor: Path): boolean =>
    startsWith(edit.path.slice(0, -1), anchor) || overlaps(anchor, edit.from) || startsWith(alias, edit.from);
  const copied = expandAliases(document, isInTheWay);
  expanded.push(...copied.expanded.map((path) => plan.follow?.(path) ?? path));
  const unlinked = read(copied.text);
  return carryOut(unlinked, planEdit(unlinked, edit), expanded);
}

function planEdit(document: YamlDocument, edit: BasicEdit): Plan {
  const root = rootOf(document);
  switch (edit.op) {
    case "set":
      return { value: setAt(root, edit.path, edit.value) };
    case "insert":
    case "copy":
      return { value: put(root, edit.path, "from" in edit ? required(root, edit.from) : edit.value) };
    case "remove":
      return { value: removeAt(root, edit.path), deletes: [edit.deleted ?? edit.path, edit.path] };
    case "move":
      return planMove(document, edit.from, edit.path);
  }
}

function carryOut(
  before: YamlDocument,
  { value, text, follow = (path) => followPath(before.value, value, path), deletes }: Plan,
  expanded: Path[],
): string {
  if (value === before.value) return before.text;
  let after = readIfEqual(text, value);
  if (!after) {
    const rewrite = rewriteKeepingAliases(before, value, READ_OPTIONS);
    expanded.push(...rewrite.expanded);
    after = read(rewrite.text);
  }
  const staying = commentsIn(before).filter((comment) => !deletes || !isAbout(before, comment, ...deletes));
  return restoreComments(staying, before, after, follow);
}

function planMove(document: YamlDocument, from: Path, to: Path): Plan {
  const root = rootOf(document);
  const moved = required(root, from);
  const [parent, name] = [from.slice(0, -1), to.at(-1)];
  const without = removeAt(root, from);
  const value = put(without, to, moved);
  const follow = (path: Path): Path | undefined =>
    startsWith(path, from)
      ? [...to, ...path.slice(from.length)]
      : followPath(without, value, followPath(root, without, path) ?? path);
  if (typeof name === "number") return { value, follow, text: moveItem(document, from, to) };
  if (!equal(parent, to.slice(0, -1)) || valueAt(root, to) !== undefined) return { value, follow };
  const renamed = withKeyRenamed(mappingAt(root, parent) ?? {}, String(from.at(-1)), name ?? "", moved);
  return { value: setAt(root, parent, renamed), follow, text: renameKey(document, from, name ?? "") };
}

function planFirstLayer(document: YamlDocument): Plan {
  const root = rootOf(document);
  return {
    value: withKeyRenamed(root, "rules", "layers", [{ rules: required(root, ["rules"]) }]),
    text: indentIntoLayer(document),
    follow: (path) => (path[0] === "rules" ? ["layers", 0, ...path] : path),
  };
}

/** Where YAML cannot be written as typed, as inside braces, a patch is kept as a string, which holds its comments too. */
function setSource(document: YamlDocument, path: Path, source: string, expanded: Path[]): string {
  const typed = read(`${source}\n`).value;
  const wanted = setAt(rootOf(document), path, typed);
  const withKey = entryAt(document, path)
    ? document
    : read(keepingSpelling(document, { op: "set", path, value: {} }, expanded));
  const isShown = sourceAt(withKey, path) !== undefined;
  const after = readIfEqual(replaceSource(withKey, path, source), wanted);
  if (after && after.aliases.size < withKey.aliases.size) expanded.push(path);
  if (after && isShown) return after.text;
  if (after) return restoreComments(commentsIn(withKey), withKey, after, (each) => each);
  return keepingSpelling(document, { op: "set", path, value: isList(typed) ? typed : `${source}\n` }, expanded);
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

function withKeyRenamed(mapping: Mapping, from: string, to: string, value: Value): Mapping {
  return Object.fromEntries(Object.entries(mapping).map((entry) => (entry[0] === from ? [to, value] : entry)));
}
