import { memoize } from "../../value/memoize.ts";
import { formatPath, type Path } from "../../value/path.ts";
import { equal, type Value } from "../../value/value.ts";
import { isListNode, isMappingNode, type YamlDocument } from "../../yaml/document.ts";
import { type Member, membersOf } from "../../yaml/edit/members.ts";
import type { NodeId } from "../../yaml/layout.ts";
import { readIfValid } from "../../yaml/read.ts";

/** A key such as `on` or `1.10` is the text that it is written as. */
export const READ_OPTIONS = { typeKey: String, carryComments: true, ownKeysWin: true };

/** A key with its value, or a list item, with its position in the text. */
export interface LocatedMember extends Member {
  readonly path: Path;
  /** Its collection is written with braces or brackets. */
  readonly isInFlow: boolean;
}

/** Every entry that the text spells out, in the order of the text, by its formatted path. */
export const entriesIn = memoize((document: YamlDocument): ReadonlyMap<string, LocatedMember> => {
  const entries = new Map<string, LocatedMember>();
  const visit = (node: NodeId, parent: Path): void => {
    const isList = isListNode(document, node);
    if (!isList && !isMappingNode(document, node)) return;
    const isInFlow = document.layout.kind(node).startsWith("flow");
    for (const [index, member] of membersOf(document, node).entries()) {
      const path = [...parent, isList ? index : (member.name ?? "<<")];
      entries.set(formatPath(path), { ...member, path, isInFlow });
      visit(member.node, path);
    }
  };
  visit(0, []);
  return entries;
});

export function entryAt(document: YamlDocument, path: Path | undefined): LocatedMember | undefined {
  return path && entriesIn(document).get(formatPath(path));
}

/** The text as a document, if it says just this. */
export function readIfEqual(text: string | undefined, wanted: Value): YamlDocument | undefined {
  const document = text === undefined ? undefined : readIfValid(text, READ_OPTIONS);
  return equal(document?.value, wanted) ? document : undefined;
}
