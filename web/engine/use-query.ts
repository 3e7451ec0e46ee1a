import { useEffect, useEffectEvent, useState } from "react";
import { messageOf } from "../state/notices.ts";
import type { Answer, Arguments, ModuleName, QueryName } from "../worker/queries.ts";
import { queryWorker } from "./client.ts";
import { WorkerStopped } from "./connection.ts";
import { usePreview } from "./preview.ts";

export interface QueryState<T> {
  /** The latest answer. It stays while the next is on its way. */
  readonly answer?: T;
  readonly error?: string;
  /** The answer, if there is one, is for an earlier run or for other arguments. */
  readonly isPending: boolean;
}

type QueryHook = <M extends ModuleName, N extends QueryName<M>>(
  module: M,
  name: N,
  ...args: Arguments<M, N>
) => QueryState<Answer<M, N>>;

/** Asks the worker now and after every run. Arguments are compared by their JSON. */
export const useQuery: QueryHook = (module, name, ...args) => {
  const revision = usePreview((preview) => preview.revision);
  return useAnswer(revision, JSON.stringify([module, name, args]), () => queryWorker(module, name, ...args));
};

/** The same for a query that reads `run.findings()`. It waits for the checks, so that it does not hold up the diff. */
export const useCheckedQuery: QueryHook = (module, name, ...args) => {
  const revision = usePreview((preview) => (preview.checkedRevision === preview.revision ? preview.revision : 0));
  return useAnswer(revision, JSON.stringify([module, name, args]), () => queryWorker(module, name, ...args));
};

/** Revision 0 means that there is nothing to ask about yet. */
function useAnswer<T>(revision: number, subject: string, request: () => Promise<T>): QueryState<T> {
  const question = revision === 0 ? undefined : `${revision} ${subject}`;
  const [last, setLast] = useState<{ question: string; answer?: T; error?: string }>();
  const send = useEffectEvent(request);
  useEffect(() => {
    if (question === undefined) return;
    let isWanted = true;
    send().then(
      (answer) => isWanted && setLast({ question, answer }),
      (error) => isWanted && !(error instanceof WorkerStopped) && setLast({ question, error: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [question]);
  return { answer: last?.answer, error: last?.error, isPending: !last || last.question !== question };
}
