import { build } from "./lib/build.mjs";
import { runTool, stop } from "./lib/tools.mjs";

build();
if (!runTool("tsx", ["e2e/bench/bench.ts", ...process.argv.slice(2)])) stop("The benchmark failed.");
