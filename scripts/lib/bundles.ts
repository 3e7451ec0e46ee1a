import { build, type InlineConfig } from "vite";
import { isEngineLibrary } from "./layers.ts";
import { ROOT } from "./tools.mjs";

const COMMON = { root: ROOT, configFile: false, publicDir: false, logLevel: "warn" } satisfies InlineConfig;

/** Bundled libraries keep their notices. */
const LICENSES = { fileName: "third-party-licenses.md" };

/** Minified CommonJS in a few chunks, which is what Node starts fastest. */
export async function bundleCommand(outDir: string): Promise<void> {
  await build({
    ...COMMON,
    ssr: { noExternal: true },
    build: {
      ssr: true,
      outDir,
      emptyOutDir: true,
      target: "node20",
      minify: true,
      license: LICENSES,
      rolldownOptions: {
        input: { kubestamp: "core/cli/main.ts" },
        output: {
          format: "cjs",
          entryFileNames: "[name].cjs",
          chunkFileNames: "[name].cjs",
          postBanner: (chunk) => (chunk.isEntry ? "#!/usr/bin/env node" : ""),
        },
      },
    },
  });
}

/** The engine as one module for Node and browsers alike, with its libraries inside or left to npm. */
export async function bundleLibrary(outDir: string, libraries: "inside" | "outside"): Promise<void> {
  await build({
    ...COMMON,
    build: {
      lib: { entry: "core/src/index.ts", formats: ["es"], fileName: "index" },
      outDir,
      emptyOutDir: true,
      target: "es2023",
      minify: false,
      license: libraries === "inside" && LICENSES,
      rolldownOptions: { external: (id) => libraries === "outside" && isEngineLibrary(id) },
    },
  });
}
