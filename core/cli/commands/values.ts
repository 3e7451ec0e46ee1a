import { Command, Option } from "commander";
import { unreachedFindings } from "../../src/helm/values/describe.ts";
import { formatSnippet } from "../../src/helm/values/snippet.ts";
import { toFindings } from "../../src/run/run.ts";
import { formatPlanJson, formatPlanText } from "../helm/plan-report.ts";
import { resolveValues, type ValuesOptions, withValuesOptions } from "../helm/resolve-values.ts";
import { planValuesEdit } from "../helm/write-values.ts";
import {
  type FailOn,
  failOnOption,
  formatOption,
  type RepositoryOptions,
  withInput,
  withRepositoryOptions,
} from "../options.ts";
import { notice, print } from "../output.ts";
import { EXIT, exitStatus, reportFindings } from "../status.ts";

interface Options extends ValuesOptions, RepositoryOptions {
  readonly check?: boolean;
  readonly write?: boolean;
  readonly format: "yaml" | "json";
  readonly failOn: FailOn;
}

export function valuesCommand(): Command {
  const command = new Command("values").description("print the Helm values that make the rules' changes");
  return withRepositoryOptions(withValuesOptions(withInput(command)))
    .option("--write", "merge the values into the last -f file, or into the releases, in place of printing them")
    .addOption(new Option("--check", "write nothing, and exit with 1 if --write would").conflicts("write"))
    .addOption(formatOption(["yaml", "json"]))
    .addOption(failOnOption())
    .action(values);
}

async function values(paths: string[], given: Options): Promise<void> {
  if (given.releases !== undefined) return (await import("../releases/commands.ts")).valuesForReleases(given);
  // Values take effect only through Helm.
  const options: Options = { deployer: "helm4", ...given };
  const { write, check, failOn } = options;
  const { run, plan, edit } =
    write || check
      ? await planValuesEdit(paths, options)
      : { ...(await resolveValues(paths, options)), edit: undefined };
  if (run.fatal.length > 0) return void reportFindings(run.fatal, failOn);

  // What the chart's own render does wrong is for `check` to say.
  const introduced = run.findings().filter((finding) => finding.introduced && finding.severity !== "note");
  const findings = [...introduced, ...toFindings(run, unreachedFindings(plan))];
  if (options.format === "json") print(formatPlanJson(plan, findings));
  else if (!edit) print(formatSnippet(plan));
  reportFindings(introduced, failOn);
  notice(...formatPlanText(plan));
  process.exitCode = exitStatus(findings, failOn);
  if (!edit) return;

  if (!edit.save) notice(`${edit.path} is unchanged.`);
  else if (check) {
    notice(`--write would change ${edit.path}.`);
    process.exitCode = EXIT.findings;
  } else if (exitStatus(introduced, failOn) !== EXIT.done)
    notice(`${edit.path} was not written, because of --fail-on.`);
  else {
    edit.save();
    notice(`Wrote the values into ${edit.path}.`);
  }
}
