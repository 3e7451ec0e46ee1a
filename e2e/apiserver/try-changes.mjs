// Usage: local-apiserver node try-changes.mjs < cases.json > answers.json
// Installs each case's `before`, then applies its `after` with --dry-run=server. One kubectl takes a whole folder,
// which is what makes thousands of cases affordable. Every case needs an object name of its own.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {{ id: string, context: string | null, before: string | null, after: string, serverSide?: boolean }} ServerCase */

/** @param {string[]} args */
function kubectl(...args) {
  const result = spawnSync("kubectl", args, { encoding: "utf8", maxBuffer: 2 ** 30 });
  if (result.error) throw result.error;
  return result;
}

function waitForCrds() {
  execFileSync(fileURLToPath(new URL("wait-for-crds", import.meta.url)));
}

/**
 * @param {[name: string, text: string][]} files
 * @param {string[]} args
 */
function kubectlOn(files, ...args) {
  if (files.length === 0) return { stdout: "", stderr: "" };
  const folder = mkdtempSync(join(tmpdir(), "cases-"));
  try {
    for (const [name, text] of files) writeFileSync(join(folder, `${name}.yaml`), text);
    return kubectl(...args, "-f", folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * @param {ServerCase[]} cases
 * @param {string[]} flags
 */
function answer(cases, flags) {
  /** @type {[string, string][]} */
  const befores = cases.flatMap(({ id, before }) => (before === null ? [] : [[id, before]]));
  kubectlOn(befores, "apply", ...flags);
  waitForCrds();
  const listed = JSON.parse(
    kubectlOn(befores, "get", "--ignore-not-found", "--show-managed-fields", "-o", "json").stdout || '{"items":[]}',
  );
  /** @type {{ metadata: { name: string } }[]} */
  const live = listed.items ?? [listed];

  /** @type {[string, string][]} */
  const afters = cases.map(({ id, after }) => [id, after]);
  const { stdout, stderr } = kubectlOn(afters, "apply", "--dry-run=server", ...flags);
  const accepted = stdout.split("\n").map((line) => line.split(" ")[0]?.split("/")[1] ?? "");
  const errors = stderr.split(/^(?=Error from server|error|unable to|The \w+ )/m);

  return cases.map(({ id }) => {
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

/** @type {ServerCase[]} */
const cases = JSON.parse(readFileSync(0, "utf8"));
const contexts = [...new Set(cases.flatMap(({ context }) => context ?? []))];
const { stderr } = kubectlOn(
  contexts.map((text, index) => [String(index), text]),
  "apply",
);
if (/^(error|the )/im.test(stderr)) throw new Error(`could not install a context: ${stderr}`);
waitForCrds();

const answers = [
  ...answer(
    cases.filter(({ serverSide }) => !serverSide),
    [],
  ),
  ...answer(
    cases.filter(({ serverSide }) => serverSide),
    ["--server-side"],
  ),
];
process.stdout.write(JSON.stringify(answers));
