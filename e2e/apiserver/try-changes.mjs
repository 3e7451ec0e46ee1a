// Usage: local-apiserver node try-changes.mjs < trials.json > answers.json
// Installs each trial's `before`, then applies its `after` with --dry-run=server. One kubectl takes a whole folder,
// which is what makes thousands of trials affordable. Every trial needs an object name of its own.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** @typedef {{ id: string, context: string | null, before: string | null, after: string, serverSide?: boolean }} Trial */

/** @param {string[]} args */
function kubectl(...args) {
  const result = spawnSync("kubectl", args, { encoding: "utf8", maxBuffer: 2 ** 30 });
  if (result.error) throw result.error;
  return result;
}

/**
 * @param {[name: string, text: string][]} files
 * @param {string[]} args
 */
function kubectlOn(files, ...args) {
  if (files.length === 0) return { stdout: "", stderr: "" };
  const folder = mkdtempSync(join(tmpdir(), "trials-"));
  try {
    for (const [name, text] of files) writeFileSync(join(folder, `${name}.yaml`), text);
    return kubectl(...args, "-f", folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * @param {Trial[]} trials
 * @param {string[]} flags
 */
function answer(trials, flags) {
  /** @type {[string, string][]} */
  const befores = trials.flatMap(({ id, before }) => (before === null ? [] : [[id, before]]));
  kubectlOn(befores, "apply", ...flags);
  kubectl("wait", "--for=condition=Established", "--timeout=120s", "crd", "--all");
  const listed = JSON.parse(
    kubectlOn(befores, "get", "--ignore-not-found", "--show-managed-fields", "-o", "json").stdout || '{"items":[]}',
  );
  /** @type {{ metadata: { name: string } }[]} */
  const live = listed.items ?? [listed];

  /** @type {[string, string][]} */
  const afters = trials.map(({ id, after }) => [id, after]);
  const { stdout, stderr } = kubectlOn(afters, "apply", "--dry-run=server", ...flags);
  const accepted = stdout.split("\n").map((line) => line.split(" ")[0]?.split("/")[1] ?? "");
  const errors = stderr.split(/^(?=Error from server|error|unable to|The \w+ )/m);

  return trials.map(({ id }) => {
    const names = new RegExp(`(?<![\\w-])${id}(?!\\d)`);
    return {
      id,
      live: live.find(({ metadata }) => names.test(metadata.name)) ?? null,
      accepted: accepted.some((name) => names.test(name)),
      message: errors.filter((text) => names.test(text) && !text.startsWith("Warning")).join(""),
    };
  });
}

// Trials really create objects, so never run them against somebody's cluster.
if (kubectl("config", "current-context").stdout.trim() !== "local-apiserver") {
  throw new Error("run this through local-apiserver");
}

/** @type {Trial[]} */
const trials = JSON.parse(readFileSync(0, "utf8"));
const contexts = [...new Set(trials.flatMap(({ context }) => context ?? []))];
const { stderr } = kubectlOn(
  contexts.map((text, index) => [String(index), text]),
  "apply",
);
if (/^(error|the )/im.test(stderr)) throw new Error(`could not install a context: ${stderr}`);
kubectl("wait", "--for=condition=Established", "--timeout=120s", "crd", "--all");

const answers = [
  ...answer(
    trials.filter(({ serverSide }) => !serverSide),
    [],
  ),
  ...answer(
    trials.filter(({ serverSide }) => serverSide),
    ["--server-side"],
  ),
];
process.stdout.write(JSON.stringify(answers));
