import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Public charts and test suites. They are not ours to ship, so they lie beside the checkout, if anywhere. */
export const SHARED = fileURLToPath(new URL("../../../shared", import.meta.url));

/** Whether tests that need something optional can run. Says so when they cannot, and fails under `.ci/run`. */
export function available(what: string, present: boolean, isOptional = false): boolean {
  if (present) return true;
  if (process.env.KUBESTAMP_NO_SKIPS && !isOptional)
    throw new Error(`${what} is missing, and no test may be skipped here`);
  console.warn(`Skipping the tests that need ${what}.`);
  return false;
}

export function hasShared(): boolean {
  return available("../shared", existsSync(join(SHARED, "corpus")), Boolean(process.env.KUBESTAMP_WITHOUT_SHARED));
}

export function readShared(path: string): string {
  return readFileSync(join(SHARED, path), "utf8");
}

/** The YAML files below a folder of `../shared`, as paths for `readShared`. Empty where it is absent. */
export function sharedYamlFiles(folder: string): string[] {
  if (!existsSync(join(SHARED, folder))) return [];
  return readdirSync(join(SHARED, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.ya?ml$/.test(name))
    .map((name) => join(folder, name))
    .sort();
}
