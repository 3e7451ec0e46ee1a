import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Refusal } from "../../src/limits.ts";
import { causeOf } from "../system-error.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Lends a private folder. It may hold the user's values, so it goes even when the command is interrupted. */
export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = createFolder();
  const cleanUp = (): void => {
    for (const signal of SIGNALS) process.off(signal, onSignal);
    rmSync(folder, { recursive: true, force: true });
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    return await use(folder);
  } finally {
    cleanUp();
  }
}

function createFolder(): string {
  try {
    return mkdtempSync(join(tmpdir(), "kubestamp-"));
  } catch (error) {
    throw new Refusal(`Cannot make a folder in ${tmpdir()}: ${causeOf(error)}.`);
  }
}
