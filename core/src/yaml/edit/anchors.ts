import type { Value } from "../../value/value.ts";
import type { YamlDocument } from "../document.ts";
import type { NodeId } from "../layout.ts";

/** Remembers which anchors an edit has changed or removed, so that the edit does not leak through their aliases. */
export class AnchorTracker {
  /** What each such anchor now holds; undefined if it is gone. */
  private readonly changed = new Map<NodeId, Value | undefined>();

  constructor(private readonly document: YamlDocument) {}

  get areIntact(): boolean {
    return this.changed.size === 0;
  }

  edited(node: NodeId, value: Value): void {
    if (this.document.properties.get(node)?.anchored) this.changed.set(node, value);
  }

  /** The nodes from `first` to the end of `last` leave the text. */
  dropped(first: NodeId, last: NodeId = first): void {
    const { properties, layout } = this.document;
    if (properties.size === 0) return;
    for (let node = first; node < layout.next(last); node++)
      if (properties.has(node)) this.changed.set(node, undefined);
  }

  /** What an alias, which resolved to `before`, now resolves to. */
  resolve(alias: NodeId, before: Value | undefined): Value | undefined {
    const anchor = this.document.aliases.get(alias) ?? -1;
    return this.changed.has(anchor) ? this.changed.get(anchor) : before;
  }

  /** Whether the node holds an alias whose anchor has changed. */
  hasStaleAlias(node: NodeId): boolean {
    if (this.areIntact) return false;
    const { aliases, layout } = this.document;
    for (let inner = node; inner < layout.next(node); inner++)
      if (this.changed.has(aliases.get(inner) ?? -1)) return true;
    return false;
  }
}
