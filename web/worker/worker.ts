import { isDeployerName } from "#core/apiserver/deployers.ts";
import { createRunCache, type Run, run } from "#core/run/run.ts";
import { maskAddresses } from "#core/secrets/masker.ts";
import { once } from "#core/value/memoize.ts";
import { overviewOf } from "./overview.ts";
import { QUERY_MODULES, type Reply, type Request, type RunInputs, type Update } from "./protocol.ts";
import { resolveSource, type Source, setSource } from "./source.ts";

const cache = createRunCache();
let inputs: RunInputs;
let current: Run | undefined;

function runWith(rules: string, source: Source): Run {
  const { release, namespace, firstInstall, serverSide, throughLayer } = inputs;
  const deployer = isDeployerName(inputs.deployer) ? inputs.deployer : undefined;
  const settings = { release, namespace, firstInstall, deployer, serverSide, throughLayer };
  const whole = run({ ...settings, ...source.request, rules: [rules] }, cache);
  const { keeps } = source;
  const result = keeps
    ? { ...whole, findings: once(() => whole.findings().filter((each) => keeps(each, whole))) }
    : whole;
  setSource(result, source);
  return result;
}

async function update(changed: Partial<RunInputs>): Promise<Update> {
  inputs = { ...inputs, ...changed };
  const source = await resolveSource(inputs);
  const lastInput = current?.input;
  const attempt = runWith(inputs.rules, source);
  const { problems } = attempt.ruleSet;
  current = problems.length > 0 ? runWith(inputs.goodRules, source) : attempt;
  const overview = overviewOf(current, source, problems, current.input !== lastInput);
  const upgrades = inputs.showsUpgrade ? await import("./review/upgrade.ts") : undefined;
  return { ...overview, upgrade: upgrades?.upgradeOverview(current, overview.changes) };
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
      postMessage({ id, failure: maskAddresses(error instanceof Error ? error.message : `${error}`) } satisfies Reply),
    );
});
