import type { Inputs, Reply, Request } from "./protocol.ts";

/** The worker was ended before it answered. */
export class Ended extends Error {}

/** One worker, for as long as it lives. */
export class Connection {
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module", name: "engine" });
  readonly #waiting = new Map<number, (reply: Reply | Ended) => void>();
  #lastId = 0;
  #held: Partial<Inputs> = {};

  constructor(onCrash: (cause: string) => void) {
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#waiting.get(data.id)?.(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      onCrash(event.message || "Its code could not be loaded.");
    };
  }

  get isBusy(): boolean {
    return this.#waiting.size > 0;
  }

  /** Sends only what the worker does not hold yet, so that a rule edit does not copy megabytes of manifests. */
  update<T>(inputs: Inputs): Promise<T> {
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
        if (reply instanceof Ended) reject(reply);
        else if ("failure" in reply) reject(new Error(reply.failure));
        else resolve(reply.answer as T);
      });
    });
  }

  end(): void {
    this.#worker.terminate();
    for (const settle of this.#waiting.values()) settle(new Ended("The engine was restarted. Try again."));
  }
}
