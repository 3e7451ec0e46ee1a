import { expect, test } from "vitest";
import { decodeLink } from "../../core/src/share/decode-link.ts";
import pinned from "../../core/test/fixtures/link-v1.json";
import { folderWith } from "./folder.ts";
import { kubestamp } from "./run.ts";
import { FILES, OWNED_WEB, OWNER_RULES, WEB } from "./samples.ts";

test("a link opens the local page, and -r takes it back", async () => {
  const { stdout: link } = await kubestamp(["link", "-r", "owner.yaml"], { cwd: folderWith(FILES) });
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:7826\/#v1=[\w-]+\n$/);
  expect(decodeLink(link)).toEqual({ rules: OWNER_RULES });
  expect(await kubestamp(["apply", "-r", link], { input: WEB })).toEqual({ status: 0, stdout: OWNED_WEB, stderr: "" });
});

test("a link holds every layer, under the given base", async () => {
  const args = [
    "link",
    "-r",
    "owner.yaml",
    "--label-kind",
    "deploy release: 1.10",
    "--base",
    "https://example.com/ks/",
  ];
  const { stdout: link } = await kubestamp(args, { cwd: folderWith(FILES) });
  expect(link).toMatch(/^https:\/\/example\.com\/ks\/#v1=/);
  const { stdout } = await kubestamp(["apply", "-r", link], { input: WEB });
  expect(stdout).toContain('    team: platform\n    release: "1.10"\n');
});

test("bad rules get no link", async () => {
  const result = await kubestamp(["link", "-r", "-"], { input: "version: 1\nrulez: []\n" });
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("<stdin>:2: ") });
});

test("a link to rules that write a Secret's data comes with a warning", async () => {
  const input = "version: 1\nrules: [{ name: Password, patch: { stringData: { password: hunter2 } } }]\n";
  const { stderr } = await kubestamp(["link", "-r", "-"], { input });
  expect(stderr).toBe("kubestamp: The rule #1/Password writes a Secret's data. Whoever gets this link can read it.\n");
});

test("-r says what it leaves of a link", async () => {
  const { stderr } = await kubestamp(["apply", "-r", pinned.link], { input: WEB });
  expect(stderr).toContain("also holds: manifests, namespace, firstInstall, serverSide.");
});

test.each([
  [pinned.link.slice(0, -30), "cut off"],
  [pinned.link.replace("#v1", "#v2"), "newer kubestamp"],
  ["http://127.0.0.1:7826/rules.yaml", "not a kubestamp share link"],
])("-r refuses a bad link (%#)", async (link, message) => {
  const result = await kubestamp(["apply", "-r", link], { input: WEB });
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});
