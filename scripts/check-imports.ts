import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { CHECKED_FOLDERS, importErrors } from "./lib/layers.ts";
import { ROOT, stop } from "./lib/tools.mjs";

const errors = CHECKED_FOLDERS.flatMap((folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => /(?<!\.test)\.tsx?$/.test(name))
    .flatMap((name) =>
      importErrors(folder + name.replaceAll(sep, "/"), readFileSync(join(ROOT, folder, name), "utf8")),
    ),
);
if (errors.length > 0) stop(`${errors.join("\n")}\nThe rules are in scripts/lib/layers.ts.`);
