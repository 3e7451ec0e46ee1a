import { getOrCreate } from "../value/maps.ts";
import { memoize } from "../value/memoize.ts";
import type { Path } from "../value/path.ts";
import type { Mapping, Value } from "../value/value.ts";
import type { Layout, NodeId } from "./layout.ts";

/** A node's anchor or tag. */
export interface NodeProperties {
  readonly start: number;
  readonly anchored: boolean;
}

/** Something that YAML allows, but that a reader of manifests should know about. */
export type YamlWarning =
  | { readonly type: "duplicate-key"; readonly path: Path; readonly offset: number; readonly node: NodeId }
  | { readonly type: "null-key" | "complex-key" | "not-finite"; readonly path: Path; readonly offset: number };

/** One YAML document: its value, and where each part of that value is in the text. */
export interface YamlDocument {
  readonly text: string;
  /** Null for an empty document. */
  readonly value: Value;
  readonly layout: Layout;
  readonly properties: ReadonlyMap<NodeId, NodeProperties>;
  /** From each alias to its anchor. */
  readonly aliases: ReadonlyMap<NodeId, NodeId>;
  /** From each alias to what it stands for. */
  readonly aliasValues: ReadonlyMap<NodeId, Value>;
  /** From each `<<` key to what it brings in. */
  readonly merges: ReadonlyMap<NodeId, Mapping>;
  /** The keys that are not named by their bare text: quoted, typed, or unusable (undefined). */
  readonly keyNames: ReadonlyMap<NodeId, string | undefined>;
  readonly warnings: readonly YamlWarning[];
}

export interface MappingEntry {
  readonly key: NodeId;
  readonly value: NodeId;
  /** Undefined for `<<`, and for a key that kubectl cannot name. */
  readonly name: string | undefined;
}

export function isMappingNode(document: YamlDocument, node: NodeId): boolean {
  const kind = document.layout.kind(node);
  return kind === "mapping" || kind === "flow-mapping";
}

export function isListNode(document: YamlDocument, node: NodeId): boolean {
  const kind = document.layout.kind(node);
  return kind === "list" || kind === "flow-list";
}

/** Where a node starts, with its anchor and tag. */
export function outerStart(document: YamlDocument, node: NodeId): number {
  return document.properties.get(node)?.start ?? document.layout.start(node);
}

/** A mapping's entries as written, duplicates included. */
export function entriesOf(document: YamlDocument, mapping: NodeId): MappingEntry[] {
  const { layout, keyNames, text } = document;
  const entries: MappingEntry[] = [];
  for (let key = mapping + 1; key < layout.next(mapping); key = layout.next(layout.next(key))) {
    const name = keyNames.has(key) ? keyNames.get(key) : text.slice(layout.start(key), layout.end(key));
    entries.push({ key, value: layout.next(key), name });
  }
  return entries;
}

/** An item of a list or an entry of a mapping. */
export interface NodeChild {
  /** Undefined for an entry that has no name. */
  readonly step: string | number | undefined;
  /** Where the item or the key starts. */
  readonly offset: number;
  readonly node: NodeId;
}

export function childrenOf(document: YamlDocument, parent: NodeId): NodeChild[] {
  const { layout } = document;
  if (isListNode(document, parent))
    return layout.children(parent).map((node, step) => ({ step, offset: layout.start(node), node }));
  const entries = isMappingNode(document, parent) ? entriesOf(document, parent) : [];
  return entries.map(({ key, value, name }) => ({ step: name, offset: layout.start(key), node: value }));
}

export interface NodeLocation extends Omit<NodeChild, "step"> {
  /** How many steps of the path exist as written. */
  readonly depth: number;
}

/** Follows a path as far as the text goes. It stops at an alias, and at a mapping that has the key only through `<<`. */
export function locate(document: YamlDocument, path: Path): NodeLocation {
  let found: NodeLocation = { node: 0, offset: document.layout.start(0), depth: 0 };
  for (const step of path) {
    const inner = childrenByStep(document, found.node).get(step);
    if (!inner) break;
    found = { node: inner.node, offset: inner.offset, depth: found.depth + 1 };
  }
  return found;
}

type Children = Map<NodeChild["step"], NodeChild>;

const indexesOf = memoize((_: YamlDocument) => new Map<NodeId, Children>());

/** Large collections are remembered, because a `kind: List` is asked for each of its thousands of items. */
function childrenByStep(document: YamlDocument, node: NodeId): Children {
  const build = (): Children => new Map(childrenOf(document, node).map((each) => [each.step, each]));
  return document.layout.next(node) - node > 1000 ? getOrCreate(indexesOf(document), node, build) : build();
}
