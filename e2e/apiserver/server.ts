import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { inject } from "vitest";
import type { CheckName } from "#core/findings/catalog.ts";
import type { Mapping } from "#core/value/value.ts";
import { expand, type ServerCase } from "../../core/test/server-cases.ts";
import { hasPrograms } from "../programs.ts";

export interface ServerResponse {
  readonly id: string;
  /** The case's `before` as `kubectl get` shows it. Null if there is none, or if it was refused. */
  readonly live: Mapping | null;
  readonly accepted: boolean;
  readonly message: string;
}

/** A refusal with causes in two classes has the first of them. */
const CLASSES: readonly [CheckName, RegExp][] = [
  ["too-large", /Too long/],
  [
    "immutable",
    /is immutable|updates (to|may not)|may not change|cannot change|can only|previous value|to nil value|existing toleration|only (deletion|addition)s? |may not (add|remove)|(failed|evaluating) rule|must remain in spec.versions|may not be set to 'None'/,
  ],
  [
    "invalid-metadata",
    /regex used for validation|must be no more than|cannot unmarshal|unable to decode|expected string|patch: Invalid value|valid selector operator/,
  ],
  ["selector-mismatch", /`selector`|empty selector|spec\.selector|manualSelector|labels\[[\w./-]+\]: Required value/],
  ["invalid-metadata", /./],
];

export function classOf({ accepted, message }: ServerResponse): CheckName | null {
  if (accepted) return null;
  const found = CLASSES.find(([, wording]) => wording.test(message));
  if (!found) throw new Error("A case was neither accepted nor refused");
  return found[0];
}

export const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

export function hasApiServer(): boolean {
  return hasPrograms("etcd", "kube-apiserver", "kubectl");
}

/** The environment in which kubectl and helm reach the run's throwaway API server, and no other. */
export function serverEnv(): NodeJS.ProcessEnv {
  const kubeconfig = inject("kubeconfig");
  if (!kubeconfig) throw new Error("No API server runs for this test. List its file in vitest.config.ts.");
  return { ...process.env, KUBECONFIG: kubeconfig, KUBECACHEDIR: join(dirname(kubeconfig), "cache"), KUBERC: "off" };
}

/** Runs a command against that server, and gives its output. All tests share it, so their objects need names of their own. */
export async function withServer([command = "", ...args]: string[], input = ""): Promise<string> {
  const running = promisify(execFile)(command, args, { env: serverEnv(), maxBuffer: 2 ** 30 });
  running.child.stdin?.end(input);
  return (await running).stdout;
}

export async function askServer(cases: readonly ServerCase[]): Promise<Map<string, ServerResponse>> {
  const expanded = cases.map((sample) => ({
    ...sample,
    before: sample.before && expand(sample.before),
    after: expand(sample.after),
  }));
  const answers: ServerResponse[] = JSON.parse(
    await withServer([process.execPath, here("try-changes.mjs")], JSON.stringify(expanded)),
  );
  return new Map(answers.map((answer) => [answer.id, answer]));
}
