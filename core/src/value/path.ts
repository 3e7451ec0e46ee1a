import { getOrCreate } from "./maps.ts";

/** Keys and list positions, from an object's root. */
export type Path = readonly (string | number)[];

const BARE_KEY = /^[A-Za-z_][A-Za-z0-9_-]*$/;

/** Spells a path as findings do: `containers[0]`, `metadata.labels["a.b/c"]`. Distinct paths never share a spelling. */
export function formatPath(path: Path): string {
  let text = "";
  for (const step of path) {
    if (typeof step === "number") text += `[${step}]`;
    else if (!BARE_KEY.test(step)) text += `[${JSON.stringify(step)}]`;
    else text += text === "" ? step : `.${step}`;
  }
  return text;
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, depth) => step === path[depth]);
}

/** Whether one path lies on the other, so that a change at either is a change at both. */
export function overlaps(a: Path, b: Path): boolean {
  return startsWith(a, b) || startsWith(b, a);
}

/** `startsWith` for paths as `formatPath` spells them. It is not meant for the root, which is spelt as nothing. */
export function liesUnder(path: string, above: string): boolean {
  return path.startsWith(above) && /^$|[.[]/.test(path.charAt(above.length));
}

interface PathTree {
  isEnd?: true;
  next?: Map<string | number, PathTree>;
}

/** Tests whether a path overlaps any of these, in a time that does not grow with their number. */
export function overlapsAny(paths: readonly Path[]): (path: Path) => boolean {
  const root: PathTree = {};
  for (const path of paths) {
    let node = root;
    for (const step of path) {
      node.next ??= new Map();
      node = getOrCreate(node.next, step, () => ({}));
    }
    node.isEnd = true;
  }
  return (path) => {
    let node: PathTree | undefined = paths.length > 0 ? root : undefined;
    for (const step of path) if (!node?.isEnd) node = node?.next?.get(step);
    return node !== undefined;
  };
}
