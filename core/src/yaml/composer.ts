import { LIMITS } from "../limits.ts";
import type { Path } from "../value/path.ts";
import { putKey } from "../value/update.ts";
import { isList, isMapping, type Mapping, type Scalar, type Value } from "../value/value.ts";
import type { NodeProperties, YamlDocument, YamlWarning } from "./document.ts";
import { YamlError } from "./error.ts";
import { Layout, type NodeId, type NodeKind } from "./layout.ts";

/** What unquoted values and keys mean, `<<` among them. */
export interface ScalarResolver {
  readonly typeScalar: (text: string) => Scalar;
  readonly typeKey: (text: string) => string | undefined;
  /** A mapping's own key beats a `<<` that follows it, as in a rule file. */
  readonly ownKeysWin?: boolean;
}

/** A collection that is still being read. */
interface Frame {
  readonly node: NodeId;
  readonly value: Value[] | Record<string, Value>;
  /** Nodes before this one, with aliases counted in full. */
  readonly weightBefore: number;
  /** The key that waits for its value, or -1. */
  keyNode: NodeId;
  key: string | undefined;
  /** Keys that came through `<<`, which an entry may repeat without being a duplicate. */
  merged?: Set<string>;
}

interface Anchor {
  readonly node: NodeId;
  /** Undefined until the node is complete. */
  value: Value | undefined;
  weight: number;
  levels: number;
}

/** Builds a document from its nodes in reading order, resolving aliases, `<<` and duplicate keys as kubectl does. */
export class Composer {
  readonly layout: Layout;
  private readonly properties = new Map<NodeId, NodeProperties>();
  private readonly aliases = new Map<NodeId, NodeId>();
  private readonly aliasValues = new Map<NodeId, Value>();
  private readonly merges = new Map<NodeId, Mapping>();
  private readonly keyNames = new Map<NodeId, string | undefined>();
  private readonly warnings: YamlWarning[] = [];
  private readonly anchorsByName = new Map<string, Anchor>();
  private readonly anchorsByNode = new Map<NodeId, Anchor>();
  private readonly frames: Frame[] = [];
  private frame: Frame | undefined;
  private root: Value = null;
  private aliasWeight = 0;

  constructor(
    private readonly text: string,
    private readonly typing: ScalarResolver,
    capacity: number,
  ) {
    this.layout = new Layout(capacity);
  }

  /** Whether the next node is a mapping's key. */
  get awaitsKey(): boolean {
    return this.frame !== undefined && this.frame.keyNode === -1 && !Array.isArray(this.frame.value);
  }

  get parent(): NodeId | undefined {
    return this.frame?.node;
  }

  /** Gives the next node an anchor, a tag or both. */
  mark(start: number, anchorName: string | undefined): void {
    const node = this.layout.size;
    this.properties.set(node, { start, anchored: anchorName !== undefined });
    if (anchorName === undefined) return;
    const anchor: Anchor = { node, value: undefined, weight: 1, levels: 0 };
    this.anchorsByName.set(anchorName, anchor);
    this.anchorsByNode.set(node, anchor);
  }

  /** `typed` is whether the content may be something other than text: it is unquoted, or its tag says so. */
  scalar(kind: NodeKind, start: number, end: number, content: string, typed: boolean): void {
    const node = this.layout.add(kind, start, end);
    if (this.frame && this.awaitsKey) {
      const name = !typed ? content : content === "<<" ? undefined : this.typing.typeKey(content);
      if (name === undefined && content !== "<<") this.note("null-key", node);
      if (name === undefined && content === "<<") this.merges.set(node, {});
      if (kind !== "plain" || name !== content || this.text[start] !== content[0] || end - start !== content.length) {
        this.keyNames.set(node, name);
      }
      this.frame.keyNode = node;
      this.frame.key = name;
      this.settleAnchor(node, name ?? null, 1);
      return;
    }
    const value = typed ? this.typing.typeScalar(content) : content;
    if (typeof value === "number" && !Number.isFinite(value)) this.note("not-finite", node);
    this.settleAnchor(node, value, 1);
    this.attach(node, value);
  }

