import { type Answer, countWorkers, createJobRunner, type Job, type JobRunner } from "#core/releases/jobs.ts";

const NAME = "release-runner";

type Reply = { readonly answer: Answer } | { readonly error: unknown };

/** One for each core that is worth using. Each is this worker's own script again, and ends when this worker does. */
export function startRunners(releases: number): JobRunner[] {
  const count = countWorkers(navigator.hardwareConcurrency, releases);
  if (count === 0) return [createJobRunner()];
  return Array.from({ length: count }, () => {
    const worker = new Worker(location.href, { type: "module", name: NAME });
    const failed = new Promise<never>((_, reject) => {
      worker.onerror = ({ message }) => reject(new Error(message || "A worker could not be started."));
    });
    return ((job) => Promise.race([ask(worker, job), failed])) as JobRunner;
  });
}

function ask(worker: Worker, job: Job): Promise<Answer> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Reply>) =>
      "answer" in data ? resolve(data.answer) : reject(data.error);
    worker.postMessage(job);
  });
}

export function isRunner(): boolean {
  return self.name === NAME;
}

export function serveJobs(): void {
  const runner = createJobRunner();
  const send = (reply: Reply): void => postMessage(reply);
  addEventListener("message", ({ data }: MessageEvent<Job>) =>
    runner(data).then(
      (answer) => send({ answer }),
      (error) => send({ error }),
    ),
  );
}
