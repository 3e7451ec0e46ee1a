import { build } from "./lib/build.mjs";

build();
console.error("The page, the command and the library in dist/ are up to date.");
