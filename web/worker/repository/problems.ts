import { count, forbidsWriting, isFullyChecked, type Severity } from "#core/findings/index.ts";
import { isUncheckedRelease, type RepositoryReport } from "#core/releases/index.ts";

export interface RepositoryProblem {
  readonly severity: Severity;
  readonly title: string;
}

/** What stands against a green verdict on the whole repository, the most severe first. */
export function problemsOf({ findings }: Pick<RepositoryReport, "findings">): RepositoryProblem[] {
  const errors = findings.filter(({ severity }) => severity === "error");
  const warnings = findings.filter(({ severity }) => severity === "warning");
  const unchecked = errors.filter(isUncheckedRelease);
  const unwritable = errors.filter(({ check }) => check === "unreached");
  const others = errors.length - unchecked.length - unwritable.length;
  const ofOthers = forbidsWriting(findings) ? "The rules cause errors" : `${count(others, "error")} in the repository`;
  const problems: [holds: boolean, Severity, string][] = [
    [others > 0, "error", ofOthers],
    [unchecked.length > 0, "error", "Not every release was checked"],
    [unwritable.length > 0, "error", `${count(unwritable.length, "release")} cannot be written`],
    [warnings.length > 0, "warning", `${count(warnings.length, "warning")} in the repository`],
    [!isFullyChecked(findings), "note", "Not everything was checked"],
  ];
  return problems.flatMap(([holds, severity, title]) => (holds ? { severity, title } : []));
}
