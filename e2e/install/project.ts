import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../../scripts/lib/tools.mjs";
import { execute } from "../cli/run.ts";

/** An install from git builds the whole project. */
export const INSTALL_TIMEOUT = 900_000;

/** What `npm test` has set for this checkout must not steer npm elsewhere. */
const CLEAN_ENV = { npm_config_local_prefix: undefined, npm_config_prefer_offline: "true", NODE_ENV: undefined };

/** Runs a program that has to succeed, and gives its standard output. */
export async function succeed(cwd: string, ...command: [string, ...string[]]): Promise<string> {
  const { status, stdout, stderr } = await execute(command, { cwd, env: CLEAN_ENV });
  if (status !== 0) throw new Error(`${command.join(" ")} ended with ${status}:\n${stdout}${stderr}`);
  return stdout;
}

/** Packs the package in `source` into `folder`, and gives the tarball's path. */
export async function pack(source: string, folder: string): Promise<string> {
  const [{ filename }] = JSON.parse(await succeed(source, "npm", "pack", "--json", "--pack-destination", folder));
  return join(folder, filename);
}

/** Makes `folder` a project of a user's that depends on one package. */
export async function installInto(folder: string, dependency: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await succeed(folder, "npm", "install", "--no-audit", "--no-fund", dependency);
}

/** Makes a repository in `scratch` of this checkout's files as they are now, committed or not. */
export async function gitUrlOfCopy(scratch: string): Promise<string> {
  const folder = join(scratch, "repository");
  const ignored = ["node_modules", "dist", ".git", ".cache", "test-results"];
  cpSync(ROOT, folder, { recursive: true, filter: (path) => path === ROOT || !ignored.includes(basename(path)) });
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((pair) => [
    "-c",
    pair,
  ]);
  await succeed(folder, "git", "init", "--quiet");
  await succeed(folder, "git", "add", "--all");
  await succeed(folder, "git", ...settings, "commit", "--quiet", "--no-verify", "--message", "Copy");
  return `git+${pathToFileURL(folder)}`;
}

/** Compiles and runs a program that uses the library from the package `name`, and gives what it printed. */
export async function useLibrary(folder: string, name: string): Promise<string> {
  writeFileSync(
    join(folder, "use.ts"),
    `import { preview } from "${name}";
import { openChart, renderChart } from "${name}/helm";

const file = (path: string, text: string) => ({ path, bytes: new TextEncoder().encode(text) });
const chart = await openChart([
  file("Chart.yaml", "name: shop\\nversion: 1.0.0"),
  file("values.schema.json", '{"required": ["name"]}'),
  file("templates/web.yaml", "apiVersion: v1\\nkind: Service\\nmetadata:\\n  name: {{ .Values.name }}"),
]);
const text = \`\${(await renderChart(chart, { values: { name: "web" } })).documents[0]?.text}\\n\`;
const result = preview({ files: [{ name: "web.yaml", text }], rules: ["version: 1\\nrules: [{ labels: { a: b } }]"] });
const output: string = result.output;
console.log(output);

// @ts-expect-error Only real types refuse this.
export const severity: number | undefined = result.findings[0]?.severity;
`,
  );
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  await succeed(folder, process.execPath, tsc, "--strict", "--module", "nodenext", "--target", "es2022", "use.ts");
  return succeed(folder, process.execPath, "use.js");
}

export const LABELLED_SERVICE = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n  labels:\n    a: b\n";
