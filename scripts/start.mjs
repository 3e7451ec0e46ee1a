import { pathToFileURL } from "node:url";
import { build, COMMAND } from "./lib/build.mjs";

build();

// The server runs in this very process, so whatever stops `npm start` stops it too.
process.argv.splice(2, 0, "ui");
// npm moves to the project's root, but the user's paths start where they stood.
process.chdir(process.env.INIT_CWD ?? ".");
await import(pathToFileURL(COMMAND).href);
