import { spawnSync } from "node:child_process";
import { folderWith } from "../cli/folder.ts";
import { program } from "../programs.ts";

/** The objects that kubectl reads from a text, or its complaint. */
export type KubectlReading = { readonly objects: unknown[] } | { readonly error: string };

const END_OF_FILE = JSON.stringify({ apiVersion: "v1", kind: "EndOfFile", metadata: { name: "end" } });

/** Reads many texts in one call, since starting kubectl is what costs. An empty patch makes it print what it read. */
export function readWithKubectl(texts: readonly string[]): KubectlReading[] {
  const nameOf = (index: number): string => `case-${String(index).padStart(6, "0")}`;
  const cwd = folderWith(
    Object.fromEntries(
      texts.flatMap((text, index) => [
        [`${nameOf(index)}.yaml`, text],
        [`${nameOf(index)}z.json`, END_OF_FILE],
      ]),
    ),
  );
  const args = ["patch", "--local", "-f", ".", "--type", "json", "-p", "[]", "-o", "json"];
  const { stdout, stderr } = spawnSync(program("kubectl"), args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  const files: unknown[][] = [[]];
  for (const object of JSON.parse(`[${stdout.replaceAll("\n}\n{", "\n},{")}]`)) {
    if (object.kind === "EndOfFile") files.push([]);
    else files.at(-1)?.push(object);
  }
  if (files.length !== texts.length + 1) throw new Error(`kubectl stopped early: ${stderr.slice(0, 1000)}`);
  const errors = new Map(stderr.split("\n").map((line) => [/case-\d+/.exec(line)?.[0], line]));
  return texts.map((_, index) => {
    const error = errors.get(nameOf(index));
    return error === undefined ? { objects: files[index] ?? [] } : { error };
  });
}
