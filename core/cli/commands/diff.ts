import { Command } from "commander";
import { summarize } from "../../src/preview.ts";
import { formatDiff } from "../../src/report/diff.ts";
import { countChanges } from "../../src/report/summary.ts";
import { run } from "../../src/run.ts";
import { readRequest } from "../input.ts";
import { failOnOption, type RunOptions, withClusterOptions, withInput } from "../options.ts";
import { notice, paintFor, print } from "../output.ts";
import { reportFindings } from "../status.ts";

interface DiffOptions extends RunOptions {
  readonly showSecrets?: boolean;
}

export function diffCommand(): Command {
  return withClusterOptions(withInput(new Command("diff")))
    .description("print a diff for each object that the rules change; findings go to standard error")
    .option("--show-secrets", "do not mask the values of Secrets")
    .addOption(failOnOption())
    .action(diff);
}

async function diff(paths: string[], options: DiffOptions): Promise<void> {
  const result = run(await readRequest(paths, options));
  const { objects, findings } = summarize(result);
  const paint = paintFor(process.stdout);
  const diffs = result.outcomes.map((outcome) => formatDiff(outcome, paint, options.showSecrets)).filter(Boolean);
  // Standard output stays empty when nothing changes, as with any diff.
  if (diffs.length > 0) print(`${diffs.join("\n")}\n${countChanges(objects)}\n`);
  else if (result.fatal.length === 0) notice(countChanges(objects));
  reportFindings(findings, options.failOn);
}
