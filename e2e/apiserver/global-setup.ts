import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import type { TestProject } from "vitest/node";
import { hasPrograms } from "../programs.ts";

declare module "vitest" {
  interface ProvidedContext {
    kubeconfig?: string;
  }
}

/** Starts the one API server of a run. Vitest calls this only if a selected test is of this project. */
export async function setup(project: TestProject): Promise<(() => Promise<void>) | undefined> {
  if (!hasPrograms("etcd", "kube-apiserver", "kubectl")) return undefined;
  // The server lives until the pipe closes, so it also ends with a run that is killed.
  const server = spawn(
    fileURLToPath(new URL("local-apiserver", import.meta.url)),
    ["sh", "-c", 'echo "$KUBECONFIG"; cat'],
    {
      stdio: ["pipe", "pipe", "inherit"],
    },
  );
  const closed = once(server, "close");
  const [line] = await Promise.race([once(server.stdout, "data"), closed]);
  if (!Buffer.isBuffer(line)) throw new Error("The API server did not start.");
  project.provide("kubeconfig", String(line).trim());
  return async () => {
    server.stdin.end();
    await closed;
  };
}
