import { Command } from "commander";
import { unreachedObservations } from "../../src/helm/describe.ts";
import { formatSnippet } from "../../src/helm/snippet.ts";
import { toFindings } from "../../src/run.ts";
import { formatPlanJson, formatPlanText } from "../helm/plan-report.ts";
import { resolveValues, type ValuesOptions, withValuesOptions } from "../helm/resolve-values.ts";
import { type FailOn, failOnOption, formatOption, withInput } from "../options.ts";
import { notice, print } from "../output.ts";
import { exitStatus, reportFindings } from "../status.ts";

interface Options extends ValuesOptions {
  readonly format: "yaml" | "json";
  readonly failOn: FailOn;
}

export function valuesCommand(): Command {
  const command = new Command("values").description("print the Helm values that make the rules' changes");
  return withValuesOptions(withInput(command))
    .addOption(formatOption(["yaml", "json"]))
    .addOption(failOnOption())
    .action(async (paths: string[], options: Options) => {
      const { run, plan } = await resolveValues(paths, options);
      if (run.fatal.length > 0) return void reportFindings(run.fatal, options.failOn);

      // What the chart's own render does wrong is for `check` to say.
      const introduced = run.findings().filter((finding) => finding.introduced && finding.severity !== "note");
      const findings = [...introduced, ...toFindings(run, unreachedObservations(plan))];
      print(options.format === "json" ? formatPlanJson(plan, findings) : formatSnippet(plan));
      reportFindings(introduced, options.failOn);
      notice(formatPlanText(plan));
      process.exitCode = exitStatus(findings, options.failOn);
    });
}
