import { onTestFinished } from "vitest";
import { finished, type RunOptions, start } from "./run.ts";

export interface Serving {
  readonly url: URL;
  /** Stops the server, and gives what it wrote on standard error. */
  stop(): Promise<string>;
}

/** Starts a command that serves the page, until the current test ends. Its standard input stays open. */
export async function serve(command: readonly [string, ...string[]], options?: RunOptions): Promise<Serving> {
  const child = start(command, options);
  const ended = finished(child);
  const stop = async (): Promise<string> => {
    child.kill();
    return (await ended).stderr;
  };
  onTestFinished(async () => void (await stop()));
  const address = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", (text: string) => {
      const [found] = /http:\/\/\S+/.exec(text) ?? [];
      if (found) resolve(found);
    });
    ended.then(({ stderr }) => reject(new Error(`The server ended: ${stderr}`)));
  });
  return { url: new URL(address), stop };
}
