import type { Observation } from "../findings/finding.ts";
import { describeObject } from "../manifest/describe.ts";
import { closest } from "./closest.ts";
import {
  anyHolds,
  type Condition,
  nameOf,
  namespaceOf,
  type Scope,
  type Subject,
  sourceOf,
  type Targeting,
} from "./filter.ts";

const quoted = (patterns: readonly string[]): string => patterns.map((pattern) => `\`${pattern}\``).join(" or ");

/** Why a condition does not hold for an object, as a clause about "it". */
function reason({ key, patterns }: Condition, subject: Subject, scope: Scope): string {
  const wanted = quoted(patterns);
  if (key === "kinds") return `its kind is ${subject.kind}, not ${wanted}`;
  if (key === "names") return `its name is \`${nameOf(subject)}\`, not ${wanted}`;
  if (key === "sources") return `it comes from \`${sourceOf(subject)}\`, not ${wanted}`;
  if (key !== "namespaces") return `its ${key} do not match ${wanted}`;
  const namespace = namespaceOf(subject, scope);
  if (namespace !== undefined) return `it is in the namespace \`${namespace}\`, not ${wanted}`;
  return scope.catalog.isNamespaced(subject.group, subject.kind)
    ? `it names no namespace, and the rule asks for ${wanted}`
    : "its kind has no namespace";
}

/** The conditions that fail in the filter that comes nearest to holding. */
function failures(targeting: Targeting, subject: Subject): Condition[] {
  const perFilter = targeting.match.map((conditions) => conditions.filter((condition) => !condition.holds(subject)));
  return perFilter.reduce((fewest, failed) => (failed.length < fewest.length ? failed : fewest));
}

/** Why a rule's filters leave an object out, as a clause about "it". Undefined if they take it. */
export function explainMiss(targeting: Targeting, subject: Subject, scope: Scope): string | undefined {
  const failed = failures(targeting, subject);
  if (failed.length > 0) return failed.map((condition) => reason(condition, subject, scope)).join(", and ");
  return anyHolds(targeting.exclude, subject) ? "`exclude` leaves it out" : undefined;
}

/** For a rule that matches nothing: the object that came nearest, and what to do. */
export function nearMiss(
  targeting: Targeting,
  subjects: readonly Subject[],
  scope: Scope,
): Pick<Observation, "message" | "remedy" | "related"> {
  if (subjects.length === 0)
    return { message: "The input holds none.", remedy: "Check the command that renders the manifests." };
  const misses = subjects.map((subject) => ({ subject, failed: failures(targeting, subject) }));
  const ofRightKind = misses.filter(({ failed }) => failed[0]?.key !== "kinds");
  if (ofRightKind.length === 0) {
    const kinds = new Set(subjects.map(({ kind }) => kind));
    const patterns = targeting.match.flatMap((conditions) => conditions[0]?.patterns ?? []);
    const meant = patterns.map((pattern) => closest(pattern.split(".")[0] ?? "", kinds)).find(Boolean);
    const message = `The input has no ${quoted(patterns)}.${meant ? ` Did you mean \`${meant}\`?` : ""}`;
    return {
      message,
      remedy: `Correct \`kinds\`, or switch the rule off. The input has ${[...kinds].sort().slice(0, 20).join(", ")}.`,
    };
  }

  const fewest = ofRightKind.reduce((least, { failed }) => Math.min(least, failed.length), Number.POSITIVE_INFINITY);
  const nearest = ofRightKind.filter(({ failed }) => failed.length === fewest);
  const wantedName = nearest[0]?.failed.find(({ key }) => key === "names")?.patterns[0]?.replaceAll("*", "") ?? "";
  const names = nearest.map(({ subject }) => nameOf(subject));
  const name = closest(wantedName, names.slice(0, 2000)) ?? names.find((each) => each.includes(wantedName));
  const { subject, failed } = nearest[Math.max(0, names.indexOf(name ?? ""))] as (typeof nearest)[number];
  const lacksNamespace = failed[0]?.key === "namespaces" && namespaceOf(subject, scope) === undefined;
  return {
    message: `${describeObject(subject.manifest)} comes nearest, but ${explainMiss(targeting, subject, scope)}.`,
    remedy: lacksNamespace
      ? "State the release namespace (`-n`), which stands in for a missing one."
      : "Widen the filter, or switch the rule off.",
    related: [subject.manifest],
  };
}
