import type { Path } from "./path.ts";
import { child, equal, isList, isMapping, type Mapping, type Value, valueAt } from "./value.ts";

/** Sets a key of a mapping that is still being built. Plain assignment would turn `__proto__` into a prototype. */
export function putKey<T>(target: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

export function withKey(mapping: Mapping, key: string, value: Value): Mapping {
  if (child(mapping, key) === value) return mapping;
  const copy = { ...mapping };
  putKey(copy, key, value);
  return copy;
}

export function withoutKey(mapping: Mapping, key: string): Mapping {
  if (!Object.hasOwn(mapping, key)) return mapping;
  const { [key]: _removed, ...rest } = mapping;
  return rest;
}

/** Copies only the containers on the path, and makes the missing ones. Returns `root` itself if nothing changes. */
export function setAt(root: Mapping, path: Path, value: Value): Mapping;
export function setAt(root: Value | undefined, path: Path, value: Value): Value;
export function setAt(root: Value | undefined, path: Path, value: Value): Value {
  const descend = (parent: Value | undefined, depth: number): Value => {
    const step = path[depth];
    if (step === undefined) return value;
    const next = descend(child(parent, step), depth + 1);
    if (typeof step === "string") return withKey(isMapping(parent) ? parent : {}, step, next);
    const list = isList(parent) ? parent : [];
    return list[step] === next ? list : list.toSpliced(step, 1, next);
  };
  return descend(root, 0);
}

/** Removes a key or an item. Returns `root` itself if it is not there. */
export function removeAt(root: Mapping, path: Path): Mapping;
export function removeAt(root: Value, path: Path): Value;
export function removeAt(root: Value, path: Path): Value {
  const step = path.at(-1);
  const parentPath = path.slice(0, -1);
  const parent = valueAt(root, parentPath);
  if (step === undefined || child(parent, step) === undefined) return root;
  if (isList(parent)) return setAt(root, parentPath, parent.toSpliced(Number(step), 1));
  return isMapping(parent) ? setAt(root, parentPath, withoutKey(parent, String(step))) : root;
}

/** Also takes out the mappings that this leaves empty. */
export function removeWithParents(root: Mapping, path: Path): Mapping {
  const [rest, parent] = [removeAt(root, path), path.slice(0, -1)];
  return parent.length > 0 && equal(valueAt(rest, parent), {}) ? removeWithParents(rest, parent) : rest;
}
