import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Export } from "../../src/export/model.ts";
import { SIGNATURE } from "../../src/export/text.ts";
import { Refusal } from "../../src/limits.ts";
import { causeOf } from "../system-error.ts";

function contentOf(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** Writes over an earlier export, which its first file gives away, but over nothing else. */
export function writeFiles(folder: string, files: Export["files"]): void {
  try {
    const isOurs = contentOf(join(folder, files[0].path)).includes(`# ${SIGNATURE}`);
    const foreign = files.find(({ path, text }) => !isOurs && ![text, ""].includes(contentOf(join(folder, path))));
    if (foreign) {
      throw new Refusal(
        `${join(folder, foreign.path)} exists, and kubestamp did not make it. Name another place with -o.`,
      );
    }
    for (const { path, text, executable } of files) {
      const target = join(folder, path);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, text);
      if (executable) chmodSync(target, 0o755);
    }
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`Cannot write to ${folder}: ${causeOf(error)}.`);
  }
}
