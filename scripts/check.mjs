import { install } from "./lib/install.mjs";
import { runTool, stop } from "./lib/tools.mjs";

/** @type {[title: string, tool: string, args: string[]][]} */
const STEPS = [
  ["Lint and format", "@biomejs/biome", ["check", "--error-on-warnings"]],
  ["Types", "typescript", ["-p", "."]],
  ["No DOM or Node in the engine", "typescript", ["-p", "core"]],
  ["Imports flow one way", "tsx", ["scripts/check-imports.ts"]],
];

install();
const failed = STEPS.filter(([title, tool, args]) => {
  console.log(`== ${title}`);
  return !runTool(tool, args);
});
if (failed.length > 0) stop(`Failed: ${failed.map(([title]) => title).join("; ")}`);
