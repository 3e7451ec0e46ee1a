import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { LIMITS, megabytes, Refusal } from "../../src/limits.ts";
import { causeOf, errorCode } from "../system-error.ts";

export interface HelmResult {
  readonly ok: boolean;
  readonly stdout: string;
  /** What helm gave as its error, without the warnings before it. */
  readonly error: string;
}

const MOST_AT_ONCE = Math.min(availableParallelism(), 4);
const waiting: (() => void)[] = [];
let running = 0;

/** Runs the `helm` on PATH, with no shell. `kubeconfig` names a file that does not exist, so it knows of no cluster. */
export async function helm(args: readonly string[], kubeconfig: string, input = ""): Promise<HelmResult> {
  if (running < MOST_AT_ONCE) running++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await execute(args, kubeconfig, input);
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}

function execute(args: readonly string[], kubeconfig: string, input: string): Promise<HelmResult> {
  return new Promise((resolve, reject) => {
    const child = spawn("helm", args, { env: { ...process.env, KUBECONFIG: kubeconfig, HELM_DEBUG: "false" } });
    const stdout: Buffer[] = [];
    let size = 0;
    let stderr = "";
    child.stdout.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= LIMITS.inputBytes) return void stdout.push(chunk);
      child.kill();
      reject(new Refusal(`The chart's render is larger than the limit of ${megabytes(LIMITS.inputBytes)}.`));
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr += text;
    });
    child.on("error", (error) => reject(cannotStart(error)));
    child.on("close", (status, signal) => {
      if (signal) reject(new Refusal(`helm was ended by ${signal}.`));
      else resolve({ ok: status === 0, stdout: Buffer.concat(stdout).toString(), error: errorIn(stderr) });
    });
    // helm may fail before it has read its input. Its own message says why.
    child.stdin.on("error", () => {}).end(input);
  });
}

function cannotStart(error: Error): Refusal {
  if (errorCode(error) !== "ENOENT") return new Refusal(`Cannot run helm: ${causeOf(error)}.`);
  return new Refusal(
    "helm is not on your PATH. Install Helm 3 or 4 (https://helm.sh/docs/intro/install/), " +
      "or render the chart elsewhere and give its manifests as FILE.",
  );
}

function errorIn(stderr: string): string {
  const start = stderr.search(/^Error: /m);
  const text = start === -1 ? stderr : stderr.slice(start + "Error: ".length);
  return text.replace(/\s*Use --debug flag to render out invalid YAML/, "").trim() || "it gave no reason";
}
