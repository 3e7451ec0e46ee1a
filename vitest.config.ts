import { availableParallelism } from "node:os";
import { configDefaults, defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

/** These mock a module or change the page's stores, so each needs modules of its own. */
const ISOLATED = ["core/cli/releases/repository.test.ts", "web/{share,state,storage}/**/*.test.ts"];
/** Long runs of the whole engine, on the public charts and on damaged input. */
const LONG = ["core/test/{corpus,fuzz,leaks}.test.ts"];
const NEED_API_SERVER = ["e2e/apiserver/*.test.ts", "e2e/export/as-received.test.ts", "e2e/reading/dry-run.test.ts"];

function project(
  name: string,
  include: string[],
  { exclude = [], ...settings }: TestProjectInlineConfiguration["test"] = {},
) {
  return {
    extends: true as const,
    test: { name, include, exclude: [...configDefaults.exclude, ...exclude], ...settings },
  };
}

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: availableParallelism(),
    projects: [
      project("unit", ["{core,web,scripts}/**/*.test.{ts,tsx}"], { exclude: [...ISOLATED, ...LONG], isolate: false }),
      project("unit-isolated", ISOLATED),
      project("e2e", ["e2e/**/*.test.ts", ...LONG], { exclude: NEED_API_SERVER }),
      // They take turns, since one of them runs controllers that would edit the objects of the others.
      project("apiserver", NEED_API_SERVER, {
        globalSetup: "e2e/apiserver/global-setup.ts",
        fileParallelism: false,
        sequence: { groupOrder: 1 },
      }),
    ],
  },
});
