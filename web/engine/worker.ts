import { createRunCache, type Run, run } from "#core/run.ts";
import { type Overview, overviewOf } from "./overview.ts";
import type { Inputs, Reply, Request } from "./protocol.ts";
import { QUERY_MODULES } from "./query-modules.ts";

const cache = createRunCache();
let inputs: Inputs;
let current: Run;

function runWith(rules: string): Run {
  const { files, namespace, against, firstInstall, serverSide, throughLayer } = inputs;
  const deployed = firstInstall || against.length === 0 ? undefined : against;
  const settings = { namespace: namespace || undefined, against: deployed, firstInstall, serverSide, throughLayer };
  return run({ files, rules: [rules], ...settings }, cache);
}

function update(changed: Partial<Inputs>): Overview {
  inputs = { ...inputs, ...changed };
  current = runWith(inputs.rules);
  const { problems } = current.ruleSet;
  if (problems.length > 0) current = runWith(inputs.goodRules);
  return overviewOf(current, problems, changed.files !== undefined);
}

async function answer(request: Request): Promise<unknown> {
  if (request.type === "update") return update(request.inputs);
  const queries = await QUERY_MODULES[request.module]();
  return Reflect.get(queries, request.name)(current, ...request.args);
}

addEventListener("message", ({ data: { id, request } }: MessageEvent<{ id: number; request: Request }>) => {
  answer(request)
    .then((result) => postMessage({ id, answer: result } satisfies Reply))
    .catch((error) =>
      postMessage({ id, failure: error instanceof Error ? error.message : `${error}` } satisfies Reply),
    );
});
