import { define, type FunctionTable } from "../template/function.ts";
import { GoObject, type Methods, SizedInt } from "../template/value.ts";
import { quote } from "./go-text.ts";

// Helm uses Masterminds' semver, which reads more than the standard allows, and differs from npm's on pre-releases.

export interface Version {
  /** Major, minor and patch. */
  readonly numbers: readonly bigint[];
  readonly prerelease: string;
  readonly metadata: string;
}

const IDENTIFIERS = "[0-9A-Za-z-]+(?:\\.[0-9A-Za-z-]+)*";
const VERSION = new RegExp(`^v?(\\d+)(?:\\.(\\d+))?(?:\\.(\\d+))?(?:-(${IDENTIFIERS}))?(?:\\+(${IDENTIFIERS}))?$`);

const PATTERN = `v?[\\dxX*]+(?:\\.[\\dxX*]+){0,2}(?:-${IDENTIFIERS})?(?:\\+${IDENTIFIERS})?`;
const OPERATOR = "!=|>=|=>|<=|=<|~>|[=<>~^]|";
const COMPARISON = new RegExp(`(${OPERATOR})\\s*(${PATTERN})`, "g");
const COMPARISONS = new RegExp(
  `^\\s*(?:${OPERATOR})\\s*${PATTERN}(?:(?:\\s*,\\s*|\\s+)(?:(?:${OPERATOR.slice(0, -1)})\\s*)?${PATTERN})*\\s*$`,
);
const HYPHEN_RANGE = new RegExp(`\\s*(${PATTERN})\\s+-\\s+(${PATTERN})\\s*`, "g");

const MAX_VERSION_LENGTH = 256;
const MAX_CONSTRAINT_LENGTH = 512;

export function parseVersion(text: string): Version {
  if (text.length > MAX_VERSION_LENGTH) throw new Error(`version string is too long (max ${MAX_VERSION_LENGTH} bytes)`);
  const [, major, minor = "0", patch = "0", prerelease = "", metadata = ""] = VERSION.exec(text) ?? [];
  if (major === undefined) throw new Error("invalid semantic version");
  const numbers = [major, minor, patch].map(BigInt);
  if (numbers.some((number) => number >= 2n ** 64n))
    throw new Error("error parsing version segment: value out of range");
  if (/(?:^|\.)0\d+(?:\.|$)/.test(prerelease)) throw new Error("version segment starts with 0");
  return { numbers, prerelease, metadata };
}

const formatVersion = ({ numbers, prerelease, metadata }: Version): string =>
  numbers.join(".") + (prerelease && `-${prerelease}`) + (metadata && `+${metadata}`);

const order = <T>(a: T, b: T): number => (a < b ? -1 : a > b ? 1 : 0);

function compareIdentifiers(a: string, b: string): number {
  if (a === "" || b === "") return order(a, b);
  const [left, right] = [a, b].map((part) =>
    /^\d+$/.test(part) && BigInt(part) < 2n ** 64n ? BigInt(part) : undefined,
  );
  if (left === undefined) return right === undefined ? order(a, b) : 1;
  return right === undefined ? -1 : order(left, right);
}

function compareNumbers(a: Version, b: Version, count: number): number {
  return a.numbers.slice(0, count).reduce((result, number, index) => result || order(number, b.numbers[index]), 0);
}

export function compareVersions(a: Version, b: Version): number {
  const byNumbers = compareNumbers(a, b, 3);
  if (byNumbers !== 0 || a.prerelease === b.prerelease) return byNumbers;
  if (a.prerelease === "" || b.prerelease === "") return a.prerelease === "" ? 1 : -1;
  const [left, right] = [a.prerelease.split("."), b.prerelease.split(".")];
  const longer = left.length > right.length ? left : right;
  return longer.reduce((result, _, index) => result || compareIdentifiers(left[index] ?? "", right[index] ?? ""), 0);
}

interface Comparison {
  readonly operator: string;
  readonly bound: Version;
  /** How many numbers come before the first wildcard: 2 in `1.2` and `1.2.x`, and 0 in `*`. */
  readonly given: number;
}

function parseComparison(operator: string, pattern: string): Comparison {
  const [, core = "", suffix = ""] = /^v?([^-+]*)(.*)$/.exec(pattern) ?? [];
  const parts = core.split(".");
  const given = [...parts, "x"].findIndex((part) => /^[xX*]$/.test(part));
  const numbers = [0, 1, 2].map((index) => (index < given ? parts[index] : "0"));
  return { operator, given, bound: parseVersion(numbers.join(".") + suffix) };
}

