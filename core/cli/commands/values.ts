import { Command } from "commander";
import { count, forbidsWriting, WHY_NOT_WRITTEN } from "../../src/findings/index.ts";
import { formatSnippet } from "../../src/helm-values/index.ts";
import { toFindings } from "../../src/run/index.ts";
import { formatPlanJson, formatPlanText, unreachedFindings } from "../helm/plan-report.ts";
import { resolveValues, withValuesOptions } from "../helm/resolve-values.ts";
import { planValuesEdit } from "../helm/write-values.ts";
import { failOnOption, formatOption, verdictOption, withInput, withRepositoryOptions } from "../options.ts";
import { notice, print } from "../output.ts";
import type { ValuesCommandOptions } from "../releases/commands.ts";
import { EXIT, exitStatus, reportFindings, requireObjects } from "../status.ts";

export function valuesCommand(): Command {
  const command = new Command("values").description("print the Helm values that make the rules' changes");
  return withRepositoryOptions(withValuesOptions(withInput(command)))
    .addOption(verdictOption("--write", "merge the values into the last -f file, or into the releases"))
    .addOption(verdictOption("--check", "write nothing, and exit with 1 if --write would").conflicts("write"))
    .addOption(formatOption(["yaml", "json"]))
    .addOption(failOnOption())
    .action(values);
}

async function values(paths: string[], given: ValuesCommandOptions): Promise<void> {
  if (given.releases !== undefined) return (await import("../releases/commands.ts")).valuesForReleases(given);
  // Values take effect only through Helm.
  const options: ValuesCommandOptions = { deployer: "helm4", ...given };
  const { write, check, failOn } = options;
  const { run, plan, edit } =
    write || check
      ? await planValuesEdit(paths, options)
      : { ...(await resolveValues(paths, options)), edit: undefined };
  if (run.fatal.length > 0) return void reportFindings(run.fatal, failOn);

  // What the chart's own render does wrong is for `check` to say.
  const caused = run.findings().filter((finding) => finding.introduced && finding.severity !== "note");
  const introduced = edit ? requireObjects(run.outcomes, caused) : caused;
  const findings = [...introduced, ...toFindings(run, unreachedFindings(plan))];
  if (options.format === "json") print(formatPlanJson(plan, findings));
  else if (!edit) print(formatSnippet(plan));
  reportFindings(introduced, failOn);
  notice(...formatPlanText(plan));
  process.exitCode = exitStatus(findings, failOn);
  if (!edit) return;

  const missed =
    plan.unreached.length > 0 ? ` Values miss ${plan.unreached.length} of ${count(plan.wanted, "change")}.` : "";
  if (!edit.save) return notice(`${edit.path} is unchanged.${missed}`);
  const isForbidden = forbidsWriting(introduced, failOn);
  if (check || isForbidden) process.exitCode = EXIT.findings;
  if (isForbidden) return notice(`${edit.path} ${check ? "cannot be" : "was not"} written. ${WHY_NOT_WRITTEN}`);
  if (edit.warning) notice(`warning: ${edit.path}: ${edit.warning}`);
  if (check) return notice(`--write would change ${edit.path}.${missed}`);
  edit.save();
  notice(`Wrote the values into ${edit.path}.${missed}`);
}
