import { type ChildProcess, fork } from "node:child_process";
import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import { Refusal } from "../../src/limits.ts";
import { type Answer, countWorkers, createJobRunner, type Job, type JobRunner } from "../../src/releases/jobs.ts";
import { WORKER_ARGUMENT } from "../installation.ts";

type Reply = { readonly answer: Answer } | { readonly error: unknown };

/** Lends a runner for each core that is worth using. A worker is this same program, in a process of its own. */
export async function withRunners<T>(releases: number, use: (runners: JobRunner[]) => Promise<T>): Promise<T> {
  const count = countWorkers(availableParallelism(), releases);
  if (count === 0) return use([runnerOnThisThread()]);
  const workers = Array.from({ length: count }, () =>
    fork(process.argv[1] ?? "", [WORKER_ARGUMENT], {
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    }),
  );
  try {
    return await use(workers.map((worker) => ((job) => ask(worker, job)) as JobRunner));
  } finally {
    for (const worker of workers) worker.kill();
  }
}

function runnerOnThisThread(): JobRunner {
  // V8 would let the heap grow to four times what is in use, which for the largest charts is over a gigabyte.
  setFlagsFromString("--heap-growing-percent=70");
  const runner = createJobRunner();
  // An answer's names are slices of its render, and would keep all of that in memory.
  return async (job) => structuredClone(await runner(job));
}

function ask(worker: ChildProcess, job: Job): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const fail = (): void =>
      reject(new Refusal(`The process that worked on ${job.release.info.id} ended unexpectedly.`));
    worker.once("exit", fail).once("error", fail);
    worker.once("message", (reply: Reply) => {
      worker.off("exit", fail).off("error", fail);
      if ("answer" in reply) resolve(reply.answer);
      else reject(reply.error);
    });
    worker.send(job);
  });
}

/** A worker's whole life. It ends when the command does. */
export function serveJobs(): void {
  const runner = runnerOnThisThread();
  // If the command was stopped meanwhile, nobody is left to tell.
  const send = (reply: Reply): unknown => process.send?.(reply, undefined, undefined, () => {});
  process.on("message", (job: Job) =>
    runner(job).then(
      (answer) => send({ answer }),
      (error) => send({ error }),
    ),
  );
}
