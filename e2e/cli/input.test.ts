import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { LIMITS } from "../../core/src/limits.ts";
import { folderWith } from "./folder.ts";
import { finished, KUBESTAMP, kubestamp, start } from "./run.ts";
import { configMap, FILES, OWNED_WEB, OWNER_RULES, WEB } from "./samples.ts";

async function namesIn(args: string[], cwd: string, input?: string) {
  const { stdout } = await kubestamp(["check", "--format", "json", ...args], { cwd, input });
  return JSON.parse(stdout).objects.map((object: { name: string }) => object.name);
}

test("a folder gives its YAML and JSON files, recursively and sorted", async () => {
  const cwd = folderWith({
    "in/b.yml": configMap("b"),
    "in/a/z.yaml": configMap("z"),
    "in/c.json": '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}}',
    "in/README.md": configMap("readme"),
    "elsewhere/d.yaml": configMap("d"),
  });
  symlinkSync(join(cwd, "elsewhere"), join(cwd, "in/linked"), "junction");
  symlinkSync(join(cwd, "in"), join(cwd, "in/a/loop"), "junction");
  expect(await namesIn(["in"], cwd)).toEqual(["z", "b", "c", "d"]);
});

test("links that lead nowhere do not stop a folder from being read, and a file is read once", async () => {
  const cwd = folderWith({ "in/a.yaml": configMap("a") });
  const links = { self: "self", "self.yaml": "self.yaml", "gone.yaml": "missing", "twin.yaml": "a.yaml" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(cwd, "in", name));
  const { status, stdout, stderr } = await kubestamp(["apply", "in"], { cwd });
  expect({ status, stdout }).toEqual({ status: 0, stdout: configMap("a") });
  expect(stderr).toMatch(/gone\.yaml is skipped.*\n.*self\.yaml is skipped/);
});

test("a folder with no manifests is refused", async () => {
  const result = await kubestamp(["check", "."], { cwd: folderWith({ "README.md": "" }) });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining("has no .yaml, .yml or .json file") });
});

test.each(["shop", "shop.tgz"])("the chart %s in place of manifests gets a pointer to --chart", async (path) => {
  const cwd = folderWith({ "shop/Chart.yaml": "name: shop\n", "shop.tgz": gzipSync("") });
  expect((await kubestamp(["apply", path], { cwd })).stderr).toContain("name it with --chart");
});

test("a List whose items are no list gets a warning", async () => {
  const input = `apiVersion: v1\nkind: List\nitems: { kind: ConfigMap }\n`;
  expect((await kubestamp(["check"], { input })).stdout).toContain("[not-a-manifest]");
});

test("arguments are read in order, with - for standard input", async () => {
  const cwd = folderWith({ "a.yaml": configMap("a"), "b.txt": configMap("b") });
  expect(await namesIn(["b.txt", "-", "a.yaml"], cwd, configMap("piped"))).toEqual(["b", "piped", "a"]);
});

test("several files come out as one stream", async () => {
  const cwd = folderWith({ "a.yaml": configMap("a").trimEnd(), "b.yaml": configMap("b") });
  expect((await kubestamp(["apply", "."], { cwd })).stdout).toBe(`${configMap("a")}---\n${configMap("b")}`);
});

test.each([
  ["UTF-16 as PowerShell writes it", (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["big-endian UTF-16", (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["UTF-8 with a byte order mark", (text: string) => Buffer.from(`\uFEFF${text}`)],
])("manifests and rules may be %s", async (_name, encode) => {
  const cwd = folderWith({ "rules.yaml": encode(OWNER_RULES) });
  const { status, stdout } = await kubestamp(["apply", "-r", "rules.yaml"], { cwd, input: encode(WEB) });
  expect({ status, text: stdout.replace(/^\uFEFF/, "") }).toEqual({ status: 0, text: OWNED_WEB });
});

test("bytes that are not text are refused with their file", async () => {
  const cwd = folderWith({ "old.yaml": Buffer.from(configMap("café"), "latin1") });
  const result = await kubestamp(["apply", "old.yaml"], { cwd });
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/old\.yaml: Line 4 .*UTF-8/) });
});

test("a file past the limit is refused unread, and still gets a report", async () => {
  const cwd = folderWith({ ...FILES, "huge.yaml": "" });
  truncateSync(join(cwd, "huge.yaml"), LIMITS.inputBytes);
  const { status, stdout } = await kubestamp(["check", "web.yaml", "huge.yaml", "--format", "json"], { cwd });
  expect(status).toBe(2);
  expect(JSON.parse(stdout).findings).toMatchObject([
    { check: "limit", file: "huge.yaml", message: expect.stringContaining("64 MB") },
  ]);
});

test("a stream past the limit is refused before it ends", async () => {
  const child = start([...KUBESTAMP, "apply"]);
  child.stdin.write(Buffer.alloc(LIMITS.inputBytes + 1, "#"));
  expect(await finished(child)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining("limit of 64 MB") });
});
