import { Command } from "commander";
import { summarize } from "../../src/preview.ts";
import { formatJson } from "../../src/report/json.ts";
import { formatMarkdown } from "../../src/report/markdown.ts";
import type { FullReport } from "../../src/report/report.ts";
import { formatSarif } from "../../src/report/sarif.ts";
import { formatText } from "../../src/report/text.ts";
import { run } from "../../src/run.ts";
import { UnusableInput } from "../files.ts";
import { readRequest } from "../input.ts";
import { VERSION } from "../installation.ts";
import { failOnOption, formatOption, type RunOptions, withClusterOptions, withInput } from "../options.ts";
import { paintFor, print } from "../output.ts";
import { exitStatus } from "../status.ts";

const FORMATS = {
  text: (report) => formatText(report, paintFor(process.stdout)),
  json: formatJson,
  markdown: formatMarkdown,
  sarif: (report) => formatSarif(report, VERSION),
} satisfies Record<string, (report: FullReport) => string>;

interface CheckOptions extends RunOptions {
  readonly format: keyof typeof FORMATS;
}

export function checkCommand(): Command {
  return withClusterOptions(withInput(new Command("check")))
    .description("say what a cluster would refuse, and what else the rules would break")
    .addOption(formatOption(Object.keys(FORMATS)))
    .addOption(failOnOption("error"))
    .action(check);
}

async function check(paths: string[], options: CheckOptions): Promise<void> {
  const report = await reportOn(paths, options);
  process.exitCode = exitStatus(report.findings, options.failOn);
  print(FORMATS[options.format](report));
}

/** Input that is refused unread gets a report too, because a pipeline expects one whatever happens. */
async function reportOn(paths: string[], options: CheckOptions): Promise<FullReport> {
  try {
    const result = run(await readRequest(paths, options));
    return { ...summarize(result), outcomes: result.outcomes };
  } catch (error) {
    if (error instanceof UnusableInput) return { objects: [], findings: [error.toFinding()], outcomes: [] };
    throw error;
  }
}
