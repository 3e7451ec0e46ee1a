import { fileURLToPath } from "node:url";
import { runBundle } from "./code-cache.ts";

// The installed program. The build puts the bundle of main.ts beside it.
runBundle(fileURLToPath(new URL("main.cjs", import.meta.url)));