  alias(start: number, end: number, name: string): void {
    const anchor = this.anchorsByName.get(name);
    if (!anchor)
      throw new YamlError("a value starts with `*`, and no anchor of that name comes before it", this.text, start);
    if (anchor.value === undefined) throw new YamlError("an anchor contains itself", this.text, start);
    this.aliasWeight += anchor.weight;
    if (this.aliasWeight > LIMITS.aliasNodes || this.frames.length + anchor.levels > LIMITS.depth) {
      const limit = `${LIMITS.aliasNodes} values or ${LIMITS.depth} levels`;
      throw new YamlError(`its aliases expand past the limit of ${limit}`, this.text, start, { overLimit: true });
    }
    const node = this.layout.add("alias", start, end);
    this.aliases.set(node, anchor.node);
    this.aliasValues.set(node, anchor.value);
    this.attach(node, anchor.value);
  }

  open(kind: NodeKind, start: number): void {
    const weightBefore = this.layout.size + this.aliasWeight;
    const value = kind === "list" || kind === "flow-list" ? [] : {};
    this.frame = { node: this.layout.add(kind, start, start), value, weightBefore, keyNode: -1, key: undefined };
    this.frames.push(this.frame);
  }

  close(end: number): void {
    const closed = this.frames.pop();
    if (!closed) return;
    this.frame = this.frames[this.frames.length - 1];
    this.layout.close(closed.node, end);
    this.settleAnchor(closed.node, closed.value, this.layout.size + this.aliasWeight - closed.weightBefore);
    this.attach(closed.node, closed.value);
  }

  finish(): YamlDocument {
    if (this.layout.size === 0) this.layout.add("plain", this.text.length, this.text.length);
    const { text, layout, properties, aliases, aliasValues, merges, keyNames, warnings } = this;
    return { text, value: this.root, layout, properties, aliases, aliasValues, merges, keyNames, warnings };
  }

  private settleAnchor(node: NodeId, value: Value, weight: number): void {
    const anchor = this.anchorsByNode.size > 0 ? this.anchorsByNode.get(node) : undefined;
    if (anchor) Object.assign(anchor, { value, weight, levels: levelsOf(value) });
  }

  private attach(node: NodeId, value: Value): void {
    const { frame } = this;
    if (!frame) this.root = value;
    else if (Array.isArray(frame.value)) frame.value.push(value);
    else if (frame.keyNode === -1) {
      frame.key = value === null || typeof value === "object" ? undefined : String(value);
      if (frame.key === undefined) this.note(value === null ? "null-key" : "complex-key", node);
      this.keyNames.set(node, frame.key);
      frame.keyNode = node;
    } else {
      if (frame.key !== undefined) this.put(frame, frame.value, frame.key, value);
      else if (this.merges.has(frame.keyNode)) this.merge(frame, frame.value, value);
      frame.keyNode = -1;
      frame.key = undefined;
    }
  }

  private put(frame: Frame, mapping: Record<string, Value>, key: string, value: Value): void {
    if (Object.hasOwn(mapping, key) && !frame.merged?.delete(key)) {
      const offset = this.layout.start(frame.keyNode);
      this.warnings.push({ type: "duplicate-key", path: this.path(), offset, node: frame.node });
    }
    putKey(mapping, key, value);
  }

  /** In a list of sources the first wins. Against the mapping's own keys, kubectl lets the later line win. */
  private merge(frame: Frame, mapping: Record<string, Value>, source: Value): void {
    const brought: Record<string, Value> = {};
    for (const item of isList(source) ? source.toReversed() : [source]) {
      if (!isMapping(item)) {
        throw new YamlError("`<<` takes a mapping or a list of mappings", this.text, this.layout.start(frame.keyNode));
      }
      for (const [key, value] of Object.entries(item)) putKey(brought, key, value);
    }
    this.merges.set(frame.keyNode, brought);
    frame.merged ??= new Set();
    for (const [key, value] of Object.entries(brought)) {
      if (this.typing.ownKeysWin && Object.hasOwn(mapping, key)) continue;
      frame.merged.add(key);
      putKey(mapping, key, value);
    }
  }

  private note(type: "null-key" | "complex-key" | "not-finite", node: NodeId): void {
    this.warnings.push({ type, path: this.path(), offset: this.layout.start(node) });
  }

  private path(): Path {
    return this.frames.flatMap(({ value, key }) => (Array.isArray(value) ? value.length : (key ?? [])));
  }
}

function levelsOf(value: Value): number {
  if (typeof value !== "object" || value === null) return 0;
  return Object.values(value).reduce<number>((deepest, item) => Math.max(deepest, levelsOf(item)), 0) + 1;
}
