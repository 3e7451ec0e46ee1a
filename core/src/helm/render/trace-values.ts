import { getOrCreate } from "../../value/maps.ts";
import { copyOf } from "../chart/coalesce.ts";
import { conditionsOf } from "../chart/dependencies.ts";
import type { TemplatePosition, ValuesPath } from "../chart/error.ts";
import { decodeUtf8, encodeUtf8 } from "../template/bytes.ts";
import { type GoList, type GoMap, type GoValue, isList, isMap } from "../template/value.ts";
import type { ChartScope } from "./scope.ts";
import type { ValueRead } from "./types.ts";

export type Step = string | number;
type Container = GoMap | GoList;

const isContainer = (value: unknown): value is Container => value instanceof Map || Array.isArray(value);

function itemAt(container: unknown, step: Step): GoValue | undefined {
  if (container instanceof Map) return container.get(step);
  return Array.isArray(container) && typeof step === "number" ? container[step] : undefined;
}

/** One path in the values, and how templates have used it. */
class PathNode {
  readonly children = new Map<Step, PathNode>();
  positions: Set<TemplatePosition> | undefined;
  isWhole = false;
  isIterated = false;

  constructor(private readonly parent?: PathNode) {}

  child(step: Step): PathNode {
    return getOrCreate(this.children, step, () => new PathNode(this));
  }

  readAt(position: TemplatePosition | undefined): this {
    if (!this.positions && this.parent?.parent) this.parent.readAt(undefined);
    this.positions ??= new Set();
    if (position) this.positions.add(position);
    return this;
  }
}

/** A merged map stands for each map that went into it. The bound is for a map that contains itself. */
const MAX_PATHS = 32;

/** Follows the maps and lists of the values by their identity, wherever templates hand them. */
export class ValuesTracer {
  private readonly root = new PathNode();
  private readonly paths = new WeakMap<Container, PathNode[]>();
  /** The lists that a list was made from. */
  private readonly sources = new WeakMap<Container, readonly unknown[]>();
  private readonly original: GoMap;
  private lastRead: readonly PathNode[] = [];

  constructor(scopes: readonly ChartScope[]) {
    this.original = copyOf(scopes[0]?.values ?? new Map());
    for (const { instance, values, valuesPath } of scopes) {
      const owners = [this.root];
      for (const key of valuesPath) owners.push((owners.at(-1) as PathNode).child(key));
      const own = owners.at(-1) as PathNode;
      this.tag(values, [own]);
      this.tag(
        values.get("global"),
        owners.map((owner) => owner.child("global")),
      );
      for (const dependency of instance.chart.metadata.dependencies) {
        for (const path of conditionsOf(dependency)) this.follow([own], values, encodeUtf8(path).split("."), undefined);
        for (const tag of dependency.tags) this.follow([this.root], undefined, ["tags", encodeUtf8(tag)], undefined);
      }
    }
  }

  read(container: unknown, steps: readonly Step[], position: TemplatePosition): void {
    this.follow([], container, steps, position);
  }

  /** Goes on from the last read, which found nothing. */
  readFurther(steps: readonly Step[], position: TemplatePosition): void {
    this.follow(this.lastRead, undefined, steps, position);
  }

  /** An empty map that takes the place of what was just read, as in `.Values.extra | default dict`. */
  standIn(fallback: GoValue): void {
    if (isMap(fallback) && fallback.size === 0) this.tag(fallback, this.lastRead);
  }

  iterate(value: unknown, position: TemplatePosition): void {
    if (!isContainer(value) || !this.paths.has(value)) return;
    for (const node of this.paths.get(value) ?? []) node.readAt(position).isIterated = true;
    for (const step of value.keys()) this.read(value, [step], position);
  }

  useWhole(value: unknown, position: TemplatePosition): void {
    if (!isContainer(value)) return;
    const reached = new Set([value]);
    for (const container of reached) {
      for (const node of this.paths.get(container) ?? []) node.readAt(position).isWhole = true;
      for (const item of [...container.values(), ...(this.sources.get(container) ?? [])]) {
        if (isContainer(item)) reached.add(item);
      }
    }
  }

  /** `target` is a copy of `source`, or has been merged with it. */
  inherit(target: unknown, source: unknown): void {
    const pairs = new Map([[target, source]]);
    for (const [to, from] of pairs) {
      if (to === from || !isContainer(to) || !isContainer(from)) continue;
      this.tag(to, this.paths.get(from) ?? []);
      for (const [step, item] of from.entries()) {
        if (isContainer(item) && !pairs.has(itemAt(to, step))) pairs.set(itemAt(to, step), item);
      }
    }
  }

  derive(list: GoValue, sources: readonly unknown[]): void {
    if (isList(list)) this.sources.set(list, sources);
  }

  reads(): ValueRead[] {
    const reads: ValueRead[] = [];
    const queue = [{ node: this.root, path: [] as ValuesPath, value: this.original as GoValue | undefined }];
    for (const { node, path, value } of queue) {
      const { positions, isWhole, isIterated } = node;
      if (positions) reads.push({ path, isSet: value !== undefined, isWhole, isIterated, positions: [...positions] });
      for (const [step, inner] of node.children) {
        queue.push({
          node: inner,
          path: [...path, typeof step === "string" ? decodeUtf8(step) : step],
          value: itemAt(value, step),
        });
      }
    }
    return reads;
  }

  private follow(
    from: readonly PathNode[],
    container: unknown,
    steps: readonly Step[],
    position: TemplatePosition | undefined,
  ): void {
    let [nodes, value] = [from, container];
    for (const step of steps) {
      nodes = ((isContainer(value) ? this.paths.get(value) : undefined) ?? nodes).map((node) =>
        node.child(step).readAt(position),
      );
      value = itemAt(value, step);
      this.tag(value, nodes);
    }
    this.lastRead = nodes;
  }

  private tag(value: unknown, nodes: readonly PathNode[]): void {
    if (!isContainer(value) || nodes.length === 0) return;
    const known = this.paths.get(value) ?? [];
    for (const node of nodes) if (known.length < MAX_PATHS && !known.includes(node)) known.push(node);
    this.paths.set(value, known);
  }
}
