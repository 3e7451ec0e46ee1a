import { type Matcher, RE2JS, RE2JSException } from "re2js";
import { bytesOf, decodeUtf8, encodeUtf8, isAscii } from "../template/bytes.ts";
import { type CallContext, define, type FunctionTable } from "../template/function.ts";
import { checkListLength, checkTextLength } from "../template/limits.ts";
import { nilList, typedList } from "../template/value.ts";
import { characters } from "./go-text.ts";
import { withMustTwins } from "./lists.ts";

const MAX_CACHED = 500;
const BYTES_PER_STEP = 16;
const compiled = new Map<string, RE2JS>();

class PatternError extends Error {}

/** For a byte string. */
export function compileRegex(pattern: string): RE2JS {
  let regex = compiled.get(pattern);
  if (regex) return regex;
  try {
    regex = RE2JS.compile(decodeUtf8(pattern));
  } catch (error) {
    throw error instanceof RE2JSException ? new PatternError(encodeUtf8(error.message)) : error;
  }
  if (compiled.size >= MAX_CACHED) compiled.clear();
  compiled.set(pattern, regex);
  return regex;
}

/** Offsets count bytes either way. */
function matcherFor(pattern: string, text: string, context: CallContext): Matcher {
  context.spend(Math.floor(text.length / BYTES_PER_STEP));
  return compileRegex(pattern).matcher(isAscii(text) ? text : bytesOf(text));
}

/** Visits each match in turn, `limit` of them unless that is negative. Go skips an empty match right after another. */
function* matches(pattern: string, text: string, limit: number, context: CallContext): Generator<Matcher> {
  const matcher = matcherFor(pattern, text, context);
  let [from, previousEnd, count] = [0, -1, 0];
  while (count !== limit && from <= text.length && matcher.find(from)) {
    const end = matcher.end();
    if (end !== previousEnd) {
      checkListLength(++count);
      context.spend(1);
      yield matcher;
    }
    previousEnd = end;
    from = end > from ? end : from + (characters(text.slice(from, from + 4))[0]?.length ?? 1);
  }
}

function replaceAll(pattern: string, text: string, context: CallContext, replacement: (match: Matcher) => string) {
  let [result, position] = ["", 0];
  for (const match of matches(pattern, text, -1, context)) {
    result += text.slice(position, match.start()) + replacement(match);
    position = match.end();
    checkTextLength(result.length);
  }
  return result + text.slice(position);
}

/** A name takes all the letters that follow it, so `$1x` is not the first group and an x, but nothing. */
function expand(template: string, text: string, match: Matcher): string {
  return template.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return "$";
    const named = Object.hasOwn(match.namedGroups, name) ? match.namedGroups[name] : undefined;
    const group = /^(?:0|[1-9]\d*)$/.test(name) ? Number(name) : named;
    if (group === undefined || group > match.groupCount() || match.start(group) < 0) return "";
    return text.slice(match.start(group), match.end(group));
  });
}

function findAll(pattern: string, text: string, limit: number, context: CallContext): string[] {
  return Array.from(matches(pattern, text, limit, context), (match) => text.slice(match.start(), match.end()));
}

function split(pattern: string, text: string, limit: number, context: CallContext): string[] {
  const parts: string[] = [];
  let [position, lastStart] = [0, 0];
  for (const match of matches(pattern, text, limit, context)) {
    if (parts.length === limit - 1) break;
    lastStart = match.start();
    if (match.end() > 0) parts.push(text.slice(position, lastStart));
    position = match.end();
  }
  if (text === "") return pattern === "" ? [] : [""];
  return lastStart < text.length ? [...parts, text.slice(position)] : parts;
}

const isMatch = (pattern: string, text: string, context: CallContext) => matcherFor(pattern, text, context).find();

export const REGEX_FUNCTIONS: FunctionTable = {
  mustRegexMatch: define(["string", "string"], isMatch),
  regexMatch: define(["string", "string"], (pattern, text, context) => {
    try {
      return isMatch(pattern, text, context);
    } catch (error) {
      if (error instanceof PatternError) return false;
      throw error;
    }
  }),
  regexQuoteMeta: define(["string"], (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&")),
  ...withMustTwins({
    regexFind: define(["string", "string"], (pattern, text, context) => findAll(pattern, text, 1, context)[0] ?? ""),
    regexFindAll: define(["string", "string", "int"], (pattern, text, limit, context) => {
      const found = findAll(pattern, text, limit, context);
      return found.length === 0 ? nilList("[]string") : typedList("[]string", found);
    }),
    regexReplaceAll: define(["string", "string", "string"], (pattern, text, template, context) =>
      replaceAll(pattern, text, context, (match) => expand(template, text, match)),
    ),
    regexReplaceAllLiteral: define(["string", "string", "string"], (pattern, text, replacement, context) =>
      replaceAll(pattern, text, context, () => replacement),
    ),
    regexSplit: define(["string", "string", "int"], (pattern, text, limit, context) => {
      const parts = split(pattern, text, limit, context);
      return limit === 0 ? nilList("[]string") : typedList("[]string", parts);
    }),
  }),
};
