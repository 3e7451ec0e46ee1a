import { spawn } from "node:child_process";
import { accessSync, constants, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import pLimit from "p-limit";
import { LIMITS, megabytes, Refusal } from "../../src/limits.ts";
import { cannot, errorCode, tryTo } from "../system-error.ts";

export interface HelmResult {
  readonly ok: boolean;
  readonly stdout: string;
  /** What helm gave as its error, without the warnings before it. */
  readonly error: string;
}

/** The `helm` on PATH. It runs with no shell, and knows of no cluster. */
export interface Helm {
  run(args: readonly string[]): Promise<HelmResult>;
  /** A private folder for what helm is to read or write. It is made on first use. */
  folder(): string;
}

const limitProcesses = pLimit(Math.min(availableParallelism(), 4));
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function isHelmOnPath(): boolean {
  const name = process.platform === "win32" ? "helm.exe" : "helm";
  return (process.env.PATH ?? "").split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** No helm outlives `use`, and neither does the folder, which may hold the user's values. That holds after an interrupt too. */
export async function withHelm<T>(use: (helm: Helm) => Promise<T>): Promise<T> {
  const ended = new AbortController();
  let scratch: string | undefined;
  const cleanUp = (): void => {
    for (const signal of SIGNALS) process.off(signal, onSignal);
    ended.abort();
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  const folder = (): string => {
    if (scratch) return scratch;
    scratch = tryTo(`make a folder in ${tmpdir()}`, () => mkdtempSync(join(tmpdir(), "kubestamp-")));
    for (const signal of SIGNALS) process.on(signal, onSignal);
    return scratch;
  };
  try {
    return await use({ folder, run: (args) => limitProcesses(() => execute(args, folder(), ended.signal)) });
  } finally {
    cleanUp();
  }
}

function execute(args: readonly string[], folder: string, signal: AbortSignal): Promise<HelmResult> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const env = { ...process.env, KUBECONFIG: join(folder, "no-cluster"), HELM_DEBUG: "false" };
    // helm catches SIGTERM, and then goes on rendering.
    const child = spawn("helm", args, { env, signal, killSignal: "SIGKILL", stdio: ["ignore", "pipe", "pipe"] });
    const stdout: Buffer[] = [];
    let size = 0;
    let stderr = "";
    child.stdout.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= LIMITS.inputBytes) return void stdout.push(chunk);
      child.kill("SIGKILL");
      reject(new Refusal(`The chart's render is larger than the limit of ${megabytes(LIMITS.inputBytes)}.`));
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr += text;
    });
    child.on("error", (error) => reject(cannotStart(error)));
    child.on("close", (status, endedBy) => {
      if (endedBy) reject(new Refusal(`helm was ended by ${endedBy}.`));
      else resolve({ ok: status === 0, stdout: Buffer.concat(stdout).toString(), error: errorIn(stderr) });
    });
  });
}

function cannotStart(error: Error): Refusal {
  if (errorCode(error) !== "ENOENT") return cannot("run helm", error);
  return new Refusal(
    "helm is not on your PATH. Install Helm 3 or 4 (https://helm.sh/docs/intro/install/), or leave out --renderer helm.",
  );
}

function errorIn(stderr: string): string {
  const start = stderr.search(/^Error: /m);
  const text = start === -1 ? stderr : stderr.slice(start + "Error: ".length);
  return text.replace(/\s*Use --debug flag to render out invalid YAML/, "").trim() || "it gave no reason";
}
