import type { Path } from "../value/path.ts";
import { child, isList, isMapping, type Value } from "../value/value.ts";
import { quoteValue } from "./dropped.ts";
import { PatchFailure } from "./result.ts";

const INDEX = /^(0|[1-9][0-9]*)$/;

/** Maps whose keys often hold a slash and whose values never have parts. */
const FLAT_MAPS = new Set(["labels", "annotations", "matchLabels", "nodeSelector", "limits", "requests"]);

/** Spells a path as an RFC 6901 JSON Pointer. */
export function formatPointer(path: Path): string {
  return path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

function parsePointer(pointer: string): string[] {
  if (pointer !== "" && !pointer.startsWith("/")) {
    const guess = `/${pointer.includes("/") ? pointer : pointer.replace(/\[(\d+)\]/g, ".$1").replaceAll(".", "/")}`;
    throw new PatchFailure("the path does not start with `/`.", `Write it as a JSON Pointer, such as \`${guess}\`.`);
  }
  if (/~(?![01])/.test(pointer)) {
    throw new PatchFailure("the path has a stray `~`.", "Inside a key, write `~` as `~0` and `/` as `~1`.");
  }
  return pointer
    .split("/")
    .slice(1)
    .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The path that a pointer names. All of it must exist, except for `adding`, where the last step may be new. */
export function resolvePointer(root: Value, pointer: string, adding = false): Path {
  const tokens = parsePointer(pointer);
  const path: (string | number)[] = [];
  let parent: Value | undefined = root;
  for (const [depth, token] of tokens.entries()) {
    const mayBeNew = adding && depth === tokens.length - 1;
    const step: string | number = isList(parent) ? resolveIndex(parent.length, token, mayBeNew, path) : token;
    if (!isList(parent) && !(isMapping(parent) && (mayBeNew || Object.hasOwn(parent, token)))) {
      throw missing(parent, tokens, path, adding);
    }
    path.push(step);
    parent = child(parent, step);
  }
  return path;
}

function resolveIndex(length: number, token: string, mayBeNew: boolean, list: Path): number {
  if (token === "-" && mayBeNew) return length;
  const where = `\`${formatPointer(list)}\``;
  if (!INDEX.test(token)) {
    throw new PatchFailure(
      `${where} is a list, and ${quoteValue(token)} is not a position in it.`,
      "Count items from 0, or end an `add` with `-` to append. To pick an item by its name, use a `patch`.",
      list,
    );
  }
  if (Number(token) < length + (mayBeNew ? 1 : 0)) return Number(token);
  throw new PatchFailure(
    `${where} has ${length} ${length === 1 ? "item" : "items"}, so there is no position ${token}.`,
    "Count items from 0, or end an `add` with `-` to append.",
    list,
  );
}

/** The pointer that was probably meant, where a slash inside a key was taken for a step. */
function withEscapedSlash(parent: Value | undefined, tokens: readonly string[], depth: number): string | undefined {
  const flatMap = tokens.findIndex((token, index) => FLAT_MAPS.has(token) && index >= depth - 1);
  const start = flatMap >= 0 ? flatMap + 1 : depth;
  const key = tokens.slice(start).join("/");
  const isLikely = tokens.length - start > 1 && (flatMap >= 0 || child(parent, key) !== undefined);
  return isLikely ? formatPointer([...tokens.slice(0, start), key]) : undefined;
}

function missing(parent: Value | undefined, tokens: readonly string[], found: Path, adding: boolean): PatchFailure {
  const absent = tokens.slice(0, found.length + (isMapping(parent) ? 1 : 0));
  const state = isMapping(parent) ? "does not exist" : parent === null ? "is null" : "is a single value, with no parts";
  const field = absent.at(-1);
  const escaped = withEscapedSlash(parent, tokens, found.length);
  const slash = escaped ? ["A `/` inside a key must be written `~1`."] : [];
  const remedies = escaped ? [`Write the path as \`${escaped}\`.`] : [];

  if (field === "labels" || field === "annotations") {
    remedies.push(`Use the rule's \`${field}\` instead, which works whether or not the object has any.`);
  } else if (!escaped && adding) {
    remedies.push("`add` makes no parents: add the parent first, or use a `patch`, which does.");
  } else if (!escaped) {
    remedies.push(
      "Narrow the rule's `match` to objects that have it, or use a `patch`, which sets or removes either way.",
    );
  }
  return new PatchFailure([`\`${formatPointer(absent)}\` ${state}.`, ...slash].join(" "), remedies.join(" "), found);
}
