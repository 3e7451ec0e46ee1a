import { requirementFix, suggestedDefault } from "#core/checks/required.ts";
import type { RuleEdit } from "#core/findings/finding.ts";
import { describeObject } from "#core/manifest/describe.ts";
import type { MetadataRequirement } from "#core/rules/model.ts";
import { type RequirementResult, type TestedRequirement, testRequirements } from "#core/rules/requirements.ts";
import type { Run } from "#core/run/run.ts";
import { groupBy } from "#core/value/maps.ts";
import { memoize } from "#core/value/memoize.ts";
import { formatPath } from "#core/value/path.ts";
import { objectKey } from "../../common/keys.ts";

export interface Compliance {
  readonly met: number;
  readonly tested: number;
}

/** A key with what is asked of it, over all the rules that ask for just that. */
export interface RequirementSummary extends MetadataRequirement {
  readonly id: string;
  readonly objects: Compliance;
  /** Pod templates and bare Pods. */
  readonly pods: Compliance;
  /** The first few objects that do not comply. */
  readonly failing: readonly { readonly key: string; readonly name: string }[];
  readonly moreFailing: number;
  /** What a default could be, where the key is missing somewhere. */
  readonly suggestion: string | undefined;
}

const MAX_LISTED = 2;

const testedById = memoize(
  (run: Run): Map<string, TestedRequirement[]> =>
    groupBy(testRequirements(run.outcomes, run.usage, run.context), ({ requirement }) => JSON.stringify(requirement)),
);

const fails = ({ status }: RequirementResult): boolean => status !== "met" && status !== "unknown";

/** Every requirement, those that are not met first. */
export function requirementTable(run: Run): RequirementSummary[] {
  const rows = [...testedById(run)].map(([id, tested]): RequirementSummary => {
    const { requirement } = tested[0] as TestedRequirement;
    const results = tested.flatMap((each) => each.results);
    const objectOf = ({ object }: RequirementResult): string => objectKey(object);
    const onPods = results.filter(({ place, object }) => place === "pods" || object.kind === "Pod");
    // Workloads first, since a policy is mostly about them.
    const failing = [...new Set([...onPods, ...results].filter(fails).map(({ object }) => object))];
    const isMissing = requirement.allowed && results.some(({ status }) => status === "missing");
    return {
      ...requirement,
      id,
      objects: compliance(results, objectOf),
      pods: compliance(onPods, (result) => objectOf(result) + formatPath(result.path.slice(0, -1))),
      failing: failing.slice(0, MAX_LISTED).map((object) => ({ key: objectKey(object), name: describeObject(object) })),
      moreFailing: Math.max(0, failing.length - MAX_LISTED),
      suggestion: isMissing ? suggestedDefault(requirement.allowed ?? []) : undefined,
    };
  });
  return rows.sort((a, b) => Math.sign(b.failing.length) - Math.sign(a.failing.length));
}

/** The edits that give a row's key a default, or with null remove it, wherever it is asked for. */
export function requirementEdits(run: Run, id: string, value: string | null): RuleEdit[] {
  return (testedById(run).get(id) ?? [])
    .filter(({ results }) => results.some(({ status }) => status === "missing" || status === "forbidden"))
    .flatMap(({ rule, requirement }) => requirementFix(rule, requirement, 0, value).edits);
}

function compliance(results: readonly RequirementResult[], idOf: (result: RequirementResult) => string): Compliance {
  const groups = [...groupBy(results, idOf).values()];
  return { met: groups.filter((group) => group.every(({ status }) => status === "met")).length, tested: groups.length };
}
