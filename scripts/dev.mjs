import { install } from "./lib/install.mjs";
import { runTool } from "./lib/tools.mjs";

install();
process.exitCode = runTool("vite", ["--host", "127.0.0.1", ...process.argv.slice(2)]) ? 0 : 1;
