import { CommanderError } from "commander";
import { Refusal } from "../src/limits.ts";
import { messageLines } from "../src/report/index.ts";
import { WORKER_ARGUMENT } from "./installation.ts";
import { notice } from "./output.ts";
import { runProgram } from "./program.ts";
import { EXIT } from "./status.ts";
import { causeOf, errorCode } from "./system-error.ts";

function fail(error: unknown): void {
  process.exitCode = EXIT.refused;
  if (error instanceof CommanderError) {
    // Commander has printed the help, the version or its complaint.
    if (error.exitCode === 0) process.exitCode = EXIT.done;
  } else if (error instanceof Refusal) {
    notice(...messageLines(`kubestamp: ${error.message}`));
  } else if (process.env.KUBESTAMP_DEBUG && error instanceof Error) {
    notice(...messageLines(`kubestamp: ${error.stack}`));
  } else {
    notice(`kubestamp: Something unexpected went wrong: ${causeOf(error)}. Set KUBESTAMP_DEBUG=1 to see where.`);
  }
}

// A reader such as `head` may leave early. That is not an error, and it changes no verdict.
process.stdout.on("error", (error) => {
  if (errorCode(error) !== "EPIPE") fail(new Refusal(`Cannot write the output: ${causeOf(error)}.`));
});
process.stderr.on("error", () => {});

if (process.send && process.argv[2] === WORKER_ARGUMENT) {
  import("./releases/workers.ts").then(({ serveJobs }) => serveJobs(), fail);
} else runProgram(process.argv.slice(2)).catch(fail);
