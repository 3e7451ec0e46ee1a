import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

export interface RunOptions {
  readonly input?: string | Uint8Array;
  readonly cwd?: string;
  /** Added to this process's environment. */
  readonly env?: NodeJS.ProcessEnv;
}

export interface Result {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** The program and its first arguments: the bundle that `npm test` has just built, or else the source. */
export const KUBESTAMP: readonly [string, ...string[]] = process.env.KUBESTAMP_BIN
  ? [process.execPath, process.env.KUBESTAMP_BIN]
  : [
      process.execPath,
      `--import=${pathToFileURL(createRequire(import.meta.url).resolve("tsx"))}`,
      fileURLToPath(new URL("../../core/cli/main.ts", import.meta.url)),
    ];

export function start(
  command: readonly [string, ...string[]],
  options: RunOptions = {},
): ChildProcessWithoutNullStreams {
  const [program, ...args] = command;
  const child = spawn(program, args, {
    cwd: options.cwd,
    env: { ...process.env, FORCE_COLOR: undefined, ...options.env },
  });
  // A command may end without reading all of its input.
  child.stdin.on("error", () => {});
  return child;
}

export function finished(child: ChildProcessWithoutNullStreams): Promise<Result> {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
  });
}

export function execute(command: readonly [string, ...string[]], options: RunOptions = {}): Promise<Result> {
  const child = start(command, options);
  child.stdin.end(options.input);
  return finished(child);
}

export function kubestamp(args: readonly string[], options: RunOptions = {}): Promise<Result> {
  return execute([...KUBESTAMP, ...args], options);
}
