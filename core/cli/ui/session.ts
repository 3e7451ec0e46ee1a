import { formatProfile } from "../../src/helm/profile.ts";
import { joinRules } from "../../src/share/join-rules.ts";
import type { Session } from "../../src/share/session.ts";
import { learnChart } from "../helm/learn-chart.ts";
import { checkSources, readInput } from "../input.ts";
import type { InputOptions } from "../options.ts";
import { readRules } from "../rules.ts";

/** What the arguments give the page to start from, if anything. Standard input is read only when `-` asks for it. */
export async function readSession(paths: readonly string[], options: InputOptions): Promise<Session | undefined> {
  checkSources(paths, options);
  const ruleFiles = await readRules(options);
  const session: Session = {
    // A single file goes as it is, even with faults: the page is the place to mend them.
    rules: ruleFiles.length > 1 ? joinRules(ruleFiles) : ruleFiles[0]?.text,
    namespace: options.namespace,
    ...(await readManifests(paths, options)),
  };
  return Object.values(session).some((part) => part !== undefined) ? session : undefined;
}

async function readManifests(paths: readonly string[], options: InputOptions): Promise<Session> {
  if (options.chart === undefined) return paths.length > 0 ? { files: await readInput(paths, options) } : {};
  const { file, profile } = await learnChart(options.chart, options);
  return { files: [file], profile: formatProfile(profile) };
}
