import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

function sourcesIn(folder: string): [name: string, code: string][] {
  const root = new URL(folder, import.meta.url);
  return readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((name) => /(?<!\.test)\.ts$/.test(name))
    .map((name) => [name, readFileSync(new URL(name, root), "utf8").replace(/^\s*(\/\/|\/?\*).*/gm, "")]);
}

const flagsIn = (code: string): string[] => code.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];

/** The engine may name these as helm's and kubectl's. */
const OF_OTHER_TOOLS = ["--set", "--set-string", "--repo", "--version", "--server-side"];

/** It writes a script that runs the command. */
const POST_RENDERER = /post-renderer\.ts$/;

test("the engine names none of the command's flags, since the page and the library show its words too", () => {
  const declarations = sourcesIn(".").flatMap(([, code]) => code.match(/"(-\w, )?--[a-z-]+( <.*?>)?",\s+["`]/g) ?? []);
  const own = declarations.flatMap(flagsIn).filter((flag) => !OF_OTHER_TOOLS.includes(flag));
  expect(own).toEqual(expect.arrayContaining(["--releases", "--write", "--rules", "--fail-on", "--skip"]));

  const named = sourcesIn("../src/")
    .filter(([name]) => !(name.startsWith("export") && POST_RENDERER.test(name)))
    .flatMap(([name, code]) => flagsIn(code).flatMap((flag) => (own.includes(flag) ? `${name}: ${flag}` : [])));
  expect(named).toEqual([]);
});

test("the engine makes no coloured text", () => {
  expect(sourcesIn("../src/").flatMap(([name, code]) => (/\\(u001b|x1b)\[/i.test(code) ? name : []))).toEqual([]);
});
