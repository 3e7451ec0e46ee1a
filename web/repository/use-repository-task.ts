import { expose, wrap } from "comlink";
import { useEffect, useState } from "react";
import { useShallow } from "zustand/shallow";
import { hasBrokenRules, usePreview } from "../engine/preview.ts";
import { messageOf } from "../state/notices.ts";
import { useRepositoryProblems } from "../state/repository-problems.ts";
import { useWorkspace } from "../state/workspace.ts";
import type { RepositoryProgress, RepositoryWorker, Results } from "../worker/repository/worker.ts";

interface TaskState<Result> {
  /** The latest result. It stays while the next is on its way. */
  readonly result?: Result;
  readonly error?: string;
  readonly progress?: RepositoryProgress;
  readonly isPending: boolean;
}

/** Going through every release takes seconds, so it waits for a pause in the typing. */
const PAUSE_MS = 400;

/** Runs a task on all releases, and again when the rules or the repository change. Ending its worker cancels it. */
export function useRepositoryTask<Task extends keyof Results>(task: Task): TaskState<Results[Task]> {
  const inputs = useWorkspace(
    useShallow(({ input, rules, kubeVersion, apiVersions, upgrade, firstInstall }) => ({
      repository: input.type === "repository" ? input.repository : undefined,
      ...{ rules, kubeVersion, apiVersions, upgrade, firstInstall },
    })),
  );
  const areRulesBroken = usePreview(hasBrokenRules);
  const [state, setState] = useState<Omit<TaskState<Results[Task]>, "isPending"> & { answered?: unknown }>({});

  useEffect(() => {
    const { repository, rules, kubeVersion, apiVersions, upgrade: isUpgrade, firstInstall } = inputs;
    if (!repository || areRulesBroken) return;
    let worker: Worker | undefined;
    const finish = (outcome: Pick<typeof state, "result" | "error">): void => {
      worker?.terminate();
      setState({ ...outcome, answered: inputs });
      useRepositoryProblems.setState({ [task]: outcome.result?.problems });
    };
    const timer = setTimeout(() => {
      worker = new Worker(new URL("../worker/repository/worker.ts", import.meta.url), {
        type: "module",
        name: "releases",
      });
      worker.onerror = ({ message }) => finish({ error: message || "Its code could not be loaded." });
      expose((progress: RepositoryProgress) => setState((last) => ({ ...last, progress })), worker);
      const settings = {
        rules: [{ name: "rules", text: rules }],
        kubeVersion: kubeVersion || undefined,
        apiVersions,
        isUpgrade,
        firstInstall,
      };
      wrap<RepositoryWorker>(worker)
        .runTask(task, repository, settings)
        .then(
          (result) => finish({ result: result as Results[Task] }),
          (error) => finish({ error: messageOf(error) }),
        );
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      if (task === "list") useRepositoryProblems.setState({}, true);
      worker?.terminate();
    };
  }, [task, inputs, areRulesBroken]);

  if (areRulesBroken) return { result: state.result, error: "The rules have a problem.", isPending: false };
  return { ...state, isPending: state.answered !== inputs };
}
