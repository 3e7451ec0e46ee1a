import { create } from "zustand";
import type { ProgressReport, Reply, Request, RunInputs } from "../worker/protocol.ts";

/** The worker was ended before it answered. */
export class WorkerStopped extends Error {}

/** How far the worker is with a long query. */
export const useProgress = create<ProgressReport>(() => ({ progress: null }));

/** One worker, for as long as it lives. */
export class WorkerConnection {
  readonly #worker = new Worker(new URL("../worker/worker.ts", import.meta.url), { type: "module", name: "engine" });
  readonly #waiting = new Map<number, (reply: Reply | WorkerStopped) => void>();
  #lastId = 0;
  #held: Partial<RunInputs> = {};

  constructor(onCrash: (cause: string) => void) {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply | ProgressReport>) => {
      if ("progress" in data) useProgress.setState(data);
      else this.#waiting.get(data.id)?.(data);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      onCrash(event.message || "Its code could not be loaded.");
    };
  }

  get isBusy(): boolean {
    return this.#waiting.size > 0;
  }

  /** Sends only what the worker does not hold yet, so that a rule edit does not copy megabytes of manifests. */
  update<T>(inputs: RunInputs): Promise<T> {
    const changed = Object.entries(inputs).filter(([key, value]) => Reflect.get(this.#held, key) !== value);
    this.#held = inputs;
    return this.send({ type: "update", inputs: Object.fromEntries(changed) });
  }

  send<T>(request: Request): Promise<T> {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#worker.postMessage({ id, request });
      this.#waiting.set(id, (reply) => {
        this.#waiting.delete(id);
        if (reply instanceof WorkerStopped) reject(reply);
        else if ("failure" in reply) reject(new Error(reply.failure));
        else resolve(reply.answer as T);
      });
    });
  }

  end(): void {
    this.#worker.terminate();
    useProgress.setState({ progress: null });
    for (const settle of this.#waiting.values()) settle(new WorkerStopped("The engine was restarted. Try again."));
  }
}