function holds(version: Version, { operator, bound, given }: Comparison): boolean {
  const whole = compareVersions(version, bound);
  const sharesNumbers = (count: number) => compareNumbers(version, bound, count) === 0;
  const firstNonZero = bound.numbers.findIndex((number) => number > 0n);
  const isPartial = given === 1 || given === 2;
  const isNear = whole >= 0 && ((firstNonZero === -1 && !isPartial) || sharesNumbers(given === 1 ? 1 : 2));
  switch (operator) {
    case "!=":
      return isPartial
        ? !sharesNumbers(given) || (given === 2 && version.prerelease !== bound.prerelease)
        : whole !== 0;
    case ">":
      return (isPartial ? compareNumbers(version, bound, given) : whole) > 0;
    case "<":
      return whole < 0;
    case ">=":
    case "=>":
      return whole >= 0;
    case "<=":
    case "=<":
      return (given < 3 ? compareNumbers(version, bound, given || 2) : whole) <= 0;
    case "~":
    case "~>":
      return isNear;
    case "^":
      return whole >= 0 && sharesNumbers(Math.min(firstNonZero + 1 || 3, given || 3));
    default:
      return given < 3 ? isNear : whole === 0;
  }
}

/** Whether a version meets a constraint such as `>=1.19-0 <2 || ~3.1`. Throws if either cannot be read. */
export function satisfies(constraint: string, versionText: string): boolean {
  if (constraint.length > MAX_CONSTRAINT_LENGTH) {
    throw new Error(`constraint string is too long (max ${MAX_CONSTRAINT_LENGTH} bytes)`);
  }
  const alternatives = constraint
    .replace(HYPHEN_RANGE, ">= $1, <= $2 ")
    .split("||")
    .map((text) => {
      if (!COMPARISONS.test(text)) throw new Error(`improper constraint: ${quote(text)}`);
      return Array.from(text.matchAll(COMPARISON), ([, operator = "", pattern = ""]) =>
        parseComparison(operator, pattern),
      );
    });
  const version = parseVersion(versionText);
  return alternatives.some(
    (comparisons) =>
      (version.prerelease === "" || comparisons.some(({ bound }) => bound.prerelease !== "")) &&
      comparisons.every((comparison) => holds(version, comparison)),
  );
}

class VersionObject extends GoObject {
  constructor(
    readonly version: Version,
    original: string,
    goType: string,
  ) {
    const text = () => formatVersion(version);
    super({ goType, methods: methodsOf(version, original), text, json: text });
  }
}

function methodsOf(version: Version, original: string): Methods {
  const { numbers, prerelease, metadata } = version;
  const number = (index: number) => define([], () => new SizedInt(numbers[index] ?? 0n, "uint64"));
  const comparison = (result: (order: number) => boolean | bigint) =>
    define(["*semver.Version"], (other) => result(compareVersions(version, (other as VersionObject).version)));
  const changed = (change: Partial<Version>) => {
    const text = (original[0] === "v" ? "v" : "") + formatVersion({ ...version, ...change });
    return new VersionObject(parseVersion(text), text, "semver.Version");
  };
  const increment = (at: number, step = 1n) =>
    define([], () => {
      const raised = numbers.map((value, index) => (index < at ? value : index === at ? value + step : 0n));
      return changed({ numbers: raised, prerelease: "", metadata: "" });
    });
  return {
    Major: number(0),
    Minor: number(1),
    Patch: number(2),
    Prerelease: define([], () => prerelease),
    Metadata: define([], () => metadata),
    Original: define([], () => original),
    String: define([], () => formatVersion(version)),
    IncMajor: increment(0),
    IncMinor: increment(1),
    IncPatch: increment(2, prerelease === "" ? 1n : 0n),
    SetPrerelease: define(["string"], (text) => changed({ prerelease: text })),
    SetMetadata: define(["string"], (text) => changed({ metadata: text })),
    Compare: comparison(BigInt),
    Equal: comparison((result) => result === 0),
    LessThan: comparison((result) => result < 0),
    LessThanEqual: comparison((result) => result <= 0),
    GreaterThan: comparison((result) => result > 0),
    GreaterThanEqual: comparison((result) => result >= 0),
  };
}

export const SEMVER_FUNCTIONS: FunctionTable = {
  semver: define(["string"], (text) => new VersionObject(parseVersion(text), text, "*semver.Version")),
  semverCompare: define(["string", "string"], satisfies),
};
