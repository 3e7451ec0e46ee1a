import { pathToFileURL } from "node:url";
import { build, COMMAND } from "./lib/build.mjs";

// A signal sent to npm ends only the shell between it and us, so the server would keep its port for ever.
const shell = process.ppid;
if (process.env.npm_lifecycle_event === "start")
  setInterval(() => process.ppid === shell || process.exit(), 500).unref();

build();

// npm moves to the project's root, but the user's paths are relative to where the user was.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv.splice(2, 0, "ui");
await import(pathToFileURL(COMMAND).href);
