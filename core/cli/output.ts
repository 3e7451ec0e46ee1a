import { coloured, type Paint, plain, printableLines } from "../src/report/terminal.ts";

/** Writes a command's result. Nothing calls `process.exit` after it, so Node flushes all of it before it ends. */
export function print(text: string): void {
  process.stdout.write(text);
}

/** Says something to the person, on standard error. The text may quote the user's. */
export function notice(text: string): void {
  process.stderr.write(`${printableLines(text)}\n`);
}

/** Colour on a terminal only, and not where NO_COLOR or TERM says no. */
export function paintFor(stream: NodeJS.WriteStream): Paint {
  return stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb" ? coloured : plain;
}
