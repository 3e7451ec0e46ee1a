/** A node of a document: its position in reading order. The root is 0, and a mapping's children alternate key and value. */
export type NodeId = number;

export const NODE_KINDS = [
  "plain",
  "single",
  "double",
  "literal",
  "folded",
  "alias",
  "mapping",
  "list",
  "flow-mapping",
  "flow-list",
] as const;
export type NodeKind = (typeof NODE_KINDS)[number];

const [KIND, START, END, NEXT, FIELDS] = [0, 1, 2, 3, 4];

/** Where each node of a document starts and ends. One typed array, because a release can have millions of nodes. */
export class Layout {
  private fields: Int32Array;
  size = 0;

  constructor(capacity: number) {
    this.fields = new Int32Array(Math.max(capacity, 1) * FIELDS);
  }

  add(kind: NodeKind, start: number, end: number): NodeId {
    const base = this.size * FIELDS;
    if (base === this.fields.length) {
      const larger = new Int32Array(base * 2);
      larger.set(this.fields);
      this.fields = larger;
    }
    this.fields[base + KIND] = kind === "plain" ? 0 : NODE_KINDS.indexOf(kind);
    this.fields[base + START] = start;
    this.fields[base + END] = end;
    this.fields[base + NEXT] = this.size + 1;
    return this.size++;
  }

  /** Ends a collection after its last child. */
  close(node: NodeId, end: number): void {
    this.fields[node * FIELDS + END] = end;
    this.fields[node * FIELDS + NEXT] = this.size;
  }

  kind(node: NodeId): NodeKind {
    return NODE_KINDS[this.field(node, KIND)] ?? "plain";
  }

  /** At the quote, bracket, `|` or first dash, after any anchor or tag. An empty value starts and ends after its `:` or `-`. */
  start(node: NodeId): number {
    return this.field(node, START);
  }

  end(node: NodeId): number {
    return this.field(node, END);
  }

  /** The first node after this one and all that it holds. */
  next(node: NodeId): NodeId {
    return this.field(node, NEXT);
  }

  children(node: NodeId): NodeId[] {
    const children: NodeId[] = [];
    for (let id = node + 1; id < this.next(node); id = this.next(id)) children.push(id);
    return children;
  }

  /** Whether two texts have their nodes at the same offsets. */
  startsLike(other: Layout): boolean {
    for (let node = 0; node < this.size; node++) if (this.start(node) !== other.start(node)) return false;
    return this.size === other.size;
  }

  private field(node: NodeId, field: number): number {
    return this.fields[node * FIELDS + field] ?? 0;
  }
}
