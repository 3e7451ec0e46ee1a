import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { COMMAND as OWN_BUILD } from "../../scripts/lib/build.mjs";
import { findProgram } from "../../scripts/lib/programs.mjs";

/** KUBESTAMP_BIN names the command of another build. Its page lies beside it. */
export const COMMAND = resolve(process.env.KUBESTAMP_BIN ?? OWN_BUILD);

export const kubestamp = (...args: string[]): string[] => [process.execPath, COMMAND, ...args];

export interface Cost {
  readonly seconds: number;
  /** Undefined without GNU time. */
  readonly megabytes: number | undefined;
}

const TIME = findProgram("time");
const hasGnuTime = TIME !== undefined && spawnSync(TIME, ["-f", "%M", "true"]).status === 0;

/** One whole process, with its output read from a pipe. */
function measureOnce(command: readonly string[], cwd: string): Cost {
  const [program = "", ...args] = hasGnuTime ? [TIME, "-f", "%M", ...command] : command;
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd, maxBuffer: 2 ** 30 });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  return { seconds, megabytes: hasGnuTime ? Number(/\d+\s*$/.exec(String(stderr))?.[0]) / 1024 : undefined };
}

/** Medians. The commands take turns, so that a busy moment on the machine slows them all. */
export function measure(commands: readonly (readonly string[])[], cwd: string, runs: number): Cost[] {
  const rounds = Array.from({ length: runs }, () => commands.map((command) => measureOnce(command, cwd)));
  const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
  return commands.map((_, index) => {
    const costs = rounds.flatMap((round) => round[index] ?? []);
    const seconds = median(costs.map((cost) => cost.seconds));
    return { seconds, megabytes: hasGnuTime ? median(costs.map((cost) => cost.megabytes ?? 0)) : undefined };
  });
}

export function formatCost({ seconds, megabytes }: Cost): string {
  return `${seconds.toFixed(2)} s${megabytes === undefined ? "" : `, ${Math.round(megabytes)} MB`}`;
}

export function printTable(head: readonly string[], rows: readonly (readonly string[])[]): void {
  const lines = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log(`\n${lines.join("\n")}`);
}
