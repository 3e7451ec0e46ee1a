import { LIMITS, megabytes } from "../limits.ts";
import { memoize } from "../value/memoize.ts";
import type { List, Mapping, Value } from "../value/value.ts";
import { PatchFailure } from "./result.ts";

interface Size {
  readonly nodes: number;
  readonly characters: number;
  readonly depth: number;
}

function measure(value: Value): Size {
  if (typeof value === "object" && value !== null) return measureCollection(value);
  return { nodes: 1, characters: typeof value === "string" ? value.length : 0, depth: 0 };
}

/** Copies share their parts, so remembering sizes keeps the measuring as cheap as the copying. */
const measureCollection = memoize((value: List | Mapping): Size => {
  const size = { nodes: 1, characters: 0, depth: 1 };
  for (const [key, inner] of Object.entries(value)) {
    const { nodes, characters, depth } = measure(inner);
    size.nodes += nodes;
    size.characters += key.length + characters;
    size.depth = Math.max(size.depth, depth + 1);
  }
  return size;
});

/** Refuses to put a value so deep that the object passes the limit on nesting. */
export function checkDepth(level: number, value: Value): void {
  if (level + measure(value).depth <= LIMITS.depth) return;
  throw new PatchFailure(
    `the object would pass the limit of ${LIMITS.depth} levels of nesting.`,
    "Use a shorter path.",
  );
}

/** Each `copy` can double an object. The limit is on the whole, so that spreading copies over rules is no way round. */
export function checkSize(object: Value): void {
  const { nodes, characters } = measure(object);
  if (nodes <= LIMITS.aliasNodes && characters <= LIMITS.inputBytes) return;
  const limit = nodes > LIMITS.aliasNodes ? `${LIMITS.aliasNodes} values` : megabytes(LIMITS.inputBytes);
  throw new PatchFailure(
    `copying would take the object past the limit of ${limit}.`,
    "Look for `copy` operations that copy what earlier ones made.",
  );
}
