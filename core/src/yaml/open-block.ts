/**
 * A file may end inside a block of text, with no line break. kubectl and Helm 4 then add one to the text, and kustomize and
 * Helm 3 do not. A line after the block would change its text for some of them, so the block has to stay last.
 */
import { Refusal } from "../limits.ts";
import { formatPath, type Path } from "../value/path.ts";
import { withoutKey } from "../value/update.ts";
import { child, equal, isList, isMapping, type Value, valueAt } from "../value/value.ts";
import type { YamlDocument } from "./document.ts";
import { membersOf } from "./edit/members.ts";

/** `after`, in an order that writes its new keys ahead of such a block. Throws a `Refusal` where no order does. */
export function withOpenBlockLast(document: YamlDocument, after: Value, name: string): Value {
  const path = openBlockIn(document);
  // A patch means the same with or without the line break.
  if (!path || path.at(-1) === "patch" || typeof valueAt(after, path) !== "string") return after;
  const reorder = (value: Value, [step, ...rest]: Path): Value => {
    if (step === undefined) return value;
    const inner = reorder(child(value, step) ?? null, rest);
    if (isMapping(value)) return { ...withoutKey(value, String(step)), [step]: inner };
    if (!isList(value)) return value;
    if (step === value.length - 1) return value.with(step, inner);
    throw new Refusal(
      `${name} ends inside the text of \`${formatPath(path)}\`, with no line break, and a line after it could add one to that text. End the file with a line break, and start the block with \`|-\` if its text must have none.`,
    );
  };
  return equal(after, document.value) ? after : reorder(after, path);
}

function openBlockIn(document: YamlDocument): Path | undefined {
  const { text, layout } = document;
  const last = layout.size - 1;
  const isOpen =
    !text.endsWith("\n") &&
    layout.end(last) >= text.trimEnd().length &&
    /^[|>](?!\d?-)/.test(text.slice(layout.start(last)));
  if (!isOpen) return undefined;
  const path: (string | number)[] = [];
  for (let node = 0; node !== last; ) {
    const members = membersOf(document, node);
    path.push(members.at(-1)?.name ?? members.length - 1);
    node = members.at(-1)?.node ?? last;
  }
  return path;
}
