import { chmodSync, chownSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { under } from "../../core/test/charts.ts";
import { APP, helmRelease } from "../../core/test/releases.ts";
import { folderWith } from "./folder.ts";
import { kubestamp } from "./run.ts";
import { OWNER_RULES } from "./samples.ts";

const FILES = {
  ...under("charts/app", APP),
  "rules.yaml": OWNER_RULES,
  "apps/a.yaml": helmRelease("a"),
  "apps/b.yaml": helmRelease("b"),
  "apps/values.txt": "service: false\n",
};

const COMMANDS = [
  { line: "values --releases apps -r rules.yaml --write", file: "b.yaml" },
  {
    line: "values --chart charts/app --renderer built-in -f apps/values.txt -r rules.yaml --write",
    file: "values.txt",
  },
];

const INTERRUPTIBLE = {
  NODE_OPTIONS: `--require=${JSON.stringify(fileURLToPath(new URL("interrupt.cjs", import.meta.url)))}`,
};

function checkout(line: string) {
  const cwd = folderWith(FILES);
  const path = (name: string) => join(cwd, "apps", name);
  return {
    path,
    contents: () => Object.fromEntries(readdirSync(path("")).map((name) => [name, readFileSync(path(name), "utf8")])),
    run: (env = {}) => kubestamp(line.split(" "), { cwd, env }),
  };
}

describe.skipIf(process.platform === "win32").each(COMMANDS)("kubestamp $line", ({ line, file }) => {
  /** A fresh checkout for each step of the write, after a run that was interrupted there. */
  async function* interrupted(action: (path: string) => string) {
    for (let step = 1; ; step++) {
      const folder = checkout(line);
      const before = folder.contents();
      const env = { INTERRUPT_AT: String(step), INTERRUPT_WITH: action(folder.path(file)) };
      const result = await folder.run({ ...env, ...INTERRUPTIBLE });
      if (!result.stderr.includes("interrupted")) return expect(step).toBeGreaterThan(3);
      yield { ...folder, before, result };
    }
  }

  async function written() {
    const { run, contents } = checkout(line);
    expect((await run()).status).toBe(0);
    expect(contents()[file]).toContain("team: platform");
    return contents();
  }

  it("leaves each file old or new when it is killed, and the next run finishes and cleans up", async () => {
    const after = await written();
    for await (const { before, result, contents, run } of interrupted(() => "SIGKILL")) {
      expect(result.status).toBeNull();
      for (const name of Object.keys(before)) expect([before[name], after[name]]).toContain(contents()[name]);
      await run();
      expect(contents()).toEqual(after);
    }
  });

  it("finishes in spite of Ctrl-C", async () => {
    const after = await written();
    for await (const { contents } of interrupted(() => "SIGINT")) expect(contents()).toEqual(after);
  });

  it("changes nothing when the disk is full", async () => {
    for await (const { before, result, contents } of interrupted(() => "ENOSPC")) {
      expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("No file was changed.") });
      expect(contents()).toEqual(before);
    }
  });

  it("keeps an edit that is made meanwhile, and writes nothing", async () => {
    for await (const { before, result, contents } of interrupted((path) => path)) {
      expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(`${file} has changed`) });
      expect(contents()).toEqual({ ...before, [file]: `${before[file]}# edited\n` });
    }
  });

  it("keeps the mode, and as root another user's ownership", async () => {
    const { path, run, contents } = checkout(line);
    if (process.getuid?.() === 0) chownSync(path(file), 1234, 4321);
    chmodSync(path(file), 0o640);
    const { uid, gid, mode } = statSync(path(file));
    await run();
    expect(contents()[file]).toContain("team: platform");
    expect(statSync(path(file))).toMatchObject({ uid, gid, mode });
  });

  it.runIf(process.getuid?.() === 0)("refuses a file whose owner cannot be kept", async () => {
    const { path, run, contents } = checkout(line);
    chownSync(path(file), 1234, 4321);
    const before = contents();
    const result = await run({ ...INTERRUPTIBLE, INTERRUPT_AT: "chownSync", INTERRUPT_WITH: "EPERM" });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("1234:4321, cannot be kept") });
    expect(contents()).toEqual(before);
  });

  it.each([
    ["read-only", (path: string) => chmodSync(path, 0o444)],
    ["hard link", (path: string) => linkSync(path, `${path}.bak`)],
  ])("refuses a file with the reason %s, and writes no other", async (reason, prepare) => {
    const { path, run, contents } = checkout(line);
    prepare(path(file));
    const before = contents();
    expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
    expect(contents()).toEqual(before);
  });
});

it.skipIf(process.platform === "win32")("writes through a link, which stays a link", async () => {
  const { path, run, contents } = checkout(
    "values --chart charts/app --renderer built-in -f apps/link.txt -r rules.yaml --write",
  );
  symlinkSync("values.txt", path("link.txt"));
  await run();
  expect(contents()["values.txt"]).toContain("team: platform");
  expect(lstatSync(path("link.txt")).isSymbolicLink()).toBe(true);
});
