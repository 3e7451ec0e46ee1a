import { isSecretAt } from "../secrets/paths.ts";
import { formatPath, type Path } from "../value/path.ts";
import { removeAt, setAt } from "../value/update.ts";
import { child, equal, isMapping, type List, listAt, textAt, type Value, valueAt } from "../value/value.ts";
import { describeDropped, quoteValue } from "./dropped.ts";
import { resolvePointer } from "./pointer.ts";
import { attempt, PatchFailure, type PatchNote, type PatchResult } from "./result.ts";
import { shareUnchanged } from "./share-unchanged.ts";
import { checkDepth, checkSize } from "./size-limits.ts";

interface Step {
  readonly root: Value;
  readonly operation: Value;
  readonly notes: PatchNote[];
}

const OPERATIONS = new Map<string, (step: Step) => Value>([
  ["add", (step) => add(step, valueIn(step))],
  ["remove", (step) => remove(step.root, existing(step, "path"))],
  ["replace", (step) => put(step.root, existing(step, "path"), valueIn(step))],
  ["move", move],
  ["copy", copy],
  ["test", test],
]);

/** Applies an RFC 6902 patch. A failure names the operation and the likely cause, and never a Secret's value. */
export function applyJsonPatch(value: Value, operations: List): PatchResult {
  return attempt((notes) =>
    operations.reduce<Value>((root, operation, index) => {
      try {
        return applyOperation({ root, operation, notes });
      } catch (error) {
        if (!(error instanceof PatchFailure)) throw error;
        const words = [textAt(operation, ["op"]), textAt(operation, ["path"])].filter(Boolean).join(" ");
        const subject = `Operation ${index + 1} of the JSON patch${words && ` (\`${words}\`)`}`;
        throw new PatchFailure(`${subject} fails: ${error.message}`, error.remedy, error.path);
      }
    }, value),
  );
}

function applyOperation(step: Step): Value {
  const name = child(step.operation, "op");
  const apply = typeof name === "string" ? OPERATIONS.get(name) : undefined;
  if (apply) return apply(step);
  throw new PatchFailure(
    name === undefined ? "it has no `op`." : `there is no operation ${quoteValue(name)}.`,
    `Set \`op\` to one of ${[...OPERATIONS.keys()].map(quoteValue).join(", ")}.`,
  );
}

function pointerIn({ operation }: Step, member: "path" | "from"): string {
  const pointer = textAt(operation, [member]);
  if (pointer !== undefined) return pointer;
  throw new PatchFailure(`it has no \`${member}\`.`, `Give it a \`${member}\` such as \`/spec/replicas\`.`);
}

function valueIn({ operation }: Step): Value {
  const value = child(operation, "value");
  if (value !== undefined) return value;
  throw new PatchFailure("it has no `value`.", "Give it a `value`.");
}

function existing(step: Step, member: "path" | "from"): Path {
  return resolvePointer(step.root, pointerIn(step, member));
}

function put(root: Value, path: Path, value: Value): Value {
  checkDepth(path.length, value);
  return setAt(root, path, shareUnchanged(valueAt(root, path), value));
}

function add(step: Step, value: Value): Value {
  const { root, notes } = step;
  const path = resolvePointer(root, pointerIn(step, "path"), true);
  const last = path.at(-1);
  if (typeof last === "number") {
    checkDepth(path.length, value);
    const list = path.slice(0, -1);
    return setAt(root, list, listAt(root, list).toSpliced(last, 0, value));
  }
  const before = valueAt(root, path);
  const dropped = describeDropped(before, value);
  if (dropped && path.length > 0) {
    notes.push({
      check: "value-lost",
      path,
      message: `The JSON patch replaces the whole of \`${formatPath(path)}\`, which drops ${dropped}.`,
      remedy: `End the path with ${isMapping(before) ? "the key to add" : "`/-` to append"}, or write \`op: replace\` if this is meant.`,
    });
  }
  return put(root, path, value);
}

function remove(root: Value, path: Path): Value {
  if (path.length > 0) return removeAt(root, path);
  throw new PatchFailure("it would remove the whole object.", "Name a field in the path.");
}

function move(step: Step): Value {
  const from = existing(step, "from");
  const [source, target] = [pointerIn(step, "from"), pointerIn(step, "path")];
  if (source === target) return step.root;
  if (target.startsWith(`${source}/`)) {
    throw new PatchFailure("a value cannot be moved into itself.", "Use `copy`, or another `path`.", from);
  }
  return add({ ...step, root: remove(step.root, from) }, valueAt(step.root, from) ?? null);
}

function copy(step: Step): Value {
  const result = add(step, valueAt(step.root, existing(step, "from")) ?? null);
  checkSize(result);
  return result;
}

function test(step: Step): Value {
  const path = existing(step, "path");
  const [actual, expected] = [valueAt(step.root, path) ?? null, valueIn(step)];
  if (equal(actual, expected)) return step.root;
  const show = (value: Value): string => `${typeof value === "string" ? "the text " : ""}${quoteValue(value)}`;
  const isPrivate = isSecretAt(step.root, path);
  throw new PatchFailure(
    isPrivate ? "the object has another value there." : `the object has ${show(actual)} there, not ${show(expected)}.`,
    "A failed `test` is an error. To skip such objects instead, narrow the rule's `match`.",
    path,
  );
}
