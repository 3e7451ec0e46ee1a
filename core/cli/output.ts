import { printable } from "../src/report/index.ts";
import { maskAddresses } from "../src/secrets/index.ts";

/** Writes a command's result. Nothing calls `process.exit` after it, so Node flushes all of it before it ends. */
export function print(text: string): void {
  process.stdout.write(text);
}

/** Says something to the person, on standard error. Each argument is one line, whatever of the user's text it quotes. */
export function notice(...lines: readonly string[]): void {
  process.stderr.write(lines.map((line) => `${printable(maskAddresses(line))}\n`).join(""));
}
