import { install } from "./lib/install.mjs";
import { runTool } from "./lib/tools.mjs";

install();
process.exitCode = runTool("vitest", ["run", "--project", "unit*", ...process.argv.slice(2)]) ? 0 : 1;
